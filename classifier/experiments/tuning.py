"""The search for the best configuration within a number of terms."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from rootdex.classifier.experiments.evaluation import evaluate
from rootdex.classifier.experiments.grid import combinations
from rootdex.classifier.experiments.results import Advance, Result, best_of
from rootdex.classifier.experiments.splits import Study
from rootdex.classifier.features.selection import NoTerms
from rootdex.classifier.settings import Settings

# One setting at a time, the weightiest first, each starting from the best so far. The whole grid
# would take ten times as long, and its winner would owe more to luck.
SEARCH: dict[str, Sequence[Any]] = {
    "strategy": (
        None,
        "lemma",
        "lemma,surface+first5",
        "surface+first5",
        "surface+first4",
        "lemma+nouns",
        "longest+stop+consonants+first3",
    ),
    "classifier": ("auto", "svm", "nb", "nb-multinomial", "winnow", "centroid"),
    "min_df": (None, 5),
    "title_weight": (None, 0.0),
}


class Tuning(NamedTuple):
    best: Result
    tried: list[Result]
    unlimited: Result
    """The starting settings with no limit on terms, to show what the limit costs."""


def tune(
    study: Study, start: Settings, fixed: Collection[str] = (), advance: Advance = lambda done: None
) -> Tuning:
    """Every candidate keeps `start.max_terms`, and the settings named in `fixed`."""
    (start,) = combinations(start, {})
    unlimited = replace(start, max_terms=None)
    found = {each.settings: each for each in evaluate(study, [start, unlimited], advance)}
    tried = {start: found[start]}
    for name, values in SEARCH.items():
        if name in fixed or (name == "min_df" and "max_df" in fixed):
            continue
        around = combinations(best_of(list(tried.values())).settings, {name: values})
        if new := [settings for settings in around if settings not in tried]:
            with suppress(NoTerms):
                tried |= {each.settings: each for each in evaluate(study, new, advance)}
    results = list(tried.values())
    return Tuning(best_of(results), results, found[unlimited])
