"""How well predictions match labels."""

from collections.abc import Sequence
from math import sqrt

import numpy as np
from typing_extensions import TypedDict

from rootdex.classifier.features.arrays import Doubles, Mask, Numbers

_CALIBRATION_BINS = 10
FEWEST_TO_JUDGE = 50
"""Held-out articles. The score of fewer is mostly chance."""


class CategoryScores(TypedDict):
    precision: float
    recall: float
    f1: float
    support: int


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
    right = are_right(targets, predicted)
    truth = np.where(right, predicted, targets.argmax(axis=1))
    answered = predicted >= 0
    cells = truth[answered] * size + predicted[answered]
    confusion = np.bincount(cells, minlength=size * size).reshape(size, size)
    hits, chosen = confusion.diagonal(), confusion.sum(axis=0)
    support = np.bincount(truth, minlength=size)
    f1 = 2 * hits / np.maximum(support + chosen, 1)
    seen = support + chosen > 0
    return {
        "size": len(predicted),
        "accuracy": float(right.mean()) if len(right) else None,
        "macro_f1": float(f1[seen].mean()) if len(right) else None,
        "unanswered": int((~answered).sum()),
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


def guess_accuracy(scores: Scores) -> float | None:
    """That of always answering the commonest category."""
    largest = max(each["support"] for each in scores["categories"].values())
    return largest / scores["size"] if scores["size"] else None


def beats_guess(scores: Scores) -> bool:
    """By a standard error. Too small a holdout has the benefit of the doubt."""
    accuracy, guess, size = scores["accuracy"] or 0, guess_accuracy(scores) or 0, scores["size"]
    return size < FEWEST_TO_JUDGE or accuracy > guess + sqrt(guess * (1 - guess) / size)


def are_right(targets: Mask, predicted: Numbers) -> Mask:
    right: Mask = (predicted >= 0) & targets[np.arange(len(predicted)), predicted]
    return right


def calibration_error(confidences: Doubles, right: Mask) -> float:
    """The expected gap between confidence and accuracy, over ten bins of equal width."""
    bins = np.minimum(confidences * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(np.int64)
    return float(np.abs(np.bincount(bins, confidences - right)).sum() / max(len(right), 1))
