"""Scores labelled articles with models that never saw their stories."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rootdex.analysis.counts import WordCounts
from rootdex.classifier.features.arrays import Doubles, Mask, Numbers, in_threads
from rootdex.classifier.features.selection import NoTerms
from rootdex.classifier.features.terms import TermCounts
from rootdex.classifier.model.calibration import Calibration, calibrate
from rootdex.classifier.settings import Settings
from rootdex.classifier.training.compile import compile_scorer
from rootdex.classifier.training.corpus import Corpus
from rootdex.classifier.training.fitting import Fitted, fit
from rootdex.classifier.training.near_duplicates import story_numbers
from rootdex.classifier.training.story_hashes import story_folds

FOLDS = 5
# A small archive is held out fold by fold until so many articles have been scored.
_ENOUGH_HELD_OUT = 1000
# Beyond this many entries, fits run one at a time, since each holds a copy of the values.
_LARGE_MATRIX = 20_000_000


class Fold(NamedTuple):
    articles: Numbers
    counts: WordCounts


class HeldOut(NamedTuple):
    articles: Numbers
    scores: Doubles
    known: Mask

    def calibration(self, corpus: Corpus) -> Calibration | None:
        return calibrate(self.scores[self.known], corpus.targets[self.articles[self.known]])

    def shares(self, calibration: Calibration) -> Doubles:
        return calibration.shares(self.scores) * self.known[:, None]


def holdout_folds(counts: WordCounts, corpus: Corpus, folds: int | None = None) -> list[Fold]:
    """So many folds, or as many of the usual ones as a report needs."""
    if not len(corpus):
        return []
    # Near-copies follow the one with the lowest hash.
    _, firsts, groups = np.unique(
        story_numbers(counts, corpus), return_index=True, return_inverse=True
    )
    numbers = story_folds(corpus.stories[firsts], folds or FOLDS)[groups]
    needed = 1 + int(np.searchsorted(np.cumsum(np.bincount(numbers)), _ENOUGH_HELD_OUT))
    held = (np.flatnonzero(numbers == fold) for fold in range(folds or min(needed, FOLDS)))
    return [Fold(articles, counts.take(corpus.rows[articles])) for articles in held]


@dataclass(frozen=True)
class Learner:
    corpus: Corpus
    """The labelled articles."""
    terms: TermCounts
    settings: Settings
    fit: Callable[[Numbers | None], Fitted]
    """From the labels of these articles, or of all."""
    hinted: Mask | bool = False
    """The categories that it can learn without a label."""

    @classmethod
    def supervised(cls, corpus: Corpus, terms: TermCounts, settings: Settings) -> "Learner":
        return cls(corpus, terms, settings, partial(fit, terms, corpus.targets, settings))

    def hold_out(self, folds: Sequence[Fold]) -> HeldOut:
        return self._joined(self._run([partial(self._score, fold) for fold in folds]))

    def fit_and_hold_out(self, folds: Sequence[Fold]) -> tuple[Fitted, HeldOut]:
        jobs = [partial(self._score, fold) for fold in folds]
        fitted, *parts = self._run([partial(self.fit, None), *jobs])
        return fitted, self._joined(parts)

    def _run(self, jobs: Sequence[Callable[[], Any]]) -> list[Any]:
        if len(self.terms.rows.columns) > _LARGE_MATRIX:
            return [job() for job in jobs]
        return in_threads(lambda job: job(), jobs)

    def _score(self, fold: Fold) -> HeldOut | None:
        """None where the rest teach nothing."""
        rest = np.delete(np.arange(len(self.corpus)), fold.articles)
        if len(fold.articles) and (self.corpus.targets[rest].any(axis=0) | self.hinted).sum() > 1:
            with suppress(NoTerms):
                fitted = self.fit(rest)
                # Compiled, it has to read the words that only the fold has by their stems.
                vocabulary = self.terms.vocabulary.without(fold.counts.frequencies())
                scorer = compile_scorer(vocabulary, fitted, Calibration(), self.settings)
                return HeldOut(fold.articles, *scorer.scores(fold.counts))
        return None

    def _joined(self, parts: Sequence[HeldOut | None]) -> HeldOut:
        width = len(self.corpus.categories)
        nothing = HeldOut(np.empty(0, np.int64), np.empty((0, width)), np.empty(0, np.bool_))
        return HeldOut(*map(np.concatenate, zip(nothing, *filter(None, parts), strict=True)))
