"""Article-by-word count matrices: what training takes, from text or from term vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from rootdex.analysis.detection.rule import other_languages
from rootdex.analysis.language import get_language
from rootdex.analysis.runtime.jit import BorrowingKernel
from rootdex.analysis.text.scanner import Scanned, scan
from rootdex.analysis.text.word_table import SPACE, Ids, Offsets, WordTable, to_units
from rootdex.analysis.text.zones import Zone

CountMatrix: TypeAlias = "csr_array[np.int32, tuple[int, int]]"

_BATCH = 2000


@dataclass(frozen=True)
class WordCounts:
    """Columns are `words`, in no set order. A row names a word once, also in no set order."""

    language: str
    words: list[str]
    title: CountMatrix
    text: CountMatrix

    def __len__(self) -> int:
        return int(self.text.shape[0])

    def take(self, rows: Sequence[int] | NDArray[np.intp]) -> "WordCounts":
        chosen = np.asarray(rows, np.intp)
        return WordCounts(self.language, self.words, self.title[chosen], self.text[chosen])

    @cached_property
    def other_languages(self) -> list[str | None]:
        """For each article, the language that it is clearly in, if that is not `language`."""
        units = to_units(" ".join([*self.words, ""])).copy()
        starts = np.concatenate([[0], np.flatnonzero(units == SPACE) + 1])
        return other_languages(
            self.language, units, starts, Zone.of(self.title), Zone.of(self.text)
        )

    def zone_frequencies(self) -> list[NDArray[np.int64]]:
        """The number of titles that hold each word, and the number of texts."""
        return [np.bincount(z.indices, minlength=len(self.words)) for z in (self.title, self.text)]

    def frequencies(self) -> NDArray[np.int64]:
        title, text = self.zone_frequencies()
        return title + text

    def commonest_words(self) -> list[str]:
        return [self.words[at] for at in np.argsort(-self.frequencies(), kind="stable").tolist()]


class Rows:
    """The rows of one matrix, gathered batch by batch."""

    def __init__(self) -> None:
        # These grow in place, where joining arrays would hold everything twice.
        self._ids, self._counts = bytearray(), bytearray()
        self._lengths = [np.zeros(1, np.int64)]

    def add(self, ids: Ids, counts: Ids, lengths: NDArray[np.int64]) -> None:
        self._ids += ids.data
        self._counts += counts.data
        self._lengths.append(lengths)

    def add_scanned(self, scanned: Scanned) -> None:
        table, tokens, offsets = scanned
        ids, counts = np.empty_like(tokens), np.empty_like(tokens)
        lengths = np.empty(len(offsets) - 1, np.int64)
        last_place = np.full(table.size, -1, np.int32)
        used = _count.sized(len(tokens))(tokens, offsets, last_place, ids, counts, lengths)
        self.add(ids[:used], counts[:used], lengths)

    def matrix(self, columns: int) -> CountMatrix:
        """The matrix shares these rows' memory, so none can be added afterwards."""
        ids, counts = np.frombuffer(self._ids, np.int32), np.frombuffer(self._counts, np.int32)
        offsets = np.cumsum(np.concatenate(self._lengths))
        narrow: NDArray[np.integer] = offsets.astype(np.int32 if offsets[-1] < 2**31 else np.int64)
        return csr_array((counts, ids, narrow), (len(offsets) - 1, columns))


class WordCounter:
    """Counts a stream of articles without keeping their text."""

    def __init__(self, language: str) -> None:
        self._language = get_language(language)
        self.table = WordTable()
        self.title = Rows()
        self.text = Rows()

    def add(self, texts: Sequence[str], titles: Sequence[str] | None = None) -> None:
        titles = [""] * len(texts) if titles is None else titles
        if len(titles) != len(texts):
            raise ValueError(f"{len(titles)} titles were given for {len(texts)} texts")
        for rows, zone in ((self.text, texts), (self.title, titles)):
            for start in range(0, len(zone), _BATCH):
                rows.add_scanned(scan(self._language, zone[start : start + _BATCH], self.table))

    def counts(self) -> WordCounts:
        size = self.table.size
        title, text = self.title.matrix(size), self.text.matrix(size)
        return WordCounts(self._language.code, self.table.words(), title, text)


def count_words(
    language: str, texts: Sequence[str], titles: Sequence[str] | None = None
) -> WordCounts:
    counter = WordCounter(language)
    counter.add(texts, titles)
    return counter.counts()


@BorrowingKernel
def _count(
    tokens: Ids,
    offsets: Offsets,
    last_place: Ids,
    ids: Ids,
    counts: Ids,
    lengths: NDArray[np.int64],
) -> int:
    used = 0
    for row in range(len(lengths)):
        first = used
        for at in range(offsets[row], offsets[row + 1]):
            word = tokens[at]
            if last_place[word] < first:
                last_place[word] = used
                ids[used] = word
                counts[used] = 0
                used += 1
            counts[last_place[word]] += 1
        lengths[row] = used - first
    return used
