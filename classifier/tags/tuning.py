"""Weighs the evidence and sets each tag's thresholds, on held-out articles."""

from typing import NamedTuple

import numpy as np
from scipy.special import logit

from rootdex.classifier.features.arrays import Doubles, Mask, Numbers
from rootdex.classifier.tags.evidence import PLACES, SIGNS
from rootdex.classifier.tags.holdout import HeldOut
from rootdex.classifier.tags.regression import fit_lines, fit_logistic, scores_of
from rootdex.classifier.tags.tagger import LIMIT, SCALE, Rule

# Tags that words cannot foretell would score their best F1 if every article got them.
LEAST_THRESHOLD = 0.2
_TAG_PENALTY = 5.0
_CLOSENESS_UNIT = 0.1


class Tuned(NamedTuple):
    """Log odds that editors give a tag: one regression, and a correction for each tag and place."""

    weights: Doubles
    offsets: Doubles
    slopes: Doubles
    """Over closeness."""
    cut: float = 0.0

    @classmethod
    def on(cls, held: HeldOut, tags: int, start: Doubles | None = None) -> "Tuned":
        weights = fit_logistic(held.features, held.right, start)
        closeness = held.features[0]
        usual = closeness[held.right].sum() / max(held.right.sum(), 1)
        offsets, slopes = fit_lines(
            scores_of(held.features, weights),
            (closeness - usual) / _CLOSENESS_UNIT,
            held.right,
            _cells(held),
            tags * len(PLACES),
            _TAG_PENALTY,
        )
        slopes /= _CLOSENESS_UNIT
        tuned = cls(weights, offsets - slopes * usual, slopes)
        return tuned._replace(cut=_best_cut(tuned.margins(held), held.right, len(held.wanted_tags)))

    def margins(self, held: HeldOut) -> Doubles:
        own: Doubles = self.offsets[_cells(held)] + self.slopes[_cells(held)] * held.features[0]
        return scores_of(held.features, self.weights) + own - self.cut

    def rule(self, tag_features: Doubles) -> Rule:
        """All that is known before an article is read goes into the thresholds."""
        priors = np.einsum("ftp,f->tp", tag_features, self.weights[len(SIGNS) :])
        tables = (self.cut - priors.ravel() - self.offsets, self.slopes)
        rounded = (np.rint(each * SCALE).clip(-LIMIT, LIMIT).astype(np.int32) for each in tables)
        weights = tuple(self.weights[: len(SIGNS)].tolist())
        return Rule(weights, *(table.reshape(priors.shape) for table in rounded))


def _cells(held: HeldOut) -> Numbers:
    return held.tags.astype(np.int64) * len(PLACES) + held.places


def _best_cut(scores: Doubles, right: Mask, support: int) -> float:
    """The score from which to give a tag, for the best micro-F1.

    With honest probabilities that is where the probability is half of the best F1 (Lipton and
    others, 2014), which is steadier than the place of the peak itself.
    """
    hits = np.cumsum(right[np.argsort(-scores, kind="stable")])
    f1 = 2 * hits / (np.arange(1, len(hits) + 1) + support)
    return float(logit(max(f1.max(initial=0) / 2, LEAST_THRESHOLD)))
