"""How well predictions match labels."""

from collections.abc import Callable, Sequence
from math import sqrt

import numpy as np
from typing_extensions import TypedDict

from rootdex.classifier.categories import merged_names
from rootdex.classifier.features.arrays import Doubles, Mask, Numbers

_CALIBRATION_BINS = 10
_LEVELS = (0.0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
FEWEST_TO_JUDGE = 50
"""Held-out articles. The score of fewer is mostly chance."""


class CategoryScores(TypedDict):
    precision: float
    recall: float
    f1: float
    support: int


class Level(TypedDict):
    confidence: float
    share: float
    """Of the articles, which get a category at this confidence or above."""
    precision: float


class Scores(TypedDict):
    size: int
    accuracy: float | None
    macro_f1: float | None
    unanswered: int
    categories: dict[str, CategoryScores]
    confusion: list[list[int]]


def score(categories: Sequence[str], targets: Mask, predicted: Numbers) -> Scores:
    """Accuracy, macro-F1, figures by category and the confusion matrix, as JSON values.

    `predicted` has a category's number, or -1 for no answer, which counts as wrong. Any of an
    article's categories is right. The matrix has a row for each true category.
    """
    size = len(categories)
    truth = true_categories(targets, predicted)
    answered = predicted >= 0
    cells = truth[answered] * size + predicted[answered]
    confusion = np.bincount(cells, minlength=size * size).reshape(size, size)
    return _scores(categories, confusion, np.bincount(truth, minlength=size))


def merged_scores(scores: Scores, name_of: Callable[[str], str]) -> Scores:
    """A mix-up between categories that now have one name is no mistake any more."""
    names, places = merged_names(list(scores["categories"]), name_of)
    members = np.eye(len(names), dtype=np.int64)[places]
    confusion = np.array(scores["confusion"], np.int64).reshape(len(places), len(places))
    support = np.array([each["support"] for each in scores["categories"].values()], np.int64)
    return _scores(names, members.T @ confusion @ members, support @ members)


def _scores(categories: Sequence[str], confusion: Numbers, support: Numbers) -> Scores:
    hits, chosen, size = confusion.diagonal(), confusion.sum(axis=0), int(support.sum())
    f1 = 2 * hits / np.maximum(support + chosen, 1)
    return {
        "size": size,
        "accuracy": float(hits.sum() / size) if size else None,
        "macro_f1": float(f1[support + chosen > 0].mean()) if size else None,
        "unanswered": size - int(chosen.sum()),
        "categories": {
            name: {
                "precision": float(hits[number] / max(chosen[number], 1)),
                "recall": float(hits[number] / max(support[number], 1)),
                "f1": float(f1[number]),
                "support": int(support[number]),
            }
            for number, name in enumerate(categories)
        },
        "confusion": confusion.tolist(),
    }


def confidence_levels(confidences: Doubles, right: Mask) -> list[Level]:
    """What each `--min-confidence` would leave labelled. No answer has the confidence 0."""
    kept = {level: (confidences > 0) & (confidences >= level) for level in _LEVELS}
    return [
        {
            "confidence": level,
            "share": round(float(rows.mean()), 4),
            "precision": round(float(right[rows].mean()), 4),
        }
        for level, rows in kept.items()
        if rows.any()
    ]


def guess_accuracy(scores: Scores) -> float | None:
    """That of always answering the commonest category."""
    largest = max((each["support"] for each in scores["categories"].values()), default=0)
    return largest / scores["size"] if scores["size"] else None


def beats_guess(scores: Scores) -> bool:
    """By a standard error. Too small a holdout has the benefit of the doubt."""
    accuracy, guess, size = scores["accuracy"] or 0, guess_accuracy(scores) or 0, scores["size"]
    return size < FEWEST_TO_JUDGE or accuracy > guess + sqrt(guess * (1 - guess) / size)


def true_categories(targets: Mask, predicted: Numbers) -> Numbers:
    """Of an article that has several, the predicted one if that is among them."""
    return np.where(are_right(targets, predicted), predicted, targets.argmax(axis=1))


def are_right(targets: Mask, predicted: Numbers) -> Mask:
    right: Mask = (predicted >= 0) & targets[np.arange(len(predicted)), predicted]
    return right


def calibration_error(confidences: Doubles, right: Mask) -> float:
    """The expected gap between confidence and accuracy, over ten bins of equal width."""
    bins = np.minimum(confidences * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(np.int64)
    return float(np.abs(np.bincount(bins, confidences - right)).sum() / max(len(right), 1))
