"""The array types of this package, and work over rows in threads."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Floats: TypeAlias = NDArray[np.float32]
Doubles: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]
Hashes: TypeAlias = NDArray[np.uint64]
Numbers: TypeAlias = NDArray[np.int64]
Columns: TypeAlias = NDArray[np.uint32]
Counts: TypeAlias = NDArray[np.uint16]
Features: TypeAlias = "csr_array[np.float32, tuple[int, int]]"

T = TypeVar("T")
R = TypeVar("R")

_MAX_THREADS = 4


class TermRows(NamedTuple):
    """A sparse article-by-term count matrix. Predicting with it does not import scipy."""

    offsets: Numbers
    columns: Columns
    counts: Counts

    @property
    def size(self) -> int:
        return len(self.offsets) - 1

    def row_numbers(self) -> Numbers:
        """The row of each entry."""
        return np.repeat(np.arange(self.size), np.diff(self.offsets))

    def part(self, start: int, stop: int) -> "TermRows":
        """Adjoining rows, not copied."""
        offsets = self.offsets[start : stop + 1]
        entries = slice(offsets[0], offsets[-1])
        return TermRows(offsets - offsets[0], self.columns[entries], self.counts[entries])

    def take(self, rows: Numbers) -> "TermRows":
        if len(rows) and (np.diff(rows) == 1).all():
            return self.part(rows[0], rows[-1] + 1)
        lengths = np.diff(self.offsets)[rows]
        offsets = offsets_of(lengths)
        entries = np.repeat(self.offsets[rows] - offsets[:-1], lengths) + np.arange(offsets[-1])
        return TermRows(offsets, self.columns[entries], self.counts[entries])

    def keep(self, entries: Mask) -> "TermRows":
        offsets = offsets_of(entries)[self.offsets]
        return TermRows(offsets, self.columns[entries], self.counts[entries])


def offsets_of(lengths: NDArray[np.integer] | Mask) -> Numbers:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def row_sums(matrix: Floats) -> Floats:
    """Several times as quick as `sum` over short rows, and unlike BLAS the same in any thread."""
    sums: Floats = np.einsum("tc->t", matrix)
    return sums


def column_sums(matrix: Floats) -> Floats:
    sums: Doubles = np.einsum("tc->c", matrix, dtype=np.float64)
    return sums.astype(np.float32)


def unpacked(features: Features) -> tuple[Numbers, Columns, Floats]:
    """Offsets, columns and values, each always of one type so that kernels compile once."""
    columns = features.indices.astype(np.int32, copy=False).view(np.uint32)
    return features.indptr.astype(np.int64), columns, features.data.astype(np.float32, copy=False)


def in_threads(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Results in order. Kernels release the GIL, so this uses the cores."""
    jobs = list(items)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    threads = min(len(jobs), cores or 1, _MAX_THREADS)
    if threads <= 1:
        return [work(job) for job in jobs]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, jobs))
