"""Results as tables, which the terminal, CSV and the report all show."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from rootdex.classifier.experiments.results import Result, as_config

SETTING_HEADINGS = {
    "strategy": "Strategy",
    "classifier": "Classifier",
    "top_terms": "Top terms",
    "tf": "tf",
    "idf": "idf",
    "min_df": "Min df",
    "max_df": "Max df",
    "max_categories": "Max categories",
    "max_terms": "Max terms",
    "title_weight": "Title weight",
}
_CSV_FIGURES = (
    "accuracy", "accuracy_margin", "macro_f1", "macro_recall", "dimensions", "model_bytes",
    "train_seconds", "predict_seconds", "unanswered",
)  # fmt: skip
_FORMULA_STARTS = ("=", "+", "-", "@")
MOST_CATEGORIES_SHOWN = 24


@dataclass(frozen=True)
class Table:
    title: str
    headings: list[str]
    rows: list[list[str]]
    labels: int = 1
    """How many leading columns hold words rather than numbers."""
    groups: list[tuple[str, int]] = field(default_factory=list)
    """Headings above those of the number columns, each with the columns that it spans."""


def percent(share: float) -> str:
    return f"{100 * share:.1f}"


def file_size(size: int) -> str:
    return f"{size / 1e6:.1f} MB" if size >= 1e6 else f"{size / 1e3:.1f} kB"


def varied_settings(results: Sequence[Result]) -> list[str]:
    """The strategy, the classifier, and whatever else tells these results apart."""
    configs = [as_config(result.settings) for result in results]
    return [
        name
        for name in SETTING_HEADINGS
        if name in ("strategy", "classifier") or len({each.get(name) for each in configs}) > 1
    ]


def short_name(result: Result) -> str:
    """Such as `lemma; svm; top terms 0.2`."""
    config = as_config(result.settings)
    others = [name for name in list(SETTING_HEADINGS)[2:] if name in config]
    named = [f"{SETTING_HEADINGS[name].lower()} {config[name]}" for name in others]
    return "; ".join([config["strategy"], config["classifier"], *named])


def summary(result: Result) -> str:
    figures = result.figures
    return (
        f"{figures['accuracy']:.1%} ± {percent(figures['accuracy_margin'])} with "
        f"{figures['dimensions']:,} terms ({short_name(result)})"
    )


def ranking(results: Sequence[Result]) -> Table:
    """Every result, the best first."""
    varied = varied_settings(results)
    sized = any(result.figures["model_bytes"] for result in results)
    rows = []
    for result in ranked(results):
        config, figures = as_config(result.settings), result.figures
        rows.append(
            [
                *(str(config.get(name, "-")) for name in varied),
                percent(figures["accuracy"]),
                percent(figures["macro_f1"]),
                f"{figures['dimensions']:,}",
                *([file_size(figures["model_bytes"] or 0)] if sized else []),
                f"{figures['train_seconds']:.2f} s",
            ]
        )
    headings = ["Accuracy", "Macro-F1", "Dimensions", *(["Model"] if sized else []), "Training"]
    headings = [*(SETTING_HEADINGS[name] for name in varied), *headings]
    return Table("Configurations, the most accurate first", headings, rows, len(varied))


def ranked(results: Sequence[Result]) -> list[Result]:
    return sorted(results, key=lambda result: result.merit, reverse=True)


def by_category(result: Result) -> Table:
    rows = [
        [name, *(percent(own[key]) for key in ("precision", "recall", "f1")), f"{own['support']:,}"]
        for name, own in result.figures["categories"].items()
    ]
    return Table("By category", ["Category", "Precision", "Recall", "F1", "Articles"], rows)


def largest_categories(result: Result) -> list[tuple[int, str]]:
    """The numbers and names of as many categories as a readable confusion matrix has room for."""
    categories = result.figures["categories"]
    largest = sorted(enumerate(categories), key=lambda pair: -categories[pair[1]]["support"])
    return sorted(largest[:MOST_CATEGORIES_SHOWN])


def confusion(result: Result) -> Table:
    """Columns are headed by the numbers of the rows, since names would be too wide."""
    shown, matrix = largest_categories(result), result.figures["confusion"]
    rows = [
        [f"{place:>2} {name}", *(str(matrix[row][column] or ".") for column, _ in shown)]
        for place, (row, name) in enumerate(shown, 1)
    ]
    title = "Confusion: a row for each true category, a column for each prediction"
    if len(shown) < len(matrix):
        title += f" (the {len(shown)} largest)"
    return Table(title, ["", *(str(place + 1) for place in range(len(shown)))], rows)


def as_text(table: Table) -> str:
    lines = [[" ".join(cell.splitlines()) for cell in row] for row in [table.headings, *table.rows]]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    above, start = " " * (sum(widths[: table.labels]) + 2 * table.labels - 2), table.labels
    for heading, span in table.groups:
        room = sum(widths[start : start + span]) + 2 * span
        widths[start] += max(room + 2, len(heading) + 4) - room
        above += heading.rjust(sum(widths[start : start + span]) + 2 * span)
        start += span
    aligned = [
        "  ".join(
            cell.ljust(width) if at < table.labels else cell.rjust(width)
            for at, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in lines
    ]
    return "\n".join([table.title, *([above] if table.groups else []), *aligned])


def as_csv(results: Sequence[Result]) -> str:
    """A row for each result, with each category's recall at the end."""
    names = list(results[0].figures["categories"])
    rows: list[list[Any]] = [[*SETTING_HEADINGS, *_CSV_FIGURES, *(f"recall:{n}" for n in names)]]
    for result in results:
        config, figures = as_config(result.settings), result.figures
        rows.append(
            [
                *(config.get(name) for name in SETTING_HEADINGS),
                *(figures[name] for name in _CSV_FIGURES),
                *(figures["categories"][name]["recall"] for name in names),
            ]
        )
    text = io.StringIO()
    csv.writer(text).writerows([map(_inert, row) for row in rows])
    return text.getvalue()


def _inert(value: Any) -> Any:
    """Text that no spreadsheet runs, not even one that splits cells at semicolons or tabs."""
    if not isinstance(value, str):
        return round(value, 6) if isinstance(value, float) else value
    pieces = " ".join(value.split()).split(";")
    return ";".join(
        f"'{piece}" if piece.lstrip(' "').startswith(_FORMULA_STARTS) else piece for piece in pieces
    )
