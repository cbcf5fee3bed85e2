"""Finds the articles that tell the same story, word for word or nearly."""

import numpy as np
from scipy.sparse import csr_array

from rootdex.analysis.counts import CountMatrix, WordCounts
from rootdex.classifier.features.arrays import Doubles, Mask, Numbers, offsets_of
from rootdex.classifier.training.corpus import Corpus

LEAST_SHARED = 0.6
"""Near-copies share this much of their mean length, with rare words counting for more."""

# Comparing every pair would take quadratic time. A copy has its original's rarest words, so an
# article is compared only with a few of the others that have two of them.
_RARE_WORDS, _NEIGHBOURS = 10, 6
_ROWS_AT_ONCE, _ENTRIES_AT_ONCE = 2000, 2_000_000
_LEAST_FORMULAIC = 6


def story_numbers(counts: WordCounts, corpus: Corpus) -> Numbers:
    """For each article of the corpus, a number from 0 that it shares with its copies."""
    _, firsts, exact = np.unique(corpus.stories, return_index=True, return_inverse=True)
    bodies = _bodies(counts.take(corpus.rows[firsts]))
    df = np.bincount(bodies.indices, minlength=bodies.shape[1])
    one, other = _candidates(bodies, df)
    # A footer that every article carries weighs next to nothing.
    close = _shared(bodies, np.log((len(firsts) + 1) / np.maximum(df, 1)), one, other)
    groups = _linked(len(firsts), one[close >= LEAST_SHARED], other[close >= LEAST_SHARED])
    formulaic = _are_formulaic(groups, corpus.targets[firsts])
    groups[formulaic] = len(groups) + np.flatnonzero(formulaic)
    numbers: Numbers = np.unique(groups, return_inverse=True)[1][exact]
    return numbers


def _bodies(counts: WordCounts) -> CountMatrix:
    """Each article's text, or its title if it has no text."""
    bare = np.diff(counts.text.indptr) == 0
    if not bare.any():
        return counts.text
    return csr_array(counts.text + counts.title.multiply(bare[:, None]))


def _rarest_words(bodies: CountMatrix, df: Numbers) -> tuple[Numbers, Numbers]:
    """Each row's rarest words that another article has too, and the row of each."""
    repeated = df[bodies.indices] > 1
    words, offsets = bodies.indices[repeated], offsets_of(repeated)[bodies.indptr]
    rows = np.repeat(np.arange(bodies.shape[0]), np.diff(offsets))
    rarity = rows << 32 | df[words]
    # Words as rare as the last one taken are taken too, so that their order plays no part.
    last = np.minimum(offsets[:-1] + _RARE_WORDS, offsets[1:]) - 1
    rare = rarity <= np.sort(rarity)[last[rows]]
    return words[rare].astype(np.int64), rows[rare]


def _candidates(bodies: CountMatrix, df: Numbers) -> tuple[Numbers, Numbers]:
    size, keys = bodies.shape[0], []
    for start in range(0, size, _ROWS_AT_ONCE):
        words, rows = _rarest_words(bodies[start : start + _ROWS_AT_ONCE], df)
        keys.append(words * size + rows + start)
    words, rows = np.divmod(np.sort(np.concatenate(keys)), size)
    pairs = [
        (rows[:-gap] * size + rows[gap:])[words[:-gap] == words[gap:]]
        for gap in range(1, _NEIGHBOURS + 1)
    ]
    distinct, meetings = np.unique(np.concatenate(pairs), return_counts=True)
    return np.divmod(distinct[meetings > 1], size)


def _shared(bodies: CountMatrix, weights: Doubles, one: Numbers, other: Numbers) -> Doubles:
    sizes, lengths = np.asarray(bodies @ weights), np.diff(bodies.indptr)
    work = np.cumsum(lengths[one] + lengths[other], dtype=np.int64)
    ends = np.flatnonzero(np.diff(work // _ENTRIES_AT_ONCE)) + 1
    common: list[Doubles] = [
        np.asarray(bodies[some].minimum(bodies[others]) @ weights)
        for some, others in zip(np.split(one, ends), np.split(other, ends), strict=True)
    ]
    # Rounded, since the sums follow the order of the words, which must not decide a tie.
    shares: Doubles = np.round(2 * np.hstack(common) / (sizes[one] + sizes[other]), 9)
    return shares


def _linked(size: int, one: Numbers, other: Numbers) -> Numbers:
    """The lowest row that each is linked to. scipy's graph module takes far longer to import."""
    groups = np.arange(size)
    while (groups[one] != groups[other]).any():
        low, high = np.sort([groups[one], groups[other]], axis=0)
        np.minimum.at(groups, high, low)
        while (groups[groups] != groups).any():
            groups = groups[groups]
    return groups


def _are_formulaic(groups: Numbers, targets: Mask) -> Mask:
    """Many similar texts that make up most of a category, such as weather reports, are a genre.

    Kept on one side as a single story, they would leave the category nothing to learn from.
    """
    categories = targets.argmax(axis=1)
    cells = groups * targets.shape[1] + categories
    _, places, sizes = np.unique(cells, return_inverse=True, return_counts=True)
    alike = sizes[places]
    most = (alike >= _LEAST_FORMULAIC) & (2 * alike > np.bincount(categories)[categories])
    return np.isin(groups, groups[most])
