"""Scores to probabilities: a softmax whose sharpness is fitted on held-out articles."""

import numpy as np

from rootdex.classifier.arrays import Doubles, Mask

_SAMPLE_CELLS = 100_000


def softmax(scores: Doubles) -> Doubles:
    shares: Doubles = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares /= shares.sum(axis=1, keepdims=True)
    return shares


def fit_sharpness(scores: Doubles, targets: Mask) -> float:
    """The factor on scores that makes the mean confidence equal the accuracy.

    Accuracy is counted with one more article right and one more wrong (Laplace's rule), so that a
    handful of easy articles does not promise certainty.
    """
    right = targets[np.arange(len(scores)), scores.argmax(axis=1)]
    chance = 1 / scores.shape[1]
    accuracy = (right.sum() + 1) / (len(right) + 2)
    return sharpness_for(scores, max(accuracy, chance + 0.02))


def sharpness_for(scores: Doubles, wanted: float) -> float:
    """The factor on scores that gives this mean confidence, by bisection."""
    sample = scores[:: 1 + scores.size // _SAMPLE_CELLS] if len(scores) > 5000 else scores
    low, high = -10.0, 10.0
    for _ in range(16):
        middle = (low + high) / 2
        if softmax(sample * np.exp(middle)).max(axis=1).mean() < wanted:
            low = middle
        else:
            high = middle
    return float(np.exp((low + high) / 2))
