"""An article as a document in the index, and back."""

import re
from typing import Any, cast

from typing_extensions import TypedDict

from rootdex.indexer.article import Article
from rootdex.indexer.schema.answers import ANSWER_FIELDS
from rootdex.indexer.schema.bookkeeping import bookkeeping_in
from rootdex.indexer.schema.columns import ARTICLE_FIELDS, other_columns
from rootdex.indexer.schema.fields import (
    BOOKKEEPING,
    Source,
    as_text,
    one_or_many,
    text_at,
    values_at,
)
from rootdex.indexer.schema.metadata import Metadata

# The engine reads dots as paths and a leading underscore as its own, even in unmapped fields.
_PLAIN_NAME = re.compile(r"[^\W_][\w -]*")


class StoredArticle(TypedDict):
    """Any other columns of the article come with it."""

    id: str
    title: str
    text: str
    date: str | None
    url: str | None
    category: str | list[str] | None
    corrected_at: str | None
    predicted_category: str | None
    confidence: float | None
    model_version: str | None
    other_language: str | None
    topic: str | list[str] | None
    predicted_tags: list[str] | None


def source_of(article: Article) -> Source:
    """The fields that the article brings. Awkwardly named ones are set aside, not lost."""
    source = record_of(article)
    del source["id"]
    awkward = [name for name in source if not _PLAIN_NAME.fullmatch(name)] if article.extra else ()
    if awkward:
        source[BOOKKEEPING] = {"extra": {name: source.pop(name) for name in awkward}}
    return source


def record_of(article: Article) -> Source:
    """The article as a JSON object that the readers take."""
    record: Source = {"id": article.id, "title": article.title, "text": article.text}
    optional = (article.date, article.url, one_or_many(article.categories), article.corrected_at)
    record |= {name: v for name, v in zip(ARTICLE_FIELDS[3:], optional, strict=True) if v}
    return record | other_columns(article)


def article_of(metadata: Metadata, hit: dict[str, Any]) -> Article:
    """Reads whatever any client wrote."""
    source, fields = hit["_source"], metadata.fields
    labels = (as_text(label).strip() for label in values_at(source, fields.category))
    taken = {fields.title, fields.text, fields.category, fields.date, fields.url, BOOKKEEPING}
    taken.update(map(fields.added, (*ANSWER_FIELDS, "corrected_at", "roots")))
    extra = {name: value for name, value in source.items() if name not in taken}
    if extra.get("id") == hit["_id"]:
        del extra["id"]
    return Article(
        id=hit["_id"],
        text=text_at(source, fields.text),
        title=text_at(source, fields.title),
        categories=tuple(dict.fromkeys(filter(None, labels))),
        date=next(map(as_text, values_at(source, fields.date)), None),
        url=next(map(as_text, values_at(source, fields.url)), None),
        corrected_at=text_at(source, fields.added("corrected_at")) or None,
        extra=extra | bookkeeping_in(source).get("extra", {}),
    )


def shown(metadata: Metadata, hit: dict[str, Any], **more: Any) -> StoredArticle:
    """A stored article for users, under the standard field names, with the model's answer."""
    answer = {name: hit["_source"].get(metadata.fields.added(name)) for name in ANSWER_FIELDS}
    record = record_of(article_of(metadata, hit))
    return cast(StoredArticle, dict.fromkeys(ARTICLE_FIELDS) | record | answer | more)
