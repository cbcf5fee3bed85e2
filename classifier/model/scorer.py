"""The tables of a compiled model, and the one way that they score an article."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from numpy.typing import NDArray

from rootdex.analysis.detection.rule import other_languages_in
from rootdex.analysis.language import get_language
from rootdex.analysis.runtime.jit import BorrowingKernel
from rootdex.analysis.text.scanner import Scanned, scan
from rootdex.analysis.text.word_table import Ids
from rootdex.analysis.text.zones import Zone, title_and_text
from rootdex.classifier.features.arrays import (
    Columns,
    Doubles,
    Floats,
    Mask,
    Numbers,
    TermRows,
    in_threads,
)
from rootdex.classifier.features.term_counts import count_row_terms
from rootdex.classifier.features.weighting import Weighting
from rootdex.classifier.model.calibration import Calibration
from rootdex.classifier.model.word_lookup import WordLookup

if TYPE_CHECKING:
    from rootdex.analysis.counts import WordCounts

R = TypeVar("R")

# Weights are rounded so that an ingest script holds the very same numbers as printable text:
# one character for a level, and three for a float without its lowest bits.
MAX_LEVEL = 45
DROPPED_BITS = 13

# A larger piece repeats more of its words, and a smaller one is easier to share between threads.
_SMALLEST_PIECE, _LARGEST_PIECE = 200_000, 2_500_000
_ROWS_AT_ONCE = 1000


@dataclass(frozen=True)
class Scorer:
    language: str
    lookup: WordLookup
    title_columns: Ids
    """For each term, the column that counts it in titles alone, or -1."""
    weighting: Weighting
    levels: NDArray[np.int8]
    """Columns by categories. A weight is its level times its column's step."""
    steps: Floats
    bias: Floats
    exponent: float
    """Of the calibration, whose sharpness is already in `steps` and `bias`."""
    terms: str
    """The terms with spaces between them, for explanations."""

    def of_texts(
        self, texts: Sequence[str], titles: Sequence[str]
    ) -> tuple[Doubles, list[str | None]]:
        """Probabilities, articles by categories, and each article's other language."""

        def answer(part: slice) -> tuple[Doubles, list[str | None]]:
            rows, scanned, _ = self.count(texts[part], titles[part])
            return self._shares(rows), other_languages_in(self.language, scanned)

        sizes = np.fromiter(map(len, texts), np.int64, len(texts)) + 200 + 4 * len(self.bias)
        sizes += np.fromiter(map(len, titles), np.int64, len(titles))
        characters = min(max(sizes.sum() // 4 + 1, _SMALLEST_PIECE), _LARGEST_PIECE)
        ends = np.flatnonzero(np.diff(np.cumsum(sizes) // characters)) + 1
        pieces = map(slice, [0, *ends], [*ends, len(texts)])
        shares, languages = zip(*in_threads(answer, pieces), strict=True)
        return np.vstack(shares), list(chain(*languages))

    def of_counts(self, counts: "WordCounts") -> Doubles:
        return np.vstack(self._in_pieces(counts, self._shares))

    def scores(self, counts: "WordCounts") -> tuple[Doubles, Mask]:
        """Before the softmax, and whether each article has a known term."""
        scores, known = zip(*self._in_pieces(counts, self._scores), strict=True)
        return np.vstack(scores), np.concatenate(known)

    def count(self, texts: Sequence[str], titles: Sequence[str]) -> tuple[TermRows, Scanned, Ids]:
        """The articles' term counts, their words, and each word's columns."""
        scanned = scan(get_language(self.language), [*titles, *texts])
        units, starts, _ = scanned.table.arrays
        word_columns = self.lookup.look_up_units(units, starts[: scanned.table.size + 1])
        rows = self._count_terms(*title_and_text(scanned), np.arange(len(texts)), word_columns)
        return rows, scanned, word_columns

    def _count_terms(self, title: Zone, text: Zone, rows: Numbers, word_columns: Ids) -> TermRows:
        return count_row_terms(title, text, rows, word_columns, self.title_columns, len(self.steps))

    def _in_pieces(self, counts: "WordCounts", work: Callable[[TermRows], R]) -> list[R]:
        zones = Zone.of(counts.title), Zone.of(counts.text)
        word_columns = self.lookup.look_up(counts.words)
        pieces = np.array_split(np.arange(len(counts)), 1 + len(counts) // _ROWS_AT_ONCE)
        return in_threads(lambda rows: work(self._count_terms(*zones, rows, word_columns)), pieces)

    def _scores(self, rows: TermRows) -> tuple[Doubles, Mask]:
        rows, values = self.weighting.weigh(rows)
        scores = np.tile(self.bias.astype(np.float64), (rows.size, 1))
        run = _add_scores.sized(len(values) * len(self.bias))
        run(rows.offsets, rows.columns, values, self.steps, self.levels, scores)
        return scores, np.diff(rows.offsets) > 0

    def _shares(self, rows: TermRows) -> Doubles:
        scores, known = self._scores(rows)
        shares = Calibration(1.0, self.exponent).shares(scores)
        shares[~known] = 0
        return shares


@BorrowingKernel
def _add_scores(
    offsets: Numbers,
    columns: Columns,
    values: Floats,
    steps: Floats,
    levels: NDArray[np.int8],
    scores: Doubles,
) -> None:
    for row in range(len(scores)):
        for at in range(offsets[row], offsets[row + 1]):
            column = columns[at]
            value = np.float64(values[at]) * steps[column]
            for category in range(levels.shape[1]):
                scores[row, category] += value * levels[column, category]
