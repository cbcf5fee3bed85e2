"""A hash table of words that kernels can read and fill."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rootdex.analysis.runtime.jit import UNSIGNED, BorrowingKernel, inner

Units = NDArray[np.uint16]
Ids = NDArray[np.int32]
Offsets = NDArray[np.int64]
TableArrays = tuple[Units, Offsets, NDArray[np.int64]]
"""The words, each followed by a space; where each starts; the slots, of hash and id."""

SPACE = 32
_ID_BITS = 0xFFFFFFFF


def to_units(text: str) -> Units:
    """UTF-16, as Java holds text, so that lengths and prefixes agree with the cluster's."""
    return np.frombuffer(text.encode("utf-16-le", "surrogatepass"), np.uint16)


def from_units(units: Units) -> str:
    return units.tobytes().decode("utf-16-le", "surrogatepass")


@inner
def _probe(table: TableArrays, source: Units, start: int, end: int) -> tuple[int, int]:
    """The slot that holds `source[start:end]`, or the free one where it belongs, and its hash."""
    units, offsets, slots = table
    code = 18652613
    for at in range(start, end):
        code = ((code ^ int(source[at & UNSIGNED])) * 16777619) & 0x7FFFFFFF
    mask = len(slots) - 1
    slot = (code ^ (code >> 15)) & mask
    while slots[slot] != 0:
        entry = int(slots[slot])
        if entry >> 32 == code:
            word = (entry & _ID_BITS) - 1
            first = int(offsets[word])
            if int(offsets[word + 1]) - first - 1 == end - start:
                at, shift = start, first - start
                while at < end and units[(at + shift) & UNSIGNED] == source[at & UNSIGNED]:
                    at += 1
                if at == end:
                    break
        slot = (slot + 1) & mask
    return slot, code


@inner
def find(table: TableArrays, source: Units, start: int, end: int) -> int:
    """The id of the word `source[start:end]`, or -1."""
    return (int(table[2][_probe(table, source, start, end)[0]]) & _ID_BITS) - 1


@inner
def intern(table: TableArrays, size: int, source: Units, start: int, end: int) -> int:
    """The word's id. A new word gets `size`, and the caller has made room for it."""
    units, offsets, slots = table
    slot, code = _probe(table, source, start, end)
    if slots[slot] == 0:
        first = int(offsets[size])
        for at in range(end - start):
            units[first + at] = source[start + at]
        units[first + end - start] = SPACE
        offsets[size + 1] = first + end - start + 1
        slots[slot] = (code << 32) | (size + 1)
    return (int(slots[slot]) & _ID_BITS) - 1


@BorrowingKernel
def _intern_all(table: TableArrays, size: int, source: Units, ids: Ids) -> int:
    start = 0
    for place in range(len(ids)):
        end = start
        while source[end & UNSIGNED] != SPACE:
            end += 1
        word = intern(table, size, source, start, end)
        size = max(size, word + 1)
        ids[place] = word
        start = end + 1
    return size


class WordTable:
    """Numbers words in the order that it meets them. A word holds no space."""

    def __init__(self, words: Sequence[str] = ()) -> None:
        self.size = 0
        self.arrays: TableArrays = _empty_arrays(8, 64)
        self.add(words)

    def add(self, words: Sequence[str]) -> Ids:
        """The id of each word, new or not."""
        # In pieces, so that the room made is for the words that may be new, not for all.
        step = max(1 << 16, self.size // 2)
        pieces = (" ".join(words[at : at + step]) + " " for at in range(0, len(words), step))
        return np.concatenate([np.empty(0, np.int32), *map(self.add_spaced, pieces)])

    def add_spaced(self, words: str) -> Ids:
        """The same for one string, in which a space follows each word."""
        source = to_units(words)
        ids = np.empty(np.count_nonzero(source == SPACE), np.int32)
        self.make_room(len(ids), len(source))
        self.size = _intern_all.sized(2 * len(source))(self.arrays, self.size, source, ids)
        return ids

    def words(self, start: int = 0) -> list[str]:
        units, offsets, _ = self.arrays
        return from_units(units[offsets[start] : offsets[self.size]]).split(" ")[:-1]

    def make_room(self, more_words: int, more_units: int) -> None:
        units, offsets, _ = self.arrays
        used = int(offsets[self.size])
        if self.size + more_words < len(offsets) and used + more_units <= len(units):
            return
        capacity = 1 << (self.size + more_words).bit_length()
        self.arrays = _empty_arrays(max(capacity, len(offsets)), 3 * (used + more_units))
        kept = np.frombuffer(units[:used].tobytes(), np.uint16)  # read-only, like any source
        _intern_all.sized(2 * used)(self.arrays, 0, kept, np.empty(self.size, np.int32))


def _empty_arrays(words: int, units: int) -> TableArrays:
    return np.empty(units, np.uint16), np.zeros(words, np.int64), np.zeros(2 * words, np.int64)
