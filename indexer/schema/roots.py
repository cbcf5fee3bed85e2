"""The pre-analyzed `roots.*` fields: an article's terms, separated by spaces."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import orjson
from numpy.typing import NDArray

from rootdex.analysis.runtime.jit import BorrowingKernel
from rootdex.analysis.text.scanner import scan
from rootdex.analysis.text.word_table import Ids, Offsets, WordTable
from rootdex.indexer.article import Article
from rootdex.indexer.schema.metadata import Metadata

SURFACE = "surface"
"""Every index has this field. A strategy is a function of one word, so any can be trained on it."""

_MAX_REMEMBERED_WORDS = 600_000

Bytes = NDArray[np.uint8]


def root_field_names(metadata: Metadata) -> list[str]:
    if metadata.analyzer is None:
        return []
    return list(dict.fromkeys([SURFACE, *(each.name for each in metadata.analyzer.strategies)]))


class _Spellings:
    """Each remembered word's term in UTF-8, with a space after it; nothing for a dropped word."""

    def __init__(self) -> None:
        self.letters: Bytes = np.empty(0, np.uint8)
        self.starts: Offsets = np.zeros(1, np.int64)

    def extend(self, terms: Sequence[str]) -> None:
        spelled = [f"{term} ".encode() if term else b"" for term in terms]
        ends = self.starts[-1] + np.cumsum(np.fromiter(map(len, spelled), np.int64))
        self.letters = np.concatenate([self.letters, np.frombuffer(b"".join(spelled), np.uint8)])
        self.starts = np.concatenate([self.starts, ends])

    def strings(self, ids: Ids, offsets: Offsets) -> list[orjson.Fragment]:
        """Ready-made JSON, since a term holds nothing that needs escaping."""
        written = np.empty(int(np.diff(self.starts)[ids].sum()), np.uint8)
        ends = np.zeros_like(offsets)
        _spell.sized(len(written))(ids, offsets, self.letters, self.starts, written, ends)
        text = written.tobytes()
        return [
            orjson.Fragment(b'"%b"' % text[start : max(start, end - 1)])
            for start, end in pairwise(ends.tolist())
        ]


class RootWriter:
    """Analyses each distinct word once, and remembers a bounded number. For one thread."""

    def __init__(self, metadata: Metadata) -> None:
        assert metadata.analyzer
        self._analyzer = metadata.analyzer
        self._names = root_field_names(metadata)
        self._forget()

    def roots(self, articles: Sequence[Article]) -> list[dict[str, orjson.Fragment]]:
        if self._table.size > _MAX_REMEMBERED_WORDS:
            self._forget()
        known = self._table.size
        zones = [zone for article in articles for zone in (article.title, article.text)]
        _, ids, offsets = scan(self._analyzer.language, zones, self._table)
        words = self._table.words(known)
        names = [strategy.name for strategy in self._analyzer.strategies]
        # Training needs every word, whatever the stop lists say.
        terms = dict(zip(names, self._analyzer.word_terms(words), strict=True)) | {SURFACE: words}
        columns = []
        for name, spellings in self._spellings.items():
            spellings.extend(terms[name])
            columns.append(spellings.strings(ids, offsets[::2].copy()))
        return [dict(zip(self._names, row, strict=True)) for row in zip(*columns, strict=True)]

    def _forget(self) -> None:
        self._table = WordTable()
        self._spellings = {name: _Spellings() for name in self._names}


@BorrowingKernel
def _spell(
    ids: Ids, offsets: Offsets, letters: Bytes, starts: Offsets, written: Bytes, ends: Offsets
) -> None:
    length = 0
    for row in range(len(offsets) - 1):
        for token in range(offsets[row], offsets[row + 1]):
            for at in range(starts[ids[token]], starts[ids[token] + 1]):
                written[length] = letters[at]
                length += 1
        ends[row + 1] = length
