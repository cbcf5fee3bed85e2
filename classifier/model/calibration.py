"""Scores to probabilities, by a softmax that is fitted on held-out articles."""

from typing import NamedTuple

import numpy as np

from rootdex.classifier.features.arrays import Doubles, Mask

LEAST_LEAD = 1e-9
_USUAL_EXPONENT = -0.4
_FEWEST_ARTICLES = 10
_SAMPLE_CELLS = 80_000


class Calibration(NamedTuple):
    """Scores are multiplied by `sharpness`, and then by their lead to the power of `exponent`.

    The lead is how far an article's best score is above its mean score. A plain softmax is too
    sure of large leads and too unsure of small ones, which a negative exponent corrects.
    """

    sharpness: float = 1.0
    exponent: float = _USUAL_EXPONENT

    def shares(self, scores: Doubles) -> Doubles:
        """Probabilities, articles by categories. A score of minus infinity gives 0."""
        gaps, leads = _gaps(scores)
        shares: Doubles = np.exp(gaps * self.factors(leads)[:, None])
        shares /= shares.sum(axis=1, keepdims=True)
        return shares

    def factors(self, leads: Doubles) -> Doubles:
        return self.sharpness * np.maximum(self.sharpness * leads, LEAST_LEAD) ** self.exponent


def calibrate(scores: Doubles, targets: Mask) -> Calibration | None:
    """The calibration whose confidence best foretells being right. None for too few articles.

    As in Platt's scaling, outcomes are pulled a little towards one half, so that a handful of easy
    articles does not promise certainty.
    """
    if len(scores) < _FEWEST_ARTICLES:
        return None
    right = targets[np.arange(len(scores)), scores.argmax(axis=1)]
    outcomes = (right * len(right) + 1) / (len(right) + 2)
    return _search(scores, outcomes, exponent_step=0.2)


def cautious_calibration(training_scores: Doubles) -> Calibration:
    """With nothing to check against, even the training articles get a confidence of 2 in 3."""
    return _search(training_scores, np.full(len(training_scores), 2 / 3), exponent_step=0.0)


def _gaps(scores: Doubles) -> tuple[Doubles, Doubles]:
    gaps = scores - scores.max(axis=1, keepdims=True)
    return gaps, -gaps.mean(axis=1, where=np.isfinite(gaps))


def _search(scores: Doubles, outcomes: Doubles, exponent_step: float) -> Calibration:
    """A pattern search over the factor at the median lead and the exponent, in turn."""
    every = max(1, min(scores.size // _SAMPLE_CELLS, len(scores) // 2000))
    gaps, leads = _gaps(scores[::every])
    gaps, outcomes = np.ascontiguousarray(gaps.T), outcomes[::every]
    usual = max(float(np.median(leads)), 1e-6)

    def calibration(log_lead: float, exponent: float) -> Calibration:
        return Calibration(float(np.exp(log_lead / (1 + exponent))) / usual, exponent)

    losses: dict[tuple[float, float], float] = {}

    def loss(point: tuple[float, float]) -> float:
        if point not in losses:
            totals = np.exp(gaps * calibration(*point).factors(leads)).sum(axis=0)
            best = np.minimum(1 / totals, 1 - 1e-9)
            surprise = -(outcomes * np.log(best) + (1 - outcomes) * np.log1p(-best)).sum()
            losses[point] = surprise + 10 * (point[1] - _USUAL_EXPONENT) ** 2
        return losses[point]

    point, step = (1.0, _USUAL_EXPONENT), 1.0
    while step > 0.015:
        moves = [
            (step / 2, 0),
            (-step / 2, 0),
            (0, step * exponent_step),
            (0, -step * exponent_step),
        ]
        near = [(point[0] + lead, round(point[1] + exponent, 6)) for lead, exponent in moves]
        best = min(point, *(p for p in near if -2 <= p[0] <= 4 and -0.8 <= p[1] <= 0.6), key=loss)
        point, step = best, step / 2 if best == point else step
    return calibration(*point)
