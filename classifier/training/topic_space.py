"""Articles as points among an archive's main topics, which takes no label."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from rootdex.classifier.features.arrays import Features, Floats
from rootdex.classifier.features.terms import TermCounts
from rootdex.classifier.features.weighting import Weighting

TOPICS, IDF_POWER, LEAST_ARTICLES = 200, 1.5, 3
_POWER_ITERATIONS = 2


def reproducibly() -> AbstractContextManager[Any]:
    """Dense products round differently on different numbers of threads."""
    limit: AbstractContextManager[Any] = threadpool_limits(1)
    return limit


@dataclass(frozen=True)
class TopicSpace:
    features: Features
    """TF-IDF of the terms that several articles have."""
    points: Floats
    """Articles by topics, from latent semantic analysis, at unit length."""

    @classmethod
    def of(cls, terms: TermCounts) -> "TopicSpace":
        rows, vocabulary = terms.rows, terms.vocabulary
        df = np.bincount(rows.columns, minlength=vocabulary.width)
        df[len(vocabulary.terms) :] = 0  # title terms say the same again
        shared = df >= LEAST_ARTICLES
        idf = shared * np.log((rows.size + 1) / np.maximum(df, 1)) ** IDF_POWER
        features = Weighting("log", idf.astype(np.float32), True, None).features(rows)
        features = csr_array(features[:, np.flatnonzero(shared)])
        points = _leading_directions(features, min(TOPICS, rows.size // 4 + 2))
        points -= points.mean(axis=0)
        return cls(features, points / (np.linalg.norm(points, axis=1, keepdims=True) + 1e-9))


def _leading_directions(features: Features, count: int) -> Floats:
    """The randomized SVD of Halko, Martinsson and Tropp (2011). scikit-learn's takes longer to
    import than this to run."""
    sample = np.random.RandomState(0).standard_normal((features.shape[0], count + 10))
    basis, by_term = sample.astype(np.float32), csr_array(features.T)
    for _ in range(_POWER_ITERATIONS):
        basis = np.linalg.qr(features @ (by_term @ basis))[0]
    projected = by_term @ basis
    squares, rotation = np.linalg.eigh(projected.T @ projected)
    points: Floats = basis @ (rotation * np.sqrt(np.maximum(squares, 0)))[:, ::-1][:, :count]
    return points
