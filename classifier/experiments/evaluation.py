"""Trains models as `train` does from labels alone, and scores them as `classify` would."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from time import perf_counter

import numpy as np

from rootdex.classifier.algorithms import ALGORITHMS
from rootdex.classifier.categories import CategoryKeys, category_key
from rootdex.classifier.experiments.results import Advance, Result, Trial
from rootdex.classifier.experiments.splits import Split, Study
from rootdex.classifier.features.selection import NoTerms
from rootdex.classifier.features.terms import count_terms, title_weight
from rootdex.classifier.settings import Settings
from rootdex.classifier.training.corpus import Corpus
from rootdex.classifier.training.holdout import Learner, holdout_folds
from rootdex.classifier.training.training import model_from


def evaluate(
    study: Study, grid: Sequence[Settings], advance: Advance = lambda done: None
) -> list[Result]:
    """One result for each of the settings. Some may leave no term, but not all."""
    trials: dict[Settings, list[Trial]] = {settings: [] for settings in grid}
    for split in study.splits:
        for settings, trial in _try_all(study, split, list(trials)):
            trials[settings].append(trial)
            advance(1)
    return gathered(study, trials)


def gathered(study: Study, trials: dict[Settings, list[Trial]]) -> list[Result]:
    if not any(trial.dimensions for some in trials.values() for trial in some):
        raise NoTerms(
            "No training part has a term left to learn from. Give more articles with text, or "
            "loosen --min-df, --max-df, --max-categories or the strategy."
        )
    return [Result.of(study, settings, some) for settings, some in trials.items()]


def _try_all(
    study: Study, split: Split, grid: Sequence[Settings]
) -> Iterator[tuple[Settings, Trial]]:
    # Training is given no label outside its part, and so never looks at those rows.
    labels: list[Sequence[str]] = [()] * len(study.labels)
    for row in study.corpus.rows[split.train].tolist():
        labels[row] = study.labels[row]
    corpus = Corpus.of(study.counts, labels)
    folds = holdout_folds(study.counts, corpus)
    test = study.counts.take(study.corpus.rows[split.test])
    numbers = {category_key(name): at for at, name in enumerate(study.corpus.categories)}
    keys = map(CategoryKeys(numbers).find, map(category_key, corpus.categories))
    renumbered = np.array([*(numbers.get(key, -1) for key in keys), -1])

    for alike in _with_same_terms(grid):
        started = perf_counter()
        terms = count_terms(study.counts, corpus, alike[0])
        counting = perf_counter() - started
        for settings in alike:
            started = perf_counter()
            try:
                model = model_from(Learner.supervised(corpus, terms, settings), folds)
            except NoTerms:
                yield settings, Trial.without_terms(len(test))
                continue
            trained = perf_counter()
            winners = renumbered[model.probabilities_of(test).winners]
            seconds = counting + trained - started, perf_counter() - trained
            yield settings, Trial(winners, model.dimensions, len(model.to_bytes()), *seconds)


def _with_same_terms(grid: Sequence[Settings]) -> list[list[Settings]]:
    groups: dict[Hashable, list[Settings]] = defaultdict(list)
    for each in grid:
        analysis = each.language, each.effective_strategy, each.word_lists
        columns = each.min_df, bool(title_weight(each)), ALGORITHMS[each.classifier].sharpens
        groups[analysis, columns].append(each)
    return list(groups.values())
