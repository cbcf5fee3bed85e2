"""Articles' words in the one layout that kernels read, from a scan or from a count matrix."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rootdex.analysis.text.word_table import Ids, Offsets

if TYPE_CHECKING:
    from rootdex.analysis.counts import CountMatrix
    from rootdex.analysis.text.scanner import Scanned


class Zone(NamedTuple):
    """The titles or the texts of some articles. A row may name a word more than once."""

    offsets: Offsets
    words: Ids
    counts: Ids

    @classmethod
    def of(cls, matrix: "CountMatrix") -> "Zone":
        words, counts = (
            part.astype(np.int32, copy=False) for part in (matrix.indices, matrix.data)
        )
        return cls(matrix.indptr.astype(np.int64), words, counts)

    def lengths(self, rows: Offsets) -> Offsets:
        return self.offsets[rows + 1] - self.offsets[rows]


def title_and_text(scanned: "Scanned") -> tuple[Zone, Zone]:
    """Of a scan of some articles' titles, and then of their texts."""
    _, words, offsets = scanned
    articles, once = len(offsets) // 2, np.ones_like(words)
    return Zone(offsets[: articles + 1], words, once), Zone(offsets[articles:], words, once)
