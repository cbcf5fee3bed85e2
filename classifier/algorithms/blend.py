"""The default: an SVM and both kinds of Naive Bayes, added into one linear model.

Their mistakes differ. The SVM learns what separates similar categories, and Bayes makes more of
rare terms, which counts when articles are few or short.
"""

import numpy as np

from rootdex.classifier.algorithms import Linear
from rootdex.classifier.algorithms.dual import fit_dual
from rootdex.classifier.algorithms.sums import category_sums
from rootdex.classifier.arrays import Features, Floats, Mask

COST = 0.35
PASSES = 3
COMPLEMENT_SHARE, COMPLEMENT_SMOOTHING = 0.5, 0.1
MULTINOMIAL_SHARE, MULTINOMIAL_SMOOTHING = 0.3, 0.01
_SAMPLE = 1000


def fit_blend(features: Features, targets: Mask) -> Linear:
    weights, bias = fit_dual(features, targets, COST, PASSES)
    sample = features[:: max(1, len(targets) // _SAMPLE)]
    unit = _spread(sample, weights)
    # Bayes is worked out here since importing scikit-learn takes longer than the whole fit.
    sums = category_sums(features, targets)
    totals = sums.sum(axis=1, keepdims=True)
    found = totals > 0
    for share, counts, smoothing in (
        (-COMPLEMENT_SHARE, totals - sums, COMPLEMENT_SMOOTHING),
        (MULTINOMIAL_SHARE, sums, MULTINOMIAL_SMOOTHING),
    ):
        mass = counts.sum(axis=0, dtype=np.float64) + smoothing * max(1, int(found.sum()))
        counts += smoothing
        counts /= mass.astype(np.float32)
        logs = np.log(counts, out=counts)
        logs *= found
        logs *= share * unit / _spread(sample, logs)
        weights += logs
    return Linear(weights, bias)


def _spread(sample: Features, weights: Floats) -> float:
    """How far apart an article's scores typically are, which puts the parts on one scale."""
    scores = (sample @ weights).astype(np.float64)
    return max(float(np.sqrt(scores.var(axis=1).mean())), 1e-3)
