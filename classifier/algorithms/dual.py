"""One-against-the-rest SVMs with squared hinge loss, all categories in the same pass.

This is the dual coordinate descent of Hsieh and others (2008). liblinear reads the matrix once for
each category; with a term's weights side by side, one read serves them all.
"""

import numpy as np

from rootdex.analysis.jit import Kernel
from rootdex.classifier.algorithms import Linear
from rootdex.classifier.algorithms.passes import add_products, visiting_orders
from rootdex.classifier.arrays import Columns, Features, Floats, Mask, Numbers, unpacked

# The square of a constant feature. A large one makes the bias swing with the last articles seen.
BIAS_FEATURE = 0.05


def fit_dual(features: Features, targets: Mask, cost: float, passes: int) -> Linear:
    articles, categories = targets.shape
    weights = np.zeros((features.shape[1], categories), np.float32)
    bias = np.zeros(categories, np.float32)
    order = np.concatenate(visiting_orders(articles, passes))
    descend = _descend.sized(2 * passes * features.nnz * categories)
    descend(*unpacked(features), np.ascontiguousarray(targets), order, cost, weights, bias)
    return Linear(weights, bias)


@Kernel
def _descend(
    offsets: Numbers,
    columns: Columns,
    values: Floats,
    targets: Mask,
    order: Numbers,
    cost: float,
    weights: Floats,
    bias: Floats,
) -> None:
    duals = np.zeros(targets.shape, np.float32)
    steps = np.empty(len(bias), np.float32)
    softness = 0.5 / cost
    for row in order:
        start, end = offsets[row], offsets[row + 1]
        for category in range(len(bias)):
            steps[category] = bias[category]
        add_products(start, end, columns, values, weights, steps)
        curvature = np.float64(softness + BIAS_FEATURE)
        for at in range(start, end):
            curvature += np.float64(values[at] * values[at])
        for category in range(len(bias)):
            sign = 1.0 if targets[row, category] else -1.0
            dual = np.float64(duals[row, category])
            slope = sign * np.float64(steps[category]) - 1.0 + softness * dual
            change = max(-dual, -slope / curvature)
            duals[row, category] = dual + change
            steps[category] = sign * change
            bias[category] += np.float32(sign * change * BIAS_FEATURE)
        for at in range(start, end):
            value, column = values[at], columns[at]
            for category in range(len(bias)):
                weights[column, category] += value * steps[category]
