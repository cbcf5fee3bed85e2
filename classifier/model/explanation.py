"""Why a model chose a category."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from rootdex.classifier.model.predictions import DIGITS, Predictions
from rootdex.classifier.model.scorer import Scorer

_RUNNERS_UP = 3


@dataclass(frozen=True)
class Evidence:
    term: str
    weight: float
    """What the term adds to the category's score, beyond what it adds to the mean score."""
    words: list[str]
    """The article's normalised words that gave the term."""


@dataclass(frozen=True)
class Explanation:
    category: str | None
    confidence: float | None
    runners_up: list[tuple[str, float]]
    terms_for: list[Evidence]
    terms_against: list[Evidence]
    other_language: str | None = None
    """The language that the article is clearly in, if not the model's. It gets no category."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def explain(
    scorer: Scorer, predictions: Predictions, text: str, title: str, count: int
) -> Explanation:
    """`predictions` are those of this one article."""
    if predictions.categories[0] is None:
        return Explanation(None, None, [], [], [], predictions.other_languages[0])
    rows, scanned, word_columns = scorer.count([text], [title])
    rows, values = scorer.weighting.weigh(rows)
    shares = values * scorer.steps[rows.columns] * scorer.levels[rows.columns, predictions.winners]
    # What a term adds from the title is shown as part of the term.
    titled = np.flatnonzero(scorer.title_columns >= 0)
    owners = np.concatenate([np.arange(len(scorer.title_columns)), titled])
    columns, places = np.unique(owners[rows.columns], return_inverse=True)
    weights = np.bincount(places, shares).round(DIGITS)
    terms, words = scorer.terms.split(" "), scanned.table.words()

    def strongest(sign: int) -> list[Evidence]:
        return [
            Evidence(
                terms[columns[place]],
                float(weights[place]),
                [words[word] for word in np.nonzero(word_columns == columns[place])[0]],
            )
            for place in np.argsort(-sign * weights, kind="stable")[:count]
            if sign * weights[place] > 0
        ]

    (category, confidence), *runners_up = predictions.top(0, 1 + _RUNNERS_UP)
    return Explanation(category, confidence, runners_up, strongest(1), strongest(-1))


def leading_terms(scorer: Scorer, count: int) -> list[list[tuple[str, float]]]:
    terms = scorer.terms.split(" ")
    leading = []
    for levels in scorer.levels[: len(terms)].T:
        weights = (levels * scorer.steps[: len(terms)]).astype(np.float64).round(DIGITS)
        best = np.argsort(-weights, kind="stable")[:count]
        leading.append([(terms[term], float(weights[term])) for term in best if weights[term] > 0])
    return leading
