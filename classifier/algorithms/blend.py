"""The default: an SVM and multinomial Naive Bayes, added into one linear model.

Their mistakes differ. The SVM learns what separates similar categories, and Bayes makes more of
rare terms, which counts when articles are few or short.
"""

import numpy as np

from rootdex.classifier.algorithms import Linear
from rootdex.classifier.algorithms.dual import fit_dual
from rootdex.classifier.algorithms.sums import category_sums
from rootdex.classifier.features.arrays import Features, Floats, Mask, column_sums, row_sums

COST, PASSES = 0.3, 3
BALANCE = 0.3
"""How much more a member of a small category costs: 0 is no more, and 1 is in full proportion."""
PRIOR_ARTICLES = 10.0
"""A term's leaning to a category is believed once it is in about this many articles."""
LEAST_LEANING, TYPICAL_RELIANCE = 0.3, 0.95
"""What every term gets on top of its own leaning, and the quantile that it gets of reliance."""
BAYES_SHARE, SMOOTHING = 1.0, 0.005
SCARCE = 1_000_000
"""Bayes has its full share up to this many entries in the matrix, and less beyond."""
_SAMPLE = 1000


def fit_blend(features: Features, targets: Mask) -> Linear:
    weights, bias = _fit_focused_svm(features, targets)
    # Bayes is worked out here since importing scikit-learn takes longer than the whole fit.
    counts = np.maximum(category_sums(features, targets), 0)
    found = row_sums(counts)[:, None] > 0
    counts += SMOOTHING * found
    counts /= np.maximum(column_sums(counts), SMOOTHING)
    logs = np.log(counts + ~found)
    sample = features[:: max(1, len(targets) // _SAMPLE)]
    share = BAYES_SHARE * min(1.0, SCARCE / max(features.nnz, 1))
    logs *= share * _spread(sample, weights) / _spread(sample, logs)
    weights += logs
    return Linear(weights, bias)


def _fit_focused_svm(features: Features, targets: Mask) -> Linear:
    """An SVM that may spend more weight where weight is likely to be needed.

    That is where a term leans to a category or away from it, as in Wang and Manning's NBSVM
    (2012), and on the terms that a first quick fit relies on, such as a news agency's name.
    """
    sizes = targets.mean(axis=0) * targets.shape[1]
    costs = (COST * np.stack([np.ones_like(sizes), sizes**-BALANCE])).astype(np.float32)
    prior_variance = _leanings(category_sums(features, targets, power=0))
    first = fit_dual(features, targets, prior_variance, costs, passes=1).weights
    reliance = np.sqrt(np.einsum("tc,tc->t", first, first))
    if reliance.any():
        reliance += np.quantile(reliance[reliance > 0], TYPICAL_RELIANCE)
        prior_variance *= reliance[:, None]
        # Scaled so that a typical article is as easy to fit as it was before.
        squares = category_sums(features, np.ones((len(targets), 1), np.bool_), power=2)[:, 0]
        typical = (
            np.multiply(squares, row_sums(prior_variance), dtype=np.float64).sum() / targets.size
        )
        prior_variance /= np.float32(typical)
    return fit_dual(features, targets, prior_variance, costs, PASSES)


def _leanings(frequencies: Floats) -> Floats:
    """Grows with the log odds ratio of each term and category, and averages 1 for each term."""
    totals = column_sums(frequencies) + 1
    usual = totals / totals.sum()
    inside = frequencies + PRIOR_ARTICLES * usual
    outside = np.maximum(row_sums(inside)[:, None] - inside, 1e-6)
    inside /= outside
    inside *= np.maximum(1 - usual, 1e-6) / usual
    leanings: Floats = np.abs(np.log(inside, out=inside), out=inside) + np.float32(LEAST_LEANING)
    leanings /= (row_sums(leanings) / len(usual))[:, None]
    return leanings


def _spread(sample: Features, weights: Floats) -> float:
    """How far apart an article's scores typically are, which puts the parts on one scale."""
    scores = (sample @ weights).astype(np.float64)
    return max(float(np.sqrt(scores.var(axis=1).mean())), 1e-3)
