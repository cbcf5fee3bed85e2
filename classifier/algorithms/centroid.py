"""The centroid rule of Çataltepe, Turan and Kesgin."""

import numpy as np

from rootdex.classifier.algorithms import Linear
from rootdex.classifier.algorithms.sums import category_sums
from rootdex.classifier.features.arrays import Features, Mask


def fit_centroid(features: Features, targets: Mask) -> Linear:
    """Scores `S(x, C) / sqrt(S(C))` for rows of unit length.

    `S(x, C)` is x times C's mean vector, and `S(C)`, with self-pairs counted, is that mean's
    squared length. So the rule is the product with the mean scaled to unit length.
    """
    sums = category_sums(features, targets)
    lengths = np.sqrt(np.square(sums).sum(axis=0, dtype=np.float64))
    sums /= np.where(lengths > 0, lengths, 1)
    return Linear(sums, np.zeros(targets.shape[1], np.float32))
