"""Term counts to feature values: tf times a weight for each term, at unit length."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from rootdex.analysis.runtime.jit import BorrowingKernel
from rootdex.classifier.features.arrays import (
    Columns,
    Counts,
    Doubles,
    Features,
    Floats,
    Numbers,
    TermRows,
)
from rootdex.classifier.features.term_counts import MAX_COUNT, most_frequent


@dataclass(frozen=True)
class Weighting:
    tf: str
    term_weights: Floats
    """By column, and 0 for a term that is dropped."""
    unit_length: bool
    top_terms: float | None

    def weigh(self, rows: TermRows) -> tuple[TermRows, Floats]:
        """The entries that count, and the value of each."""
        if self.top_terms is not None:
            rows = most_frequent(rows, self.top_terms, self.term_weights > 0)
        values = np.empty(len(rows.columns), np.float32)
        run = _weigh.sized(2 * len(values))
        run(*rows, _tf_table(self.tf), self.term_weights, self.unit_length, values)
        return rows, values

    def features(self, rows: TermRows) -> Features:
        from scipy.sparse import csr_array

        rows, values = self.weigh(rows)
        narrow: NDArray[np.integer] = rows.offsets.astype(
            np.int32 if len(values) < 2**31 else np.int64
        )
        shape = (rows.size, len(self.term_weights))
        return csr_array((values, rows.columns.view(np.int32), narrow), shape)


@cache
def _tf_table(form: str) -> Doubles:
    """By count. Dividing a raw count by the article's total is left to the unit length."""
    counts = np.maximum(np.arange(MAX_COUNT + 1, dtype=np.float64), 1)
    return {"log": 1 + np.log(counts), "raw": counts, "binary": np.ones_like(counts)}[form]


@BorrowingKernel
def _weigh(
    offsets: Numbers,
    columns: Columns,
    counts: Counts,
    tf: Doubles,
    term_weights: Floats,
    unit_length: bool,
    values: Floats,
) -> None:
    for row in range(len(offsets) - 1):
        squares = 0.0
        for at in range(offsets[row], offsets[row + 1]):
            value = tf[counts[at]] * term_weights[columns[at]]
            values[at] = value
            squares += value * value
        if unit_length and squares > 0:
            scale = np.float32(1 / np.sqrt(squares))
            for at in range(offsets[row], offsets[row + 1]):
                values[at] *= scale
