"""A model's table from words to terms.

A word has the terms listed for it, or else those of the longest listed stem that it starts with.
The table is stored ready to use, and its hash is part of the model file's format.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rootdex.analysis.runtime.jit import BorrowingKernel
from rootdex.analysis.text.word_table import SPACE, Ids, Units, to_units
from rootdex.classifier.features.arrays import Numbers, offsets_of

STEM_MARK = "*"
_STEM_MARK = ord(STEM_MARK)
HASH_FACTOR, HASH_SHIFT = 1021, 15


@dataclass(frozen=True)
class WordLookup:
    units: Units
    """The entries, bucket by bucket. A space ends a word, and `STEM_MARK` a stem."""
    buckets: Ids
    """The first entry of each bucket, and then the number of entries."""
    columns: Ids
    """Each entry's terms, padded with -1."""

    @classmethod
    def of(cls, words: Sequence[str], stems: Sequence[str], columns: Ids) -> "WordLookup":
        """`columns` has the words' rows, then the stems'. The order given does not matter."""
        units = to_units(" ".join([*words, ""]) + STEM_MARK.join([*stems, ""])).copy()
        starts = _starts(units)
        hashes = _hashes(units, starts[:-1], starts[1:] - 1)
        size = 1 << max(len(hashes) - 1, 1).bit_length()
        keys = (hashes & size - 1) << 32 | hashes << 1 | (np.arange(len(hashes)) >= len(words))
        order = np.argsort(keys)
        if len(tied := np.flatnonzero(np.diff(keys[order]) == 0)):
            places = np.union1d(tied, tied + 1)
            order[places] = sorted(
                order[places], key=lambda e: (keys[e], units[starts[e] : starts[e + 1]].tolist())
            )
        lengths = np.diff(starts)[order]
        moved = np.repeat(starts[order] - offsets_of(lengths)[:-1], lengths) + np.arange(len(units))
        buckets = offsets_of(np.bincount(hashes & size - 1, minlength=size))
        return cls(units[moved], buckets.astype(np.int32), columns[order])

    @cached_property
    def starts(self) -> Numbers:
        return _starts(self.units)

    @cached_property
    def stem_lengths(self) -> tuple[int, int]:
        """The shortest and the longest."""
        lengths = np.diff(self.starts)[self.units[self.starts[1:] - 1] == _STEM_MARK] - 1
        return (int(lengths.min()), int(lengths.max())) if len(lengths) else (1, 0)

    def look_up(self, words: Sequence[str]) -> Ids:
        """Each word's terms, padded with -1."""
        units = to_units(" ".join([*words, ""])).copy()
        return self.look_up_units(units, _starts(units))

    def look_up_units(self, units: Units, starts: Numbers) -> Ids:
        """The same for words laid out as in a `WordTable`."""
        shortest, longest = self.stem_lengths
        found = np.full((len(starts) - 1, self.columns.shape[1]), -1, np.int32)
        pending, lengths = np.arange(len(found)), np.diff(starts) - 1
        for length in (None, *range(longest, shortest - 1, -1)):
            tried = pending if length is None else pending[lengths[pending] >= length]
            begins = starts[tried]
            ends, mark = (
                (starts[1:] - 1, SPACE) if length is None else (begins + length, _STEM_MARK)
            )
            entries = self._find(units, begins, ends, mark)
            hits = np.flatnonzero(entries >= 0)
            found[tried[hits]] = self.columns.take(entries[hits], axis=0)
            lengths[tried[hits]] = 0
            pending = pending[lengths[pending] >= shortest]
        return found

    def _find(self, source: Units, begins: Numbers, ends: Numbers, mark: int) -> Ids:
        """The entry that spells each stretch of `source`, or -1.

        Each table is read for all words before the next, so that the cache misses overlap.
        """
        buckets = _hashes(source, begins, ends) & len(self.buckets) - 2
        entries, stops = self.buckets.take(buckets), self.buckets.take(buckets + 1)
        if len(self.units):
            self.units.take(self.starts.take(entries), mode="clip")  # only to have them cached
        run = _compare.sized(10 * len(entries))
        run(self.units, self.starts, source, begins, ends, mark, stops, entries)
        return entries


def _starts(units: Units) -> Numbers:
    ends = np.flatnonzero((units == SPACE) | (units == _STEM_MARK))
    return np.concatenate([[0], ends + 1])


def _hashes(source: Units, begins: Numbers, ends: Numbers) -> Numbers:
    hashes = np.empty(len(begins), np.int64)
    _hash.sized(10 * len(hashes))(source, begins, ends, hashes)
    return hashes


@BorrowingKernel
def _hash(source: Units, begins: Numbers, ends: Numbers, hashes: Numbers) -> None:
    for word in range(len(hashes)):
        code = 0
        for at in range(begins[word], ends[word]):
            code = (code * HASH_FACTOR + int(source[at])) & 0x7FFFFFFF
        hashes[word] = code ^ (code >> HASH_SHIFT)


@BorrowingKernel
def _compare(
    units: Units,
    starts: Numbers,
    source: Units,
    begins: Numbers,
    ends: Numbers,
    mark: int,
    stops: Ids,
    entries: Ids,
) -> None:
    """Turns the first entry of each word's bucket into the one that matches, or -1."""
    for word in range(len(entries)):
        begin, length, match = begins[word], ends[word] - begins[word], -1
        for entry in range(entries[word], stops[word]):
            first = starts[entry]
            if starts[entry + 1] - first - 1 == length and units[first + length] == mark:
                at = 0
                while at < length and units[first + at] == source[begin + at]:
                    at += 1
                if at == length:
                    match = entry
                    break
        entries[word] = match
