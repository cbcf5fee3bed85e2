"""A linear support vector machine, from scikit-learn."""

import threading
import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from rootdex.classifier.algorithms import Linear
from rootdex.classifier.features.arrays import Features, Mask

COST = 0.5

# liblinear draws from one random generator for the whole process.
_lock = threading.Lock()


def fit_svm(features: Features, targets: Mask) -> Linear:
    """An article with several categories is an example of each."""
    members, categories = np.nonzero(targets)
    examples = features[members].astype(np.float64)
    examples.eliminate_zeros()
    machine = LinearSVC(C=COST, dual=True, tol=0.1, random_state=0)
    with _lock, warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        machine.fit(examples, categories)
    weights, bias = machine.coef_, machine.intercept_
    if targets.shape[1] == 2:
        weights, bias = np.vstack([-weights, weights]), np.hstack([-bias, bias])
    return Linear(np.ascontiguousarray(weights.T, np.float32), bias.astype(np.float32))
