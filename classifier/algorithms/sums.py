"""Column sums within each category, which several classifiers and reductions start from."""

import numpy as np

from rootdex.analysis.jit import Kernel
from rootdex.classifier.arrays import Columns, Features, Floats, Mask, Numbers, TermRows, unpacked


def category_sums(features: Features, targets: Mask) -> Floats:
    """Terms by categories."""
    return _sums(*unpacked(features), targets, features.shape[1])


def category_frequencies(rows: TermRows, targets: Mask, width: int) -> Floats:
    """Terms by categories: in how many of the category's articles each term is found."""
    return _sums(rows.offsets, rows.columns, np.empty(0, np.float32), targets, width)


def _sums(offsets: Numbers, columns: Columns, values: Floats, targets: Mask, width: int) -> Floats:
    sums = np.zeros((width, targets.shape[1]), np.float32)
    members, categories = map(np.ascontiguousarray, np.nonzero(targets))
    _add_rows.sized(len(columns))(offsets, columns, values, members, categories, sums)
    return sums


@Kernel
def _add_rows(
    offsets: Numbers,
    columns: Columns,
    values: Floats,
    members: Numbers,
    categories: Numbers,
    sums: Floats,
) -> None:
    """With no `values`, each entry counts as one."""
    for pair in range(len(members)):
        row, category = members[pair], categories[pair]
        for at in range(offsets[row], offsets[row + 1]):
            sums[columns[at], category] += values[at] if len(values) else np.float32(1)
