"""Logistic regressions of a few weights, whose sums are the same on any number of cores."""

import numpy as np
from scipy.special import expit

from rootdex.classifier.features.arrays import Doubles, Mask, Numbers

_PENALTY = 0.05
_MAX_STEPS, _LINE_STEPS = 25, 6
_DIGITS = 6


def fit_logistic(features: Doubles, right: Mask, start: Doubles | None = None) -> Doubles:
    """Newton's method, over features by pairs."""
    sizes = np.einsum("fp,fp->f", features, features) / np.maximum((features != 0).sum(axis=1), 1)
    penalties = _PENALTY * np.where(sizes > 0, sizes, 1)

    def loss(weights: Doubles) -> float:
        scores = scores_of(features, weights)
        surprise = np.logaddexp(0, np.where(right, -scores, scores)).sum()
        return float(surprise + (penalties * weights**2).sum() / 2)

    weights = np.zeros(len(features)) if start is None else start
    best = loss(weights)
    for _ in range(_MAX_STEPS):
        chances = expit(scores_of(features, weights))
        slope = np.einsum("fp,p->f", features, chances - right) + penalties * weights
        curvature = np.einsum("fp,gp->fg", features * (chances * (1 - chances)), features)
        step = np.linalg.solve(curvature + np.diag(penalties), slope)
        if (step * slope).sum() < 1e-4 * (1 + best):
            break
        while (tried := loss(weights - step)) > best:
            step /= 2
        weights, best = weights - step, tried
    return weights.round(_DIGITS)


def scores_of(features: Doubles, weights: Doubles) -> Doubles:
    scores: Doubles = np.einsum("fp,f->p", features, weights)
    return scores


def fit_lines(
    scores: Doubles, values: Doubles, right: Mask, groups: Numbers, size: int, penalty: float
) -> Doubles:
    """For each group, the offset and the slope over `values` that mend its scores.

    The penalty leaves a group with few pairs nearly as it was.
    """

    def sums(terms: Doubles) -> Doubles:
        return np.bincount(groups, terms, size).astype(np.float64)

    lines = np.zeros((2, size))
    for _ in range(_LINE_STEPS):
        chances = expit(scores + lines[0, groups] + lines[1, groups] * values)
        errors, spreads = chances - right, chances * (1 - chances)
        one, other = np.stack([sums(errors), sums(errors * values)]) + penalty * lines
        a, b, c = (
            sums(spreads) + penalty,
            sums(spreads * values),
            sums(spreads * values**2) + penalty,
        )
        step = np.stack([c * one - b * other, a * other - b * one]) / (a * c - b * b)
        lines -= step / np.abs(step).max(axis=0).clip(1)  # a long step may overshoot
    return lines
