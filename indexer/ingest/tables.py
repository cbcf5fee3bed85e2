"""A model's tables as pieces of printable text, which the Painless scripts read."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from rootdex.analysis.text.word_table import from_units
from rootdex.classifier.features.arrays import offsets_of
from rootdex.classifier.model.word_lookup import WordLookup
from rootdex.indexer.ingest.scripts import BASE, ZERO

# Characters of a piece, about. Several fit in the smallest pipeline, so little room is lost.
_PIECE = 240_000


def lookup_pieces(lookup: WordLookup) -> tuple[list[str], int]:
    """Buckets and their entries in turn, and how many buckets such a pair has.

    An entry is its size, its units and its columns. A bucket is where its first entry is.
    """
    listed = lookup.columns >= 0
    lengths = np.diff(lookup.starts)
    parts = np.column_stack([np.ones_like(lengths), lengths, 3 * listed.sum(axis=1)])
    sizes = parts.sum(axis=1)
    roles = np.repeat(np.tile(np.arange(3, dtype=np.uint8), len(parts)), parts.ravel())
    entries = np.empty(len(roles), np.uint16)
    entries[roles == 0] = ZERO + sizes
    entries[roles == 1] = lookup.units
    entries[roles == 2] = digits(lookup.columns[listed], 3).ravel()
    starts, count = offsets_of(sizes)[lookup.buckets], len(lookup.buckets) - 1
    # The hash spreads entries evenly, so equal runs of buckets hold about equally many.
    step = -(-count // (1 + max(len(entries), 4 * count) // _PIECE))
    pieces = []
    for first, end in pairwise([*range(0, count, step), count]):
        pieces.append(_text(digits(starts[first : end + 1] - starts[first], 4)))
        pieces.append(from_units(entries[starts[first] : starts[end]]))
    return pieces, step


def cut(table: NDArray[np.uint8]) -> tuple[list[str], int]:
    """Pieces of whole rows, and how many rows each has."""
    step = max(_PIECE // table.shape[1], 1)
    return [_text(table[first : first + step]) for first in range(0, len(table), step)], step


def digits(numbers: NDArray[np.integer], places: int) -> NDArray[np.uint8]:
    columns = [numbers // BASE**place % BASE + ZERO for place in reversed(range(places))]
    return np.column_stack(columns).astype(np.uint8)


def _text(table: NDArray[np.uint8]) -> str:
    return table.tobytes().decode("ascii")
