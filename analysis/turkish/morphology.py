"""Turkish roots and word classes."""

import threading
from collections.abc import Container, Mapping, Sequence
from functools import cache

import numpy as np

from rootdex.analysis.morphology import Morphology, Reading
from rootdex.analysis.turkish.automaton import (
    WORD_CLASSES,
    Integers,
    Tables,
    encode,
    fingerprints,
    from_lines,
)
from rootdex.analysis.turkish.cache import load_tables
from rootdex.analysis.turkish.search import MOST_READINGS, new_scratch, search
from rootdex.analysis.turkish.sounds import dotted

_STEPS_PER_WORD = 100
_NO_READING = -1
_lock = threading.Lock()


class _Readings(dict[int, Reading]):
    """The lexicon's readings by number, each made when first met."""

    def __init__(self, roots: list[str]) -> None:
        self._roots = roots

    def __missing__(self, number: int) -> Reading:
        root, word_class = divmod(number, len(WORD_CLASSES))
        reading = self[number] = Reading(self._roots[root], WORD_CLASSES[word_class])
        return reading


def _unknown(word: str, found: int) -> Reading:
    root = dotted(word[: -1 - found])
    return Reading(root, "other" if len(root) == 1 or root[0].isdigit() else "name")


class TurkishMorphology:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._known = _Readings(from_lines(tables.roots))

    def readings(self, words: Sequence[str]) -> list[tuple[Reading, ...]]:
        found = self._search(words, MOST_READINGS)
        known = tuple(map(self._known.__getitem__, found[found >= 0].tolist()))
        ends = (found >= 0).sum(axis=1).cumsum().tolist()
        return [
            known[start:end] or (_unknown(word, first),)
            for word, first, start, end in zip(
                words, found[:, 0].tolist(), [0, *ends], ends, strict=False
            )
        ]

    def lemmas(self, words: Sequence[str]) -> list[Reading]:
        known = self._known
        return [
            known[found] if found >= 0 else _unknown(word, found)
            for word, found in zip(words, self._search(words, 1)[:, 0].tolist(), strict=True)
        ]

    def stems(self) -> Mapping[str, Reading]:
        readings = map(self._known.__getitem__, self._tables.listed_readings.tolist())
        return dict(zip(from_lines(self._tables.listed_stems), readings, strict=True))

    def endings(self) -> Sequence[str]:
        return from_lines(self._tables.endings)

    def irregular_words(self) -> Sequence[str]:
        return from_lines(self._tables.common_words)

    def listed_names(self) -> Container[str]:
        """The normalised spellings that the lexicon lists as names or acronyms."""
        return frozenset(from_lines(self._tables.names))

    def accented_roots(self) -> Mapping[str, str]:
        """The roots that a circumflex makes another word: kâr for kar."""
        return dict(line.split() for line in from_lines(self._tables.accented_roots))

    def _search(self, words: Sequence[str], most: int) -> Integers:
        lines = encode("\n".join(words))
        listed, keys = self._tables.hint_fingerprint, fingerprints(lines)
        order = keys.argsort()  # Binary search is several times faster for keys in order.
        hints = np.empty((2, len(keys)), np.int32)
        hints[0, order] = listed.searchsorted(keys[order], "left")
        hints[1, order] = listed.searchsorted(keys[order], "right")
        found = np.full((len(words), most), _NO_READING, np.int32)
        text = np.frombuffer(lines + b"\n", np.uint8)
        search.sized(_STEPS_PER_WORD * len(words))(self._tables, text, hints, found, new_scratch())
        return found


@cache
def _load() -> TurkishMorphology:
    return TurkishMorphology(load_tables())


def load() -> Morphology:
    """The one morphology of this process."""
    with _lock:
        return _load()
