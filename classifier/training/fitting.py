"""One fit: reductions, weighting and an algorithm, on some of a corpus's articles."""

from dataclasses import dataclass, replace

import numpy as np

from rootdex.analysis.text.word_table import Ids
from rootdex.classifier.algorithms import ALGORITHMS, Linear
from rootdex.classifier.features.arrays import Doubles, Features, Floats, Mask, Numbers, TermRows
from rootdex.classifier.features.selection import keeping, learn_weighting
from rootdex.classifier.features.terms import TermCounts
from rootdex.classifier.features.weighting import Weighting
from rootdex.classifier.settings import Settings


@dataclass(frozen=True)
class Fitted:
    weighting: Weighting
    linear: Linear

    @property
    def dimensions(self) -> int:
        return int(np.count_nonzero(self.weighting.term_weights))

    def scores(self, rows: TermRows) -> tuple[Doubles, Mask]:
        """Articles by categories, and whether each article has a known term."""
        features = self.weighting.features(rows)
        scores = (features @ self.linear.weights).astype(np.float64) + self.linear.bias
        return scores, features.sum(axis=1) > 0


def fit(
    terms: TermCounts, targets: Mask, settings: Settings, articles: Numbers | None = None
) -> Fitted:
    """Learn from the given articles of the corpus, or from all. `targets` is the whole corpus's."""
    rows = terms.rows
    if articles is not None:
        rows, targets = rows.take(articles), targets[articles]
    weighting, rows = learn_weighting(terms, rows, targets, settings)
    limit = settings.max_terms or len(weighting.term_weights)
    while True:
        features = replace(weighting, top_terms=None).features(rows)
        fitted = Fitted(weighting, fit_present(features, targets, settings))
        if fitted.dimensions <= limit:
            return fitted
        # In steps, since terms that say the same share their weight until some of them go.
        count = max(limit, fitted.dimensions // 4)
        kept = _most_useful(features, fitted.linear.weights, terms.vocabulary.title_columns, count)
        weighting = keeping(weighting, kept & (weighting.term_weights > 0), terms)
        del features


def fit_present(features: Features, targets: Mask, settings: Settings) -> Linear:
    """A category that has no example among these articles can never win."""
    algorithm, present = ALGORITHMS[settings.classifier], targets.any(axis=0)
    if present.all():
        return algorithm.fit(features, targets)
    weights = np.zeros((features.shape[1], targets.shape[1]), np.float32)
    bias = np.where(present, 0, -np.inf).astype(np.float32)
    if present.sum() > 1:
        weights[:, present], bias[present] = algorithm.fit(features, targets[:, present])
    return Linear(weights, bias)


def _most_useful(features: Features, weights: Floats, title_columns: Ids, count: int) -> Mask:
    """The columns that move the training articles' scores most."""
    usefulness = weights.std(axis=1) * np.sqrt(features.sum(axis=0))
    titled = np.flatnonzero(title_columns >= 0)  # a title term is found through its term
    usefulness[titled] = np.maximum(usefulness[titled], usefulness[len(title_columns) :])
    kept = np.zeros(len(weights), np.bool_)
    kept[np.argsort(-usefulness, kind="stable")[:count]] = True
    return kept
