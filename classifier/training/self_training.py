"""Fits on the labels, and on guesses for the unlabelled articles. No guess outlives the fit."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from rootdex.analysis.counts import WordCounts
from rootdex.classifier.features.arrays import Doubles, Hashes, Mask, Numbers
from rootdex.classifier.features.selection import NoTerms
from rootdex.classifier.features.terms import count_terms
from rootdex.classifier.settings import Settings
from rootdex.classifier.training.corpus import Corpus
from rootdex.classifier.training.fitting import Fitted, fit
from rootdex.classifier.training.guessing import Evidence, Guesser
from rootdex.classifier.training.story_hashes import article_hashes
from rootdex.classifier.training.topic_space import TopicSpace

MAX_UNLABELLED = 15_000
SUREST = 0.9
"""Of each category's guesses. A model that learned the doubtful ones would be sure of them."""
LABEL_COPIES = 3
# The work grows with the words of the articles, and with that times the categories.
_MAX_ENTRIES, _MAX_CELLS = 3_000_000, 60_000_000


def unlabelled_pool(
    counts: WordCounts, unlabelled: Mask, categories: int, limit: int
) -> tuple[Numbers, Hashes]:
    """Rows and their stories: one of each story that has no label, the lowest hashes first."""
    stories, titles = article_hashes(counts)
    sizes = np.diff(counts.text.indptr) + np.diff(counts.title.indptr)
    usable = unlabelled & (sizes > 0) & ~np.isin(stories, stories[~unlabelled])
    usable &= np.array([not code for code in counts.other_languages], np.bool_)
    rows = np.flatnonzero(usable)
    rows = rows[np.lexsort((titles[rows], stories[rows]))]
    rows = rows[np.unique(stories[rows], return_index=True)[1]][:limit]
    rows = rows[np.cumsum(sizes[rows]) <= min(_MAX_ENTRIES, _MAX_CELLS // categories)]
    return rows, stories[rows]


class SelfTraining:
    """`corpus` has the labelled articles first. `hints` is its articles by its categories."""

    def __init__(
        self, counts: WordCounts, corpus: Corpus, hints: Doubles, settings: Settings
    ) -> None:
        self._corpus, self._hints, self._settings = corpus, hints, settings
        self._labelled = int(corpus.targets.any(axis=1).sum())
        self.terms = count_terms(counts, corpus, settings)
        self._guesser = Guesser(TopicSpace.of(self.terms))

    def fit(self, articles: Numbers | None) -> Fitted:
        """With the labels of these articles, or of all."""
        corpus = self._corpus
        known = np.arange(self._labelled) if articles is None else articles
        targets = np.zeros_like(corpus.targets)
        targets[known] = corpus.targets[known]
        # A model is surer of the unlabelled articles that it has read than of new ones, and must
        # judge both. So half of the held-out ones take part, without their labels.
        guessed = corpus.stories % np.uint64(2) == 0
        guessed[self._labelled :], guessed[known] = True, False
        evidence = Evidence(targets, guessed, self._scores(targets, known), self._hints)
        guesses = self._guesser.guess(evidence) * guessed[:, None]
        sure, categories = _surest(guesses, np.flatnonzero(guessed))
        targets[sure, categories] = True
        # A category that wins no article gets its likeliest, since a fit needs an example of each.
        lost = np.flatnonzero(self._hints.any(axis=0) & ~targets.any(axis=0))
        targets[likeliest := guesses[:, lost].argmax(axis=0), lost] = True
        sure = np.union1d(sure, likeliest)
        rows = np.sort(np.concatenate([sure, np.repeat(known, LABEL_COPIES)]))
        return fit(self.terms, targets, self._settings, rows)

    def _scores(self, targets: Mask, known: Numbers) -> Doubles:
        if targets.any(axis=0).sum() > 1:
            with suppress(NoTerms):
                plain = Settings(self._settings.language)
                fitted = fit(replace(self.terms, min_df=1), targets, plain, known)
                return fitted.scores(self.terms.rows)[0]
        return np.zeros(targets.shape)


def _surest(guesses: Doubles, rows: Numbers) -> tuple[Numbers, Numbers]:
    winners = guesses[rows].argmax(axis=1)
    order = np.lexsort((-guesses[rows, winners], winners))
    rows, winners = rows[order], winners[order]
    places = np.arange(len(rows)) - np.searchsorted(winners, winners)
    sure = places < SUREST * np.bincount(winners)[winners]
    return rows[sure], winners[sure]
