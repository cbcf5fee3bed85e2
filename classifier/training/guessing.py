"""Guesses the categories of unlabelled articles, from a few labels or from hints alone.

It is expectation maximisation, as in Nigam and others (2000), with two models that correct each
other: Naive Bayes over terms, and a linear discriminant over topics. Left alone, one category would
swallow the rest, so each round's guesses are matched to an estimate of the categories' shares.
"""

from typing import NamedTuple

import numpy as np

from rootdex.classifier.features.arrays import Doubles, Floats, Mask, Numbers
from rootdex.classifier.training.topic_space import TopicSpace

ROUNDS, SHARPNESS = 5, 2.0
LABEL_WEIGHT = 10.0
"""A label counts as so many guesses."""
HINT_LABELS = 6.0
"""A category's hints count as so many labels, so its labels take over as they come."""
BAYES_SHARE, LABELS_SHARE, HINTS_SHARE = 0.6, 0.25, 0.5
BACKGROUND, SHRINKAGE, RIDGE = 0.7, 1.5, 2.0
_LEAST_SHARE, _DOUBT_OF_FEW_LABELS, _PARTS = 0.003, 40, 4


class Evidence(NamedTuple):
    """Each has a row for each article of the topic space."""

    targets: Mask
    """All False for an article whose label is not known."""
    taking_part: Mask
    scores: Doubles
    """Of a model of the labels alone, or zeros."""
    hints: Doubles
    """How much each article is about each category's hint words."""


class Guesser:
    def __init__(self, space: TopicSpace) -> None:
        self._points = space.points
        self._parts = [space.features[part::_PARTS] for part in range(_PARTS)]

    def guess(self, evidence: Evidence) -> Doubles:
        """Articles by categories: probabilities. A category with no evidence gets none."""
        possible = evidence.targets.any(axis=0) | evidence.hints.any(axis=0)
        targets, taking_part, scores, hints = evidence
        found = np.zeros(targets.shape)
        found[:, possible] = self._iterate(
            Evidence(targets[:, possible], taking_part, scores[:, possible], hints[:, possible])
        )
        return found

    def _iterate(self, evidence: Evidence) -> Doubles:
        labelled = np.flatnonzero(evidence.targets.any(axis=1))
        labels = evidence.targets[labelled] / evidence.targets[labelled].sum(axis=1, keepdims=True)
        start, anchor, shares = self._start(evidence, labelled, labels)
        weights = evidence.taking_part.astype(np.float32)
        weights[labelled] = LABEL_WEIGHT
        scatter = (self._points * weights[:, None]).T @ self._points
        guesses = _matched(start, shares)
        for _ in range(ROUNDS):
            members = guesses**2 / (guesses**2).sum(axis=1, keepdims=True)
            members[labelled] = labels
            weighed = (members * weights[:, None]).astype(np.float32)
            by_topics = self._discriminant(weighed, scatter)
            by_terms = self._bayes(weighed)
            scores = BAYES_SHARE * _standard(by_terms) + (1 - BAYES_SHARE) * _standard(by_topics)
            scores = _standard(scores + anchor)
            guesses = _matched(scores, _softmax(by_topics + np.log(shares)).mean(axis=0))
            # What the guesses miss of the labelled articles, they miss of the others too.
            missed = (labels - guesses[labelled]).sum(axis=0) / (len(labels) + _DOUBT_OF_FEW_LABELS)
            shares = _as_shares(guesses.mean(axis=0) + missed)
            guesses = _matched(scores, shares)
        return guesses

    def _start(
        self, evidence: Evidence, labelled: Numbers, labels: Doubles
    ) -> tuple[Doubles, Doubles, Doubles]:
        """The first scores, those that every round keeps in view, and the first shares."""
        points, sizes = self._points, labels.sum(axis=0)
        usual, known = sizes / max(len(labels), 1), points[labelled].astype(np.float64)
        ridge = known.T @ known + RIDGE * np.eye(points.shape[1])
        directions = np.linalg.solve(ridge, known.T @ (labels - usual)) / np.sqrt(usual + 1e-9)
        by_labels = _standard(points @ directions)

        centred = points - points.mean(axis=0)
        directions = centred.T @ evidence.hints
        by_hints = _standard(centred @ (directions / (np.linalg.norm(directions, axis=0) + 1e-12)))

        trust = evidence.hints.any(axis=0) * HINT_LABELS / (HINT_LABELS + sizes)
        start = _standard((1 - trust) * by_labels + trust * by_hints)
        scores = np.where(sizes > 0, evidence.scores, 0)
        scores[labelled] = 0  # it has seen them
        anchor = (1 - trust) * LABELS_SHARE * _standard(scores) + trust * HINTS_SHARE * by_hints
        won = np.bincount(start.argmax(axis=1), minlength=len(sizes)) / len(start)
        return start, anchor, _as_shares((1 - trust.mean()) * usual + trust.mean() * won)

    def _discriminant(self, members: Floats, scatter: Floats) -> Doubles:
        """Log likelihoods under normal distributions that share their covariance."""
        sizes = members.sum(axis=0, dtype=np.float64) + 1e-6
        means = (self._points.T @ members) / sizes
        covariance = (scatter - (means * sizes) @ means.T) / sizes.sum()
        covariance += np.eye(len(means)) * (SHRINKAGE * covariance.diagonal().mean() + 1e-9)
        directions = np.linalg.solve(covariance, means)
        middles: Doubles = (means * directions).sum(axis=0) / 2
        return (self._points @ directions.astype(np.float32)).astype(np.float64) - middles

    def _bayes(self, members: Floats) -> Doubles:
        """Each part is scored by the others, or a guess would only confirm itself."""
        sums = [part.T @ members[at::_PARTS] for at, part in enumerate(self._parts)]
        whole, scores = np.sum(sums, axis=0), np.empty(members.shape)
        for at, part in enumerate(self._parts):
            others = np.maximum(whole - sums[at], 0)
            usual = others.sum(axis=1, keepdims=True) + np.float32(0.05)
            ratios = others / (others.sum(axis=0) + np.float32(1e-6)) * (usual.sum() / usual)
            scores[at::_PARTS] = part @ np.log((1 - BACKGROUND) * ratios + BACKGROUND)
        return scores


def _standard(scores: Doubles) -> Doubles:
    centred: Doubles = scores - scores.mean(axis=0)
    centred -= centred.mean(axis=1, keepdims=True)
    centred /= centred.std() + 1e-12
    return centred


def _softmax(scores: Doubles) -> Doubles:
    shares: Doubles = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares /= shares.sum(axis=1, keepdims=True)
    return shares


def _as_shares(sizes: Doubles) -> Doubles:
    sizes = np.maximum(sizes, min(_LEAST_SHARE, 0.1 / len(sizes)))
    sizes /= sizes.sum()
    return sizes


def _matched(scores: Doubles, shares: Doubles) -> Doubles:
    """Probabilities whose means are near `shares`, by Sinkhorn's scaling."""
    guesses = _softmax(SHARPNESS * scores)
    for _ in range(8):
        guesses *= (shares + 1e-12) / (guesses.mean(axis=0) + 1e-12)
        guesses /= guesses.sum(axis=1, keepdims=True)
    return guesses
