"""Column sums within each category, which several classifiers and reductions start from."""

import numpy as np

from rootdex.analysis.runtime.jit import BorrowingKernel
from rootdex.classifier.features.arrays import (
    Columns,
    Features,
    Floats,
    Mask,
    Numbers,
    TermRows,
    unpacked,
)


def category_sums(features: Features, targets: Mask, power: int = 1) -> Floats:
    """Terms by categories. The values are summed to the power 0, 1 or 2, and zeros never count."""
    return _sums(*unpacked(features), power, targets, features.shape[1])


def category_frequencies(rows: TermRows, targets: Mask, width: int) -> Floats:
    """Terms by categories: in how many of the category's articles each term is found."""
    return _sums(rows.offsets, rows.columns, np.empty(0, np.float32), 0, targets, width)


def _sums(
    offsets: Numbers, columns: Columns, values: Floats, power: int, targets: Mask, width: int
) -> Floats:
    # A category at a time, so that its sums stay in the processor's cache.
    sums = np.zeros((targets.shape[1], width), np.float32)
    categories, members = map(np.ascontiguousarray, np.nonzero(targets.T))
    _add_rows.sized(len(columns))(offsets, columns, values, power, members, categories, sums)
    return np.ascontiguousarray(sums.T)


@BorrowingKernel
def _add_rows(
    offsets: Numbers,
    columns: Columns,
    values: Floats,
    power: int,
    members: Numbers,
    categories: Numbers,
    sums: Floats,
) -> None:
    """With no `values`, each entry counts as one."""
    for pair in range(len(members)):
        row, category = members[pair], categories[pair]
        for at in range(offsets[row], offsets[row + 1]):
            value = values[at] if len(values) else np.float32(1)
            if power != 1:
                value = value * value if power == 2 else np.float32(value != 0)
            sums[category, columns[at]] += value
