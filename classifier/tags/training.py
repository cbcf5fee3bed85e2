"""From word counts and editors' tags to a tagger, tuned on held-out articles."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from rootdex.analysis.counts import WordCounts
from rootdex.classifier.features.arrays import Doubles
from rootdex.classifier.settings import Settings
from rootdex.classifier.tags.corpus import TagCorpus
from rootdex.classifier.tags.evidence import Articles
from rootdex.classifier.tags.holdout import FOLDS, HeldOut, count_places, hold_out, tag_features
from rootdex.classifier.tags.links import LinkLearner
from rootdex.classifier.tags.report import TagReport, TagScores, tag_scores
from rootdex.classifier.tags.tagger import Tagger, chosen
from rootdex.classifier.tags.tuning import Tuned
from rootdex.classifier.tags.vocabulary import tag_vocabulary

FEWEST_HELD_OUT = 10
"""Tags rightly proposed for held-out articles. With fewer, nothing can be tuned."""


def train_tagger(
    counts: WordCounts, tags: Sequence[Sequence[str]], settings: Settings
) -> Tagger | None:
    """Learn from the rows that have a tag and are not in another language.

    None if there is too little to learn from. The same articles in any order give the same bytes.
    """
    if (corpus := TagCorpus.of(counts, tags)) is None:
        return None
    if (vocabulary := tag_vocabulary(corpus, settings)) is None:
        return None
    word_columns = vocabulary.lookup.look_up(counts.words)
    everything = np.arange(len(corpus.stories))
    articles = Articles.of(corpus.counts, word_columns, vocabulary.width, everything)
    learner = LinkLearner(vocabulary, articles)
    places = count_places(corpus, learner, articles)
    held = hold_out(corpus, learner, articles, places)
    if held.right.sum() < FEWEST_HELD_OUT:
        return None

    tuned = Tuned.on(held, len(corpus.names))
    report: TagReport = {
        "articles": len(everything),
        "tags": len(corpus.names),
        "tags_left_out": corpus.left_out,
        "coverage": round(corpus.coverage, 4),
        "threshold": round(float(expit(tuned.cut)), 4),
        "holdout": _scores(corpus, held, tuned.weights),
    }
    rule = tuned.rule(tag_features(places.sum(axis=0)))
    return Tagger(corpus.names, vocabulary.lookup, learner.learn(corpus.targets), rule, report)


def _scores(corpus: TagCorpus, held: HeldOut, weights: Doubles) -> TagScores:
    """No article is judged by weights or thresholds that its own story helped to tune."""
    parts, margins = corpus.stories // FOLDS % FOLDS, np.empty(len(held.rows))
    for part in range(FOLDS):
        tuned = Tuned.on(held.of_articles(parts != part), len(corpus.names), weights)
        margins[parts[held.rows] == part] = tuned.margins(held.of_articles(parts == part))
    given = chosen(held.rows, held.tags, margins)
    counted = (held.tags[given[held.right[given]]], held.tags[given], held.wanted_tags)
    by_tag = (np.bincount(tags, minlength=len(corpus.names)) for tags in counted)
    return tag_scores(corpus.names, len(held.articles), *by_tag)
