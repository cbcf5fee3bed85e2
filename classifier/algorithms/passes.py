"""What the classifiers that learn one article at a time have in common."""

import numpy as np

from rootdex.analysis.runtime.jit import inner
from rootdex.classifier.features.arrays import Columns, Floats, Numbers


def visiting_orders(articles: int, passes: int) -> list[Numbers]:
    """Shuffled anew for each pass. RandomState's stream is the same in every numpy release."""
    random = np.random.RandomState(0)
    return [random.permutation(articles).astype(np.int64) for _ in range(passes)]


@inner
def add_products(
    start: int, end: int, columns: Columns, values: Floats, weights: Floats, scores: Floats
) -> None:
    """Add one row times `weights` to `scores`."""
    for at in range(start, end):
        value, column = values[at], columns[at]
        for category in range(len(scores)):
            scores[category] += value * weights[column, category]
