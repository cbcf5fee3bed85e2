"""A model's closed table from words to terms.

A word has the terms listed for it, or else those of the longest listed stem that it starts with.
The table is stored ready to use, and its hash is part of the model file's format.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rootdex.analysis.jit import Kernel, inner
from rootdex.analysis.word_table import SPACE, Ids, Units, to_units
from rootdex.classifier.arrays import Numbers, offsets_of

STEM_MARK = "*"
_STEM_MARK = ord(STEM_MARK)


@dataclass(frozen=True)
class Lexicon:
    units: Units
    """The entries, bucket by bucket. A space ends a word, and `STEM_MARK` a stem."""
    buckets: Ids
    """The first entry of each bucket, and then the number of entries."""
    columns: Ids
    """Each entry's terms, padded with -1."""

    @classmethod
    def of(cls, words: Sequence[str], stems: Sequence[str], columns: Ids) -> "Lexicon":
        """`columns` has the words' rows, then the stems'. The order given does not matter."""
        units = to_units(" ".join([*words, ""]) + STEM_MARK.join([*stems, ""]))
        starts = _starts(units)
        hashes = np.empty(len(columns), np.int64)
        _hash_entries.sized(len(units))(units, starts, hashes)
        size = 1 << max(len(hashes) - 1, 1).bit_length()
        keys = (hashes & size - 1) << 31 | hashes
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
        found = np.full((len(starts) - 1, self.columns.shape[1]), -1, np.int32)
        table = (self.units, self.starts, self.buckets)
        run = _look_up.sized(4 * int(starts[-1]))
        run(table, self.columns, *self.stem_lengths, units, starts, found)
        return found


def _starts(units: Units) -> Numbers:
    ends = np.flatnonzero((units == SPACE) | (units == _STEM_MARK))
    return np.concatenate([[0], ends + 1])


@inner
def _mixed(code: int, unit: int) -> int:
    return (code * 1021 + unit) & 0x7FFFFFFF


@inner
def _folded(code: int) -> int:
    return code ^ (code >> 15)


@Kernel
def _hash_entries(units: Units, starts: Numbers, hashes: Numbers) -> None:
    for entry in range(len(hashes)):
        code = 0
        for at in range(starts[entry], starts[entry + 1] - 1):
            code = _mixed(code, int(units[at]))
        hashes[entry] = _folded(code)


@Kernel
def _look_up(
    table: tuple[Units, Numbers, Ids],
    columns: Ids,
    shortest: int,
    longest: int,
    source: Units,
    starts: Numbers,
    found: Ids,
) -> None:
    units, places, buckets = table
    for word in range(len(found)):
        start = int(starts[word])
        length, mark, match = int(starts[word + 1]) - 1 - start, SPACE, -1
        while match < 0 and (mark == SPACE or length >= shortest):
            code = 0
            for unit in range(start, start + length):
                code = _mixed(code, int(source[unit]))
            bucket = _folded(code) & (len(buckets) - 2)
            for entry in range(buckets[bucket], buckets[bucket + 1]):
                first = int(places[entry])
                if places[entry + 1] - first - 1 == length and units[first + length] == mark:
                    at = 0
                    while at < length and units[first + at] == source[start + at]:
                        at += 1
                    if at == length:
                        match = entry
                        break
            length, mark = min(length if mark == SPACE else length - 1, longest), _STEM_MARK
        if match >= 0:
            for slot in range(columns.shape[1]):
                found[word, slot] = columns[match, slot]
