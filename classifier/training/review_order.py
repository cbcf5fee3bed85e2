"""The order in which unlabelled articles would teach a model most."""

import heapq

import numpy as np

from rootdex.analysis.counts import WordCounts
from rootdex.classifier.features.arrays import Doubles
from rootdex.classifier.features.terms import count_terms
from rootdex.classifier.model.model import Model
from rootdex.classifier.settings import Settings
from rootdex.classifier.training.corpus import Corpus
from rootdex.classifier.training.story_hashes import article_hashes
from rootdex.classifier.training.topic_space import TopicSpace, reproducibly

CANDIDATES = 2000
"""How many of the least sure articles are worth comparing."""
DOUBT_POWER, LIKENESS_POWER = 2, 2
SAME_DOUBT = 0.6
"""An article that is so like an earlier one adds nothing to it."""


def review_order(counts: WordCounts, model: Model | None) -> list[int]:
    """The rows that have a word, the most instructive first.

    Each stands for as much doubt as it can that no earlier one stands for. So a doubt that many
    articles share comes before an oddity, and comes once. With no model, all are doubted alike.
    """
    stories, titles = article_hashes(counts)
    rows = np.lexsort((titles, stories))
    rows = rows[(np.diff(counts.text.indptr) + np.diff(counts.title.indptr))[rows] > 0]
    if not len(rows):
        return []
    corpus = Corpus(rows, [], np.zeros((len(rows), 0), np.bool_), stories[rows], 0)
    settings = model.settings if model else Settings(counts.language)
    with reproducibly():
        points = TopicSpace.of(count_terms(counts, corpus, settings)).points
        likeness = np.maximum(points @ points.T, 0) ** LIKENESS_POWER
    np.fill_diagonal(likeness, 1)
    likeness[(likeness > SAME_DOUBT) | (stories[rows, None] == stories[rows])] = 1
    doubts = _doubts(counts, model)[rows].astype(np.float32)

    # What an article would add only falls as others are taken, so most need no second look.
    covered, order = np.zeros(len(rows), np.float32), []
    waiting = [(-np.inf, at) for at in range(len(rows))]
    while waiting:
        _, at = heapq.heappop(waiting)
        gain = float(np.maximum(likeness[at] - covered, 0) @ doubts) if covered[at] < 1 else -1.0
        if waiting and -gain > waiting[0][0]:
            heapq.heappush(waiting, (-gain, at))
        else:
            covered = np.maximum(covered, likeness[at])
            order.append(int(rows[at]))
    return order


def _doubts(counts: WordCounts, model: Model | None) -> Doubles:
    """1 where the two likeliest categories are level, and near 0 where one is certain."""
    if model is None or not model.categories:
        return np.ones(len(counts))
    second, first = np.sort(model.probabilities_of(counts).matrix, axis=1)[:, -2:].T
    doubts: Doubles = (1.001 - first + second) ** DOUBT_POWER
    return doubts
