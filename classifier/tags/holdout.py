"""Candidates for articles that the tables behind them never saw."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import logit

from rootdex.analysis.counts import CountMatrix
from rootdex.analysis.text.word_table import Ids
from rootdex.classifier.features.arrays import Doubles, Mask, Numbers
from rootdex.classifier.tags.corpus import FEWEST_USES, TagCorpus
from rootdex.classifier.tags.evidence import ABSENT, PLACES, Articles, Candidates, candidates
from rootdex.classifier.tags.links import LinkLearner

FOLDS = 5
_ENOUGH_ARTICLES, _ENOUGH_PAIRS = 10_000, 400_000
_ROWS_AT_ONCE = 500
# A tag's rate in a place starts as if it had been met there so often, at all tags' rate.
_PRIOR_CASES = 2


class HeldOut(NamedTuple):
    rows: Numbers
    tags: Ids
    places: Ids
    right: Mask
    features: Doubles
    """By pairs: the signs, and then the tag's own features."""
    wanted_rows: Numbers
    wanted_tags: Ids
    """The pairs that were there to find. A fold cannot find a tag that it did not learn."""
    articles: Numbers

    def of_articles(self, chosen: Mask) -> "HeldOut":
        pairs, wanted = chosen[self.rows], chosen[self.wanted_rows]
        return HeldOut(
            self.rows[pairs],
            self.tags[pairs],
            self.places[pairs],
            self.right[pairs],
            self.features[:, pairs],
            self.wanted_rows[wanted],
            self.wanted_tags[wanted],
            self.articles[chosen[self.articles]],
        )


def count_places(corpus: TagCorpus, learner: LinkLearner, articles: Articles) -> Numbers:
    """By fold, tag and place: the articles that lack the tag, and those that have it."""
    folds = corpus.stories % FOLDS
    counts = np.zeros((FOLDS, len(corpus.names), len(PLACES), 2), np.int64)
    for found in candidates(learner.names_alone(), articles):
        right = _are_right(corpus.targets, found.rows, found.tags).astype(np.int64)
        np.add.at(counts, (folds[found.rows], found.tags, found.places, right), 1)
    for fold, own in enumerate(counts):
        rows = np.flatnonzero(folds == fold)
        uses = np.bincount(corpus.targets[rows].indices, minlength=len(own))
        own[:, ABSENT] = np.column_stack([len(rows) - uses, uses]) - own.sum(axis=1)
    return counts


def tag_features(places: Numbers) -> Doubles:
    """What is known before the article is read, as features by tags by places.

    They are the place, the odds that editors give the tag there, and how common the tag is.
    """
    right, cases = places[..., 1], places.sum(axis=2)
    usual = (right.sum(axis=0) + 1) / (cases.sum(axis=0) + 2)
    odds = logit((right + _PRIOR_CASES * usual) / (cases + _PRIOR_CASES))
    place = np.broadcast_to(np.eye(len(PLACES))[:, None], (len(PLACES), *odds.shape))
    uses = np.broadcast_to(np.log1p(right.sum(axis=1))[:, None], odds.shape)
    return np.concatenate([place, place * (odds - logit(usual)), [uses]])


def hold_out(
    corpus: TagCorpus, learner: LinkLearner, articles: Articles, places: Numbers
) -> HeldOut:
    """Fold by fold, until there is enough to tune on."""
    parts = []
    scored, pairs = 0, 0
    for part in _batches(corpus, learner, articles, places):
        parts.append(part)
        scored, pairs = scored + len(part.articles), pairs + len(part.rows)
        if scored >= _ENOUGH_ARTICLES or pairs >= _ENOUGH_PAIRS:
            break
    return HeldOut(*map(np.hstack, zip(*parts, strict=True)))


def _batches(
    corpus: TagCorpus, learner: LinkLearner, articles: Articles, places: Numbers
) -> Iterator[HeldOut]:
    for fold in np.unique(corpus.stories % FOLDS).tolist():
        held, rest = corpus.stories % FOLDS == fold, places.sum(axis=0) - places[fold]
        # Were a tag learned for its held-out uses, its rarity in the rest would give those away.
        known = rest[..., 1].sum(axis=1) >= FEWEST_USES
        links = learner.learn(_within(corpus.targets, ~held, known))
        own_features, rows = tag_features(rest), np.flatnonzero(held)
        for some in np.array_split(rows, 1 + len(rows) // _ROWS_AT_ONCE):
            batches = candidates(links, articles.take(some))
            parts = [np.hstack(each) for each in zip(*batches, strict=True)]
            found = Candidates(*(each[..., known[parts[1]]] for each in parts))
            wanted_rows, wanted_tags = corpus.targets[some].nonzero()
            yield HeldOut(
                some[found.rows],
                found.tags,
                found.places,
                _are_right(corpus.targets, some[found.rows], found.tags),
                np.vstack([found.signs, own_features[:, found.tags, found.places]]),
                some[wanted_rows[known[wanted_tags]]],
                wanted_tags[known[wanted_tags]],
                some,
            )


def _within(targets: CountMatrix, rows: Mask, tags: Mask) -> CountMatrix:
    """With the other rows and tags emptied."""
    kept: CountMatrix = csr_array(targets, copy=True)
    kept.data *= np.repeat(rows, np.diff(kept.indptr)) & tags[kept.indices]
    kept.eliminate_zeros()
    return kept


def _are_right(targets: CountMatrix, rows: Ids | Numbers, tags: Ids) -> Mask:
    return np.asarray(targets[rows, tags]) > 0 if len(rows) else np.empty(0, np.bool_)
