"""The experiments of the two papers, as grids and as the papers' tables."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, product
from typing import Any, NamedTuple

from rootdex.analysis.errors import RootdexError
from rootdex.classifier.experiments.reports.tables import Table, percent
from rootdex.classifier.experiments.results import Result
from rootdex.classifier.settings import Settings


class Cell(NamedTuple):
    """A configuration, and its place in a paper's tables."""

    row: str
    group: str
    column: str
    settings: Settings


Scored = Sequence[tuple[Cell, Result]]


@dataclass(frozen=True)
class Preset:
    paper: str
    cells: Callable[[Settings], list[Cell]]
    """From settings that give the language, the word lists and perhaps another idf."""
    tables: Callable[[Scored], list[Table]]
    test_share: float | None = None


_ROOTS = {
    "Longest": "longest+stop{}",
    "Shortest": "shortest+stop{}",
    "Longest, first 4": "longest+stop{}+first4",
    "Longest, first 3": "longest+stop{}+first3",
    "Longest, first 2": "longest+stop{}+first2",
}
_LETTERS = {"All letters": "", "Consonants": "+consonants"}
_SHARES = (0.2, 0.05, 0.01)
_ROOT_CLASSIFIERS = {"centroid": "Centroid", "svm": "SVM"}


def _shorter_roots_cells(base: Settings) -> list[Cell]:
    cells = []
    for classifier in _ROOT_CLASSIFIERS:
        whole = replace(base, classifier=classifier, tf="raw", idf=base.idf or "raw")
        for root, letters, share in product(_ROOTS, _LETTERS, _SHARES):
            strategy = _ROOTS[root].format(_LETTERS[letters])
            settings = replace(whole, strategy=strategy, top_terms=share)
            cells.append(Cell(root, letters, f"{share:.0%}", settings))
        cells.append(Cell("No roots", "All letters", "100%", replace(whole, strategy="surface")))
    return cells


def _shorter_roots_tables(scored: Scored) -> list[Table]:
    parts = {
        title: [pair for pair in scored if pair[0].settings.classifier == classifier]
        for classifier, title in _ROOT_CLASSIFIERS.items()
    }
    return [
        _pivot("Dimensions", "Root", parts["Centroid"], "dimensions"),
        *(_pivot(f"{title} accuracy, %", "Root", own, "accuracy") for title, own in parts.items()),
    ]


_TESTS: list[tuple[str, str, dict[str, Any]]] = [
    ("1 All", "Forms", {"strategy": "surface"}),
    ("1 All", "Lemmas", {"strategy": "lemma"}),
    ("2 Frequency stop list", "Forms", {"strategy": "surface", "min_df": 3, "max_df": 30}),
    ("2 Frequency stop list", "Lemmas", {"strategy": "lemma", "min_df": 3, "max_df": 50}),
    ("3 Content words", "Lemmas", {"strategy": "lemma+content"}),
    ("4 Nouns", "Lemmas", {"strategy": "lemma+nouns"}),
    (
        "5 Content words, stop list",
        "Lemmas",
        {"strategy": "lemma+content", "min_df": 3, "max_df": 50},
    ),
]


def _lemmas_cells(base: Settings) -> list[Cell]:
    learners = {
        "Winnow": replace(base, classifier="winnow-positive", tf="binary", idf=base.idf or "none"),
        "Bayes": replace(base, classifier="nb-multinomial", tf="raw", idf=base.idf or "none"),
    }
    return [
        Cell(test, terms, name, replace(learner, **features))
        for test, terms, features in _TESTS
        for name, learner in learners.items()
    ]


def _lemmas_tables(scored: Scored) -> list[Table]:
    return [
        _pivot("Recall over all articles, %", "Test", scored, "accuracy"),
        _pivot("Recall, mean of the categories, %", "Test", scored, "macro_recall"),
        _pivot("Dimensions", "Test", scored, "dimensions"),
    ]


PRESETS = {
    "shorter-roots": Preset(
        "Çataltepe, Turan and Kesgin: Turkish document classification using shorter roots",
        _shorter_roots_cells,
        _shorter_roots_tables,
    ),
    "lemmas": Preset(
        "Arregi and Fernández: classifying Basque documents, the impact of lemmatisation",
        _lemmas_cells,
        _lemmas_tables,
        test_share=0.25,
    ),
}


def get_preset(name: str) -> Preset:
    if name not in PRESETS:
        raise RootdexError(f"Unknown preset {name!r}. Use one of: {', '.join(PRESETS)}.")
    return PRESETS[name]


def _pivot(title: str, corner: str, scored: Scored, figure: str) -> Table:
    written = "{:,}".format if figure == "dimensions" else percent
    values = {cell[:3]: written(result.figures[figure]) for cell, result in scored}
    columns = sorted(dict.fromkeys(key[1:] for key in values), key=lambda column: column[0])
    rows = [
        [row, *(values.get((row, *column), "") for column in columns)]
        for row in dict.fromkeys(key[0] for key in values)
    ]
    groups = [(name, len(list(own))) for name, own in groupby(group for group, _ in columns)]
    return Table(title, [corner, *(name for _, name in columns)], rows, groups=groups)
