"""Scores a grid by the papers' procedure, which makes no model file.

Every article, test or training, is rooted by the morphology and cut to its most frequent terms.
Neither step looks at another article, so each is done once for all the splits and classifiers.
Stop lists, idf and weights are then learned from each training part.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from time import perf_counter

import numpy as np

from rootdex.analysis.analyzer import Analyzer
from rootdex.analysis.counts import WordCounts
from rootdex.analysis.strategies.strategy import Strategy, parse_strategies
from rootdex.classifier.experiments.evaluation import gathered
from rootdex.classifier.experiments.results import Advance, Result, Trial
from rootdex.classifier.experiments.splits import Split, Study
from rootdex.classifier.features.arrays import in_threads
from rootdex.classifier.features.selection import NoTerms, learn_weighting
from rootdex.classifier.features.term_counts import most_frequent
from rootdex.classifier.features.terms import TermCounts, count_terms
from rootdex.classifier.features.word_terms import numbered_terms, word_term_matrix
from rootdex.classifier.settings import Settings
from rootdex.classifier.training.fitting import Fitted, fit_present


def replicate(
    study: Study, grid: Sequence[Settings], advance: Advance = lambda done: None
) -> list[Result]:
    """The settings share a language and word lists, and each has a single strategy."""
    by_strategy: dict[Strategy, list[Settings]] = defaultdict(list)
    for settings in grid:
        (strategy,) = parse_strategies(settings.effective_strategy)
        by_strategy[strategy].append(settings)
    bases = list(dict.fromkeys(replace(strategy, cuts=()) for strategy in by_strategy))
    rooted = dict(
        zip(
            bases, in_threads(lambda base: _rooted(study.counts, base, grid[0]), bases), strict=True
        )
    )
    trials: dict[Settings, list[Trial]] = {settings: [] for settings in grid}

    def try_strategy(strategy: Strategy) -> None:
        alike = by_strategy[strategy]
        cutting = Settings(alike[0].language, Strategy(cuts=strategy.cuts).name, "centroid")
        terms = count_terms(rooted[replace(strategy, cuts=())], study.corpus, cutting)
        shares = {each.top_terms for each in alike}
        shortened = {share: _top_terms(terms, share) for share in shares}
        for settings in alike:
            for split in study.splits:
                trials[settings].append(_try(study, split, shortened[settings.top_terms], settings))
                advance(1)

    in_threads(try_strategy, by_strategy)
    return gathered(study, trials)


def paper_terms(settings: Settings, words: Sequence[str]) -> list[str]:
    """Each word's term. The Turkish paper stops numbers, so here `stop` drops numerals too."""
    analyzer = Analyzer(settings.language, settings.effective_strategy, settings.word_lists)
    (terms,) = analyzer.word_terms(words)
    if not analyzer.strategies[0].stop:
        return terms
    return ["" if word[0].isdigit() else term for word, term in zip(words, terms, strict=True)]


def _rooted(counts: WordCounts, base: Strategy, settings: Settings) -> WordCounts:
    """The same articles with roots for words. Ten ways to cut a root then cost one analysis."""
    word_terms = [paper_terms(replace(settings, strategy=base.name), counts.words)]
    roots = numbered_terms(word_terms)
    matrix = word_term_matrix(word_terms, roots)
    return WordCounts(counts.language, list(roots), counts.title @ matrix, counts.text @ matrix)


def _top_terms(terms: TermCounts, share: float | None) -> TermCounts:
    if share is None:
        return terms
    everything = np.ones(terms.vocabulary.width, np.bool_)
    return replace(terms, rows=most_frequent(terms.rows, share, everything))


def _try(study: Study, split: Split, terms: TermCounts, settings: Settings) -> Trial:
    started = perf_counter()
    terms, settings = replace(terms, min_df=settings.min_df or 1), replace(settings, top_terms=None)
    targets = study.corpus.targets[split.train]
    try:
        weighting, rows = learn_weighting(terms, terms.rows.take(split.train), targets, settings)
    except NoTerms:
        return Trial.without_terms(len(split.test))
    if settings.classifier == "nb-multinomial":  # the paper multiplies in each word's probability
        weighting = replace(weighting, unit_length=False)
    fitted = Fitted(weighting, fit_present(weighting.features(rows), targets, settings))
    trained = perf_counter()
    scores, known = fitted.scores(terms.rows.take(split.test))
    winners = np.where(known, scores.argmax(axis=1), -1)
    return Trial(winners, fitted.dimensions, None, trained - started, perf_counter() - trained)
