"""Why a model chose a category."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from rootdex.classifier.categories import category_key, parents_of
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
    tags: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def explain(
    scorer: Scorer,
    predictions: Predictions,
    name_of: Callable[[str], str],
    text: str,
    title: str,
    count: int,
) -> Explanation:
    """`predictions` are those of this one article."""
    merged, tags = predictions.renamed(name_of), predictions.tags[0]
    category, confidence = merged.categories[0], merged.confidences[0]
    if category is None:
        return Explanation(None, None, [], [], [], predictions.other_languages[0], tags)

    def is_inside(name: str) -> bool:
        return category_key(category) in map(category_key, [name, *parents_of(name)])

    # The terms are those of the likeliest of the model's categories that the answer stands for.
    winner = (predictions.matrix[0] * [is_inside(name_of(n)) for n in predictions.names]).argmax()
    rows, scanned, word_columns = scorer.count([text], [title])
    rows, values = scorer.weighting.weigh(rows)
    shares = values * scorer.steps[rows.columns] * scorer.levels[rows.columns, winner]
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

    others = [pair for pair in merged.top(0, 1 + _RUNNERS_UP) if pair[0] != category][:_RUNNERS_UP]
    return Explanation(category, confidence, others, strongest(1), strongest(-1), None, tags)


def leading_terms(scorer: Scorer, count: int) -> list[list[tuple[str, float]]]:
    terms = scorer.terms.split(" ")
    leading = []
    for levels in scorer.levels[: len(terms)].T:
        weights = (levels * scorer.steps[: len(terms)]).astype(np.float64).round(DIGITS)
        best = np.argsort(-weights, kind="stable")[:count]
        leading.append([(terms[term], float(weights[term])) for term in best if weights[term] > 0])
    return leading
