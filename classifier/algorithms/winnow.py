"""Winnow: weights that are multiplied up or down on a mistake, one vector a category."""

import numpy as np

from rootdex.analysis.runtime.jit import Kernel
from rootdex.classifier.algorithms import Linear
from rootdex.classifier.algorithms.passes import add_products, visiting_orders
from rootdex.classifier.features.arrays import Columns, Features, Floats, Mask, Numbers, unpacked

# Arregi and Fernández ran SNoW, and these are its defaults.
PROMOTION, DEMOTION, THRESHOLD, INITIAL_WEIGHT, POSITIVE_PASSES = 1.35, 0.8, 4.0, 0.2, 2

RATE, MARGIN, BALANCED_PASSES = 0.1, 1.0, 6


def fit_positive(features: Features, targets: Mask) -> Linear:
    """Littlestone's rule. Every term that an article has is promoted or demoted alike."""
    weights = np.full((features.shape[1], targets.shape[1]), INITIAL_WEIGHT, np.float32)
    order = np.concatenate(visiting_orders(len(targets), POSITIVE_PASSES))
    run = _positive_passes.sized(POSITIVE_PASSES * features.nnz * targets.shape[1])
    run(*unpacked(features), np.ascontiguousarray(targets), order, weights)
    return Linear(weights, np.full(targets.shape[1], -THRESHOLD, np.float32))


def fit_balanced(features: Features, targets: Mask) -> Linear:
    """After Dagan, Karov and Roth (1997): negative weights, unit length and a thick threshold.

    A weight is a positive part less a negative part. The result is the sum over the passes,
    which depends far less on the last articles seen.
    """
    positive = np.ones((features.shape[1], targets.shape[1]), np.float32)
    weights, total = np.zeros_like(positive), np.zeros_like(positive)
    bias, total_bias = np.zeros((2, targets.shape[1]), np.float32)
    run = _balanced_pass.sized(BALANCED_PASSES * features.nnz * targets.shape[1])
    for order in visiting_orders(len(targets), BALANCED_PASSES):
        run(*unpacked(features), np.ascontiguousarray(targets), order, positive, weights, bias)
        total += weights
        total_bias += bias
    return Linear(total, total_bias)


@Kernel
def _positive_passes(
    offsets: Numbers,
    columns: Columns,
    values: Floats,
    targets: Mask,
    order: Numbers,
    weights: Floats,
) -> None:
    for row in order:
        start, end = offsets[row], offsets[row + 1]
        scores = np.zeros(targets.shape[1], np.float32)
        add_products(start, end, columns, values, weights, scores)
        for category in range(len(scores)):
            if (scores[category] > THRESHOLD) != targets[row, category]:
                factor = np.float32(PROMOTION if targets[row, category] else DEMOTION)
                for at in range(start, end):
                    if values[at] > 0:
                        weights[columns[at], category] *= factor


@Kernel
def _balanced_pass(
    offsets: Numbers,
    columns: Columns,
    values: Floats,
    targets: Mask,
    order: Numbers,
    positive: Floats,
    weights: Floats,
    bias: Floats,
) -> None:
    """The two parts move by inverse factors, so the negative one is `1 / positive`."""
    one = np.float32(1)
    for row in order:
        start, end = offsets[row], offsets[row + 1]
        scores = bias.copy()
        add_products(start, end, columns, values, weights, scores)
        for category in range(len(scores)):
            member = targets[row, category]
            if (scores[category] if member else -scores[category]) < MARGIN:
                bias[category] += np.float32(0.1 * (RATE if member else -RATE))
                for at in range(start, end):
                    factor = one + np.float32(RATE) * min(abs(values[at]), one)
                    part = positive[columns[at], category]
                    part = part * factor if member == (values[at] > 0) else part / factor
                    positive[columns[at], category] = part
                    weights[columns[at], category] = part - one / part
