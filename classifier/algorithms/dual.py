"""One-against-the-rest SVMs with squared hinge loss, all categories in the same pass.

This is the dual coordinate descent of Hsieh and others (2008). liblinear reads the matrix once for
each category; with a term's weights side by side, one read serves them all. It also lets each
weight have its own penalty, which would otherwise take a rescaled matrix for each category.
"""

import numpy as np

from rootdex.analysis.runtime.jit import BorrowingKernel
from rootdex.classifier.algorithms import Linear
from rootdex.classifier.algorithms.passes import add_products, visiting_orders
from rootdex.classifier.features.arrays import Columns, Features, Floats, Mask, Numbers, unpacked

# The square of a constant feature. A large one makes the bias swing with the last articles seen.
BIAS_FEATURE = 0.05


def fit_dual(
    features: Features, targets: Mask, prior_variance: Floats, costs: Floats, passes: int
) -> Linear:
    """A weight's penalty is its square over its `prior_variance`: terms by categories.

    `costs` has two rows, by category: of erring on a non-member, and on a member.
    """
    articles, categories = targets.shape
    weights, padded_prior_variance = (
        _aligned(*prior_variance.shape),
        _aligned(*prior_variance.shape),
    )
    padded_prior_variance[:, :categories] = prior_variance
    bias = np.zeros(categories, np.float32)
    order = np.concatenate(visiting_orders(articles, passes))
    descend = _descend.sized(2 * passes * features.nnz * weights.shape[1])
    softness = (0.5 / costs).astype(np.float32)
    targets = np.ascontiguousarray(targets)
    size = weights.shape[1]
    scratch = _aligned(articles, size), _aligned(articles, size), *_aligned(2, size)
    descend(
        *unpacked(features), targets, order, padded_prior_variance, softness, weights, bias, scratch
    )
    return Linear(np.ascontiguousarray(weights[:, :categories]), bias)


def _aligned(rows: int, columns: int) -> Floats:
    """Zeros, with rows padded to whole vector registers and starting on a cache line."""
    width = -(-columns // 8) * 8
    room = np.zeros(rows * width + 16, np.float32)
    return room[-room.ctypes.data % 64 // 4 :][: rows * width].reshape(rows, width)


@BorrowingKernel
def _descend(
    offsets: Numbers,
    columns: Columns,
    values: Floats,
    targets: Mask,
    order: Numbers,
    prior_variance: Floats,
    softness: Floats,
    weights: Floats,
    bias: Floats,
    scratch: tuple[Floats, ...],
) -> int:
    """What it returns only keeps the compiler from dropping the reads ahead."""
    size = weights.shape[1]
    duals, curvatures, scores, steps = scratch
    read_ahead = np.float32(0)
    one, constant = np.float32(1), np.float32(BIAS_FEATURE)
    for turn in range(len(order)):
        row = order[turn]
        start, end = offsets[row], offsets[row + 1]
        # A loop this tight has many cache misses in flight at once, which halves the time.
        for at in range(start, end):
            read_ahead += weights[columns[at], 0] + prior_variance[columns[at], 0]
        if turn < len(targets):
            for at in range(start, end):
                square, column = values[at] * values[at], columns[at]
                for category in range(size):
                    curvatures[row, category] += square * prior_variance[column, category]
        scores[:] = 0
        add_products(start, end, columns, values, weights, scores)
        for category in range(len(bias)):
            member = targets[row, category]
            sign, soft = one if member else -one, softness[int(member), category]
            dual = duals[row, category]
            slope = sign * (scores[category] + bias[category]) - one + soft * dual
            change = max(-dual, -slope / (curvatures[row, category] + constant + soft))
            duals[row, category] = dual + change
            steps[category] = sign * change
            bias[category] += sign * change * constant
        for at in range(start, end):
            value, column = values[at], columns[at]
            for category in range(size):
                weights[column, category] += (
                    value * steps[category] * prior_variance[column, category]
                )
    return 1 if read_ahead > 0 else 0
