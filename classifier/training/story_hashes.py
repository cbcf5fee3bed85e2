"""Stable hashes of articles, made from their words alone."""

import numpy as np

from rootdex.analysis.counts import CountMatrix, WordCounts
from rootdex.analysis.runtime.jit import BorrowingKernel
from rootdex.analysis.text.word_table import SPACE, Units, to_units
from rootdex.classifier.features.arrays import Hashes, Numbers

_LOW_BITS = 0xFFFFFFFF


def article_hashes(counts: WordCounts) -> tuple[Hashes, Hashes]:
    """The hash of each story, and that of its title.

    A story's is equal for articles with the same text, whatever their titles, punctuation or case.
    An article with no text is known by its title.
    """
    words = np.empty(len(counts.words), np.int64)
    units = to_units(" ".join(counts.words) + " ")
    _hash_words.sized(len(units))(units, words)
    words = _scrambled(words.view(np.uint64)).view(np.int64)
    text, title = _row_hashes(counts.text, words), _row_hashes(counts.title, words)
    return np.where(np.diff(counts.text.indptr) > 0, text, title), title


def story_folds(stories: Hashes, folds: int) -> Numbers:
    """The fold of each story. It never changes as the archive grows."""
    return ((stories >> 32) * np.uint64(folds) >> 32).astype(np.int64)


def _row_hashes(matrix: CountMatrix, words: Numbers) -> Hashes:
    """Sums, so that the order of a row does not matter, and in halves, so that none overflows."""
    high, low = (
        np.asarray(matrix @ (half & _LOW_BITS), np.uint64) for half in (words >> 32, words)
    )
    return _scrambled(np.add(_scrambled(high), low))


def _scrambled(values: Hashes) -> Hashes:
    """The last step of SplitMix64."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        values = (values ^ (values >> np.uint64(shift))) * np.uint64(factor)
    return values


@BorrowingKernel
def _hash_words(units: Units, hashes: Numbers) -> None:
    at = 0
    for word in range(len(hashes)):
        code = 1
        while units[at] != SPACE:
            code = (code * 1021 + int(units[at])) & 0xFFFFFFFFFFFFF
            at += 1
        hashes[word] = code
        at += 1
