"""From word counts and labels to a calibrated, compiled model."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rootdex.analysis.counts import WordCounts
from rootdex.analysis.errors import RootdexError
from rootdex.classifier import metrics
from rootdex.classifier.features.arrays import Doubles, Mask, Numbers, in_threads
from rootdex.classifier.features.selection import NoTerms
from rootdex.classifier.features.terms import TermCounts, count_terms
from rootdex.classifier.model.calibration import Calibration, calibrate, cautious_calibration
from rootdex.classifier.model.model import Model, ModelReport
from rootdex.classifier.model.predictions import Predictions
from rootdex.classifier.model.record import MAX_STORIES, NOT_HELD_OUT, TrainingRecord
from rootdex.classifier.settings import Settings
from rootdex.classifier.training.compile import compile_scorer
from rootdex.classifier.training.corpus import Corpus
from rootdex.classifier.training.fitting import fit
from rootdex.classifier.training.near_duplicates import story_numbers
from rootdex.classifier.training.story_hashes import story_folds

_FOLDS = 5
# A small archive is held out fold by fold until so many articles have been scored.
_ENOUGH_HELD_OUT = 1000
# Beyond this many entries, fits run one at a time, since each holds a copy of the values.
_LARGE_MATRIX = 20_000_000


class _HeldOut(NamedTuple):
    articles: Numbers
    scores: Doubles
    known: Mask

    def calibration(self, corpus: Corpus) -> Calibration | None:
        return calibrate(self.scores[self.known], corpus.targets[self.articles[self.known]])

    def shares(self, calibration: Calibration) -> Doubles:
        return calibration.shares(self.scores) * self.known[:, None]


class _Fold(NamedTuple):
    articles: Numbers
    counts: WordCounts


def train(counts: WordCounts, labels: Sequence[Sequence[str]], settings: Settings) -> Model:
    """Learn from the rows that have a label and are not in another language.

    The same articles in any order give the same bytes.
    """
    corpus = Corpus.of(counts, labels)
    folds = holdout_folds(counts, corpus)
    terms = count_terms(counts, corpus, settings)
    del counts  # the largest thing in memory, if the caller has let go of it too
    return train_on_terms(corpus, terms, folds, settings)


def holdout_folds(counts: WordCounts, corpus: Corpus) -> list[_Fold]:
    numbers = _fold_numbers(counts, corpus, _FOLDS)
    needed = 1 + int(np.searchsorted(np.cumsum(np.bincount(numbers)), _ENOUGH_HELD_OUT))
    return [_fold(counts, corpus, numbers == fold) for fold in range(min(needed, _FOLDS))]


def train_on_terms(
    corpus: Corpus, terms: TermCounts, folds: Sequence[_Fold], settings: Settings
) -> Model:
    jobs = [partial(_hold_out, corpus, terms, settings, fold) for fold in folds]
    fitted, *parts = _run(terms, [partial(fit, terms, corpus.targets, settings), *jobs])
    held = _joined(parts)
    calibration = held.calibration(corpus)
    if calibration is None:
        some = terms.rows.part(0, min(len(corpus), _ENOUGH_HELD_OUT))
        calibration = cautious_calibration(fitted.scores(some)[0])
    scorer = compile_scorer(terms.vocabulary, fitted, calibration, settings)
    predictions = Predictions(
        corpus.categories, held.shares(calibration), [None] * len(held.articles)
    )
    report = _report(corpus, held.articles, predictions)
    record = _record(corpus, held.articles, predictions, report)
    return Model(settings, corpus.categories, report, scorer, record)


def out_of_fold(
    counts: WordCounts, labels: Sequence[Sequence[str]], settings: Settings, folds: int = _FOLDS
) -> Predictions:
    """For each row, the answer of a model that never saw its story. Unlabelled rows get none."""
    if folds < 2:
        raise RootdexError(f"That is {folds} folds. Give at least 2.")
    corpus = Corpus.of(counts, labels)
    terms = count_terms(counts, corpus, settings)
    numbers = _fold_numbers(counts, corpus, folds)
    parts = (_fold(counts, corpus, numbers == fold) for fold in range(folds))
    held = _joined(_run(terms, [partial(_hold_out, corpus, terms, settings, p) for p in parts]))
    matrix = np.zeros((len(counts), len(corpus.categories)))
    matrix[corpus.rows[held.articles]] = held.shares(held.calibration(corpus) or Calibration())
    return Predictions(corpus.categories, matrix, counts.other_languages)


def _fold_numbers(counts: WordCounts, corpus: Corpus, folds: int) -> Numbers:
    """Near-copies follow the one with the lowest hash."""
    _, firsts, groups = np.unique(
        story_numbers(counts, corpus), return_index=True, return_inverse=True
    )
    return story_folds(corpus.stories[firsts], folds)[groups]


def _fold(counts: WordCounts, corpus: Corpus, held: Mask) -> _Fold:
    return _Fold(np.flatnonzero(held), counts.take(corpus.rows[held]))


def _run(terms: TermCounts, jobs: Sequence[Callable[[], Any]]) -> list[Any]:
    if len(terms.rows.columns) > _LARGE_MATRIX:
        return [job() for job in jobs]
    return in_threads(lambda job: job(), jobs)


def _hold_out(corpus: Corpus, terms: TermCounts, settings: Settings, fold: _Fold) -> _HeldOut:
    """Score some articles with a model of the rest, or none where the rest teach nothing."""
    articles, rest = fold.articles, np.delete(np.arange(len(corpus)), fold.articles)
    if len(articles) and corpus.targets[rest].any(axis=0).sum() > 1:
        with suppress(NoTerms):
            fitted = fit(terms, corpus.targets, settings, rest)
            # Compiled, it has to read the words that only the fold has by their stems.
            vocabulary = terms.vocabulary.without(fold.counts.frequencies())
            scorer = compile_scorer(vocabulary, fitted, Calibration(), settings)
            return _HeldOut(articles, *scorer.scores(fold.counts))
    return _HeldOut(articles[:0], np.empty((0, len(corpus.categories))), np.empty(0, np.bool_))


def _joined(parts: Sequence[_HeldOut]) -> _HeldOut:
    return _HeldOut(*map(np.concatenate, zip(*parts, strict=True)))


def _report(corpus: Corpus, held_out: Numbers, predictions: Predictions) -> ModelReport:
    targets, winners = corpus.targets[held_out], predictions.winners
    error = metrics.calibration_error(
        predictions.matrix.max(axis=1), metrics.are_right(targets, winners)
    )
    sizes = corpus.targets.sum(axis=0).tolist()
    return {
        "articles": len(corpus),
        "category_sizes": dict(zip(corpus.categories, sizes, strict=True)),
        "categories_left_out": corpus.left_out,
        "holdout": {
            **metrics.score(corpus.categories, targets, winners),
            "calibration_error": round(error, 4),
        },
    }


def _record(
    corpus: Corpus, held_out: Numbers, predictions: Predictions, report: ModelReport
) -> TrainingRecord:
    answers = np.full(len(corpus), NOT_HELD_OUT)
    answers[held_out] = predictions.winners
    kept = np.unique(corpus.stories, return_index=True)[1][:MAX_STORIES]
    packed = np.packbits(corpus.targets[kept], axis=1)
    _, firsts, labels = np.unique(
        packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True
    )
    label_sets = [np.flatnonzero(row).tolist() for row in corpus.targets[kept[firsts]]]
    beats_guess = metrics.beats_guess(report["holdout"])
    return TrainingRecord(
        corpus.categories, label_sets, beats_guess, corpus.stories[kept], labels, answers[kept]
    )
