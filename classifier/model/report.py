"""What a model says of its own training."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NotRequired

from typing_extensions import TypedDict

from rootdex.classifier.metrics import Level, Scores, beats_guess, merged_scores
from rootdex.classifier.tags.report import TagReport

Words = dict[str, dict[str, float]]


class HoldoutScores(Scores):
    calibration_error: float
    levels: list[Level]


class ModelReport(TypedDict):
    articles: int
    """How many labelled ones it was trained on."""
    unlabelled: int
    """How many others it learned from."""
    category_sizes: dict[str, int]
    categories_left_out: int
    holdout: HoldoutScores
    leading_words: Words
    """For each category, the commonest words of the terms that speak for it most."""
    tags: NotRequired[TagReport]
    """Only of a model that has a tagger."""


def empty_report() -> ModelReport:
    return {
        "articles": 0,
        "unlabelled": 0,
        "category_sizes": {},
        "categories_left_out": 0,
        "holdout": {
            "size": 0,
            "accuracy": None,
            "macro_f1": None,
            "unanswered": 0,
            "categories": {},
            "confusion": [],
            "calibration_error": 0.0,
            "levels": [],
        },
        "leading_words": {},
    }


def completed(stored: ModelReport) -> ModelReport:
    """Format 1 has fewer keys."""
    empty = empty_report()
    return empty | stored | {"holdout": empty["holdout"] | stored["holdout"]}


def tag_summary(report: ModelReport) -> dict[str, float | None] | None:
    if "tags" not in report:
        return None
    held = report["tags"]["holdout"]
    scores = {"precision": held["precision"], "recall": held["recall"], "f1": held["f1"]}
    return {"tags": report["tags"]["tags"], "holdout": held["size"], **scores}


def beats_guessing(report: ModelReport) -> bool:
    """While a listed category has no label, nobody knows which is the commonest."""
    return 0 in report["category_sizes"].values() or beats_guess(report["holdout"])


def renamed_report(report: ModelReport, name_of: Callable[[str], str]) -> ModelReport:
    """Categories that now have one name are added together."""
    sizes: Counter[str] = Counter()
    for name, size in report["category_sizes"].items():
        sizes[name_of(name)] += size
    holdout: HoldoutScores = {**report["holdout"], **merged_scores(report["holdout"], name_of)}
    words = renamed_words(report["leading_words"], name_of)
    return report | {"category_sizes": dict(sizes), "holdout": holdout, "leading_words": words}


def renamed_words(words: Words, name_of: Callable[[str], str]) -> Words:
    merged: dict[str, Counter[str]] = defaultdict(Counter)
    for name, weighed in words.items():
        merged[name_of(name)] |= Counter(weighed)
    return {name: dict(weights.most_common()) for name, weights in merged.items()}
