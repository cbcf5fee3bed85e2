"""The fields that hold a model's answer, and the topic that follows from it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from rootdex.indexer.schema.fields import DATE, KEYWORD, Source, one_or_many, values_at
from rootdex.indexer.schema.metadata import Metadata
from rootdex.indexer.schema.spellings import Spellings

SCORED_FIELDS = ("predicted_category", "confidence", "model_version", "other_language")
ANSWER_FIELDS = (*SCORED_FIELDS, "topic", "predicted_tags")
ADDED_PROPERTIES: dict[str, Any] = {
    "corrected_at": DATE,
    "predicted_category": KEYWORD,
    "confidence": {"type": "float", "ignore_malformed": True},
    "model_version": KEYWORD,
    "other_language": KEYWORD,
    "predicted_tags": KEYWORD,
    "topic": KEYWORD,
}


class Answer(NamedTuple):
    """What a model says of an article. With no model, only its language is judged."""

    category: str | None = None
    confidence: float | None = None
    version: str | None = None
    other_language: str | None = None
    tags: tuple[str, ...] = ()
    """None are predicted for an article that has an editor's."""


def answer_in(metadata: Metadata, source: Source) -> Answer:
    category, confidence, version, language = (
        source.get(metadata.fields.added(n)) for n in SCORED_FIELDS
    )
    tags = tuple(values_at(source, metadata.fields.added("predicted_tags")))
    if isinstance(category, str) and isinstance(confidence, int | float):
        return Answer(category, confidence, version, language, tags)
    return Answer(None, None, version, language, tags)


def label_fields(
    metadata: Metadata, spellings: Spellings, categories: Sequence[str], answer: Answer
) -> Source:
    predicted = answer.category and spellings.of(answer.category)
    is_sure = (answer.confidence or 0) >= metadata.min_confidence
    topic = one_or_many(spellings.topics(categories)) or (predicted if is_sure else None)
    values = (predicted, *answer[1:4], topic, list(answer.tags) or None)
    return dict(zip(map(metadata.fields.added, ANSWER_FIELDS), values, strict=True))
