"""From word counts and labels to a calibrated, compiled model."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from rootdex.analysis.counts import WordCounts
from rootdex.analysis.errors import RootdexError
from rootdex.classifier.categories import TooFewCategories, as_names, parents_of
from rootdex.classifier.category_list import category_list
from rootdex.classifier.features.selection import NoTerms
from rootdex.classifier.features.terms import count_terms
from rootdex.classifier.model.calibration import Calibration, cautious_calibration
from rootdex.classifier.model.model import Model
from rootdex.classifier.model.predictions import Predictions
from rootdex.classifier.settings import Settings
from rootdex.classifier.training.compile import compile_scorer
from rootdex.classifier.training.corpus import Corpus
from rootdex.classifier.training.holdout import FOLDS, Fold, Learner, holdout_folds
from rootdex.classifier.training.reporting import record_of, report_of

Labels = Sequence[Sequence[str]]

ENOUGH_LABELS = 3000
"""Beyond this, unlabelled articles add nothing."""
_FEWEST_UNLABELLED = 50
# Guesses usually help, so a small holdout has to show more harm than chance would.
_EXCUSED_MISTAKES = 3
_CALIBRATION_SAMPLE = 1000


def train(counts: WordCounts, labels: Labels, settings: Settings, tags: Labels = ()) -> Model:
    """Learn from the rows that have a label, and from the others where that helps.

    With `tags` for each row it learns those too, and needs no category. Rows in another language
    play no part. The same articles in any order give the same bytes.
    """
    tagger = None
    if any(tags):
        from rootdex.classifier.tags.training import train_tagger

        tagger = train_tagger(counts, tags, settings)
    try:
        return _categories_model(counts, labels, settings).with_tagger(tagger)
    except TooFewCategories:
        if tagger is None or settings.categories:
            raise
        return Model.of_tags_alone(settings, tagger)


def out_of_fold(
    counts: WordCounts, labels: Labels, settings: Settings, folds: int = FOLDS
) -> Predictions:
    """For each row, the answer of a model that never saw its story. Unlabelled rows get none."""
    if folds < 2:
        raise RootdexError(f"That is {folds} folds. Give at least 2.")
    corpus = Corpus.of(counts, labels)
    learner = Learner.supervised(corpus, count_terms(counts, corpus, settings), settings)
    held = learner.hold_out(holdout_folds(counts, corpus, folds))
    matrix = np.zeros((len(counts), len(corpus.categories)))
    matrix[corpus.rows[held.articles]] = held.shares(held.calibration(corpus) or Calibration())
    return Predictions(corpus.categories, matrix, counts.other_languages)


def model_from(learner: Learner, folds: Sequence[Fold]) -> Model:
    corpus, terms, settings = learner.corpus, learner.terms, learner.settings
    fitted, held = learner.fit_and_hold_out(folds)
    calibration = held.calibration(corpus)
    if calibration is None:
        some = terms.rows.part(0, min(terms.rows.size, _CALIBRATION_SAMPLE))
        calibration = cautious_calibration(fitted.scores(some)[0])
    scorer = compile_scorer(terms.vocabulary, fitted, calibration, settings)
    shares = held.shares(calibration)
    predictions = Predictions(corpus.categories, shares, [None] * len(shares))
    report = report_of(corpus, terms, fitted, held.articles, predictions)
    record = record_of(corpus, held.articles, predictions, report)
    return Model(settings, corpus.categories, report, scorer, record)


def _categories_model(counts: WordCounts, labels: Labels, settings: Settings) -> Model:
    listed = category_list(settings.categories)
    if listed:
        labels = [tuple(filter(None, map(listed.spelled, as_names(each)))) for each in labels]
    if not _may_use_unlabelled(labels, settings):
        return _from_labels(counts, labels, settings)
    plain, models = None, []
    try:
        models.append(plain := _from_labels(counts, labels, settings))
    except TooFewCategories:
        if not listed:
            raise
    with suppress(*([NoTerms, TooFewCategories] if plain else [])):
        models.append(_from_all(counts, labels, settings))
    if (
        plain
        and plain.categories == models[-1].categories
        and _is_clearly_better(plain, models[-1])
    ):
        return plain
    return models[-1]


def _may_use_unlabelled(labels: Labels, settings: Settings) -> bool:
    labelled, limit = sum(map(bool, labels)), settings.max_unlabelled
    if limit == 0 or labelled == len(labels) or labelled > ENOUGH_LABELS:
        return False
    listed = category_list(settings.categories)
    named = {name for each in labels for name in as_names(each)}
    if listed.hints.keys() - named - {parent for name in named for parent in parents_of(name)}:
        return True  # only its hints can teach that category
    is_wanted = limit is not None or settings.classifier == "auto"
    return is_wanted and len(labels) - labelled >= max(_FEWEST_UNLABELLED, labelled / 2)


def _from_labels(counts: WordCounts, labels: Labels, settings: Settings) -> Model:
    corpus = Corpus.of(counts, labels)
    folds, terms = holdout_folds(counts, corpus), count_terms(counts, corpus, settings)
    return model_from(Learner.supervised(corpus, terms, settings), folds)


def _from_all(counts: WordCounts, labels: Labels, settings: Settings) -> Model:
    from rootdex.classifier.training.hints import hint_strengths
    from rootdex.classifier.training.self_training import (
        MAX_UNLABELLED,
        SelfTraining,
        unlabelled_pool,
    )
    from rootdex.classifier.training.topic_space import reproducibly

    listed = category_list(settings.categories)
    named = {name for each in labels for name in as_names(each)}
    unlabelled = np.array([not each for each in labels])
    limit = settings.max_unlabelled or MAX_UNLABELLED
    pool, stories = unlabelled_pool(counts, unlabelled, max(len(named), len(listed.hints)), limit)
    strengths = hint_strengths(counts.take(pool), listed, settings) if listed else {}
    # Without labels or hints of its own, a parent is only the sum of its children.
    for parent in {parent for name in strengths for parent in parents_of(name)} - named:
        if not listed.hints.get(parent):
            strengths.pop(parent, None)
    if len(named | set(strengths)) < 2:
        raise TooFewCategories(
            "Too few articles have the categories' names or hint words. Add hints, as in "
            "`spor: maç gol`, or give some articles a category."
        )
    corpus = Corpus.of(counts, labels, list(strengths))
    hints = np.zeros((len(corpus) + len(pool), len(corpus.categories)))
    for name in strengths.keys() & corpus.categories:
        hints[len(corpus) :, corpus.categories.index(name)] = strengths[name]
    with reproducibly():
        taught = SelfTraining(counts, corpus.with_unlabelled(pool, stories), hints, settings)
        learner = Learner(corpus, taught.terms, settings, taught.fit, hints.sum(axis=0) > 0)
        return model_from(learner, holdout_folds(counts, corpus))


def _is_clearly_better(one: Model, other: Model) -> bool:
    first, second = (np.trace(each.report["holdout"]["confusion"]) for each in (one, other))
    return bool(first > second + _EXCUSED_MISTAKES)
