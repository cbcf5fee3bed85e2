"""Naive Bayes, from scikit-learn."""

import warnings
from typing import Any

import numpy as np
from sklearn.naive_bayes import ComplementNB, MultinomialNB

from rootdex.classifier.algorithms import Linear
from rootdex.classifier.algorithms.sums import category_sums
from rootdex.classifier.features.arrays import Features, Floats, Mask

# Far below Laplace's 1, since an article of unit length adds much less than 1 to a term.
MULTINOMIAL_SMOOTHING = 0.02
COMPLEMENT_SMOOTHING = 0.2


def fit_multinomial(features: Features, targets: Mask) -> Linear:
    weights = _log_likelihoods(MultinomialNB(alpha=MULTINOMIAL_SMOOTHING), features, targets)
    return Linear(weights, np.log(targets.sum(axis=0) / targets.sum()).astype(np.float32))


def fit_complement(features: Features, targets: Mask) -> Linear:
    """Rennie, Shih, Teevan and Karger (2003): each category is learned from all the others."""
    weights = _log_likelihoods(ComplementNB(alpha=COMPLEMENT_SMOOTHING), features, targets)
    return Linear(weights, np.zeros(targets.shape[1], np.float32))


def _log_likelihoods(estimator: Any, features: Features, targets: Mask) -> Floats:
    # Bayes sees only each category's sums, so one row a category is enough, and an article
    # can count towards several.
    sums = category_sums(features, targets)
    found = sums.any(axis=1)
    if found.any():
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The number of unique classes")
            estimator.fit(sums[found].T.astype(np.float64), np.arange(targets.shape[1]))
        sums[found] = estimator.feature_log_prob_.T
    return sums
