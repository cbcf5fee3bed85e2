"""An article as a document in the index, and back."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, cast

from typing_extensions import TypedDict
from xxhash import xxh3_64_hexdigest

from rootdex.classifier.categories import category_key
from rootdex.indexer.article import DERIVED_FIELDS, Article
from rootdex.indexer.schema.fields import BOOKKEEPING, Source, as_text, text_at, values_at
from rootdex.indexer.schema.metadata import Metadata
from rootdex.indexer.schema.spellings import Spellings

SCORED_FIELDS = ("predicted_category", "confidence", "model_version", "other_language")
ANSWER_FIELDS = (*SCORED_FIELDS, "topic")
ARTICLE_FIELDS = ("id", "title", "text", "date", "url", "category", "corrected_at")
_RESERVED = frozenset({*ARTICLE_FIELDS, *DERIVED_FIELDS, "highlights", "_can_undo", "_doubt"})

# The engine reads dots as paths and a leading underscore as its own, even in unmapped fields.
_PLAIN_NAME = re.compile(r"[^\W_][\w -]*")
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
_LONGEST_FILTER_VALUE = 500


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


class Answer(NamedTuple):
    """What a model says of an article. With no model, only its language is judged."""

    category: str | None = None
    confidence: float | None = None
    version: str | None = None
    other_language: str | None = None


def one_or_many(values: Sequence[str]) -> str | list[str] | None:
    return None if not values else values[0] if len(values) == 1 else list(values)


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
    return record | _other_columns(article)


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


def answer_in(metadata: Metadata, source: Source) -> Answer:
    category, confidence, version, language = (
        source.get(metadata.fields.added(n)) for n in SCORED_FIELDS
    )
    if isinstance(category, str) and isinstance(confidence, int | float):
        return Answer(category, confidence, version, language)
    return Answer(None, None, version, language)


def bookkeeping_in(source: Source) -> Source:
    found = source.get(BOOKKEEPING)
    return found if isinstance(found, dict) else {}


def shown(metadata: Metadata, hit: dict[str, Any], **more: Any) -> StoredArticle:
    """A stored article for users, under the standard field names, with the model's answer."""
    answer = {name: hit["_source"].get(metadata.fields.added(name)) for name in ANSWER_FIELDS}
    record = record_of(article_of(metadata, hit))
    return cast(StoredArticle, dict.fromkeys(ARTICLE_FIELDS) | record | answer | more)


def columns_of(article: StoredArticle) -> list[tuple[str, str]]:
    """The article's other columns, as the names and values that a filter takes."""
    others = {name: value for name, value in article.items() if name not in _RESERVED}
    return [pair for column in others.items() for pair in _flattened(*column) if pair[1]]


def label_fields(
    metadata: Metadata, spellings: Spellings, categories: Sequence[str], answer: Answer
) -> Source:
    predicted = answer.category and spellings.of(answer.category)
    topic = one_or_many(spellings.topics(categories)) or predicted
    values = (predicted, answer.confidence, answer.version, answer.other_language, topic)
    return dict(zip(map(metadata.fields.added, ANSWER_FIELDS), values, strict=True))


def bookkeeping(metadata: Metadata, article: Article) -> Source:
    """What search and refresh need beside the article. Other clients' edits can outdate it."""
    # `_id` cannot be sorted on.
    kept: Source = {"id": article.id, "labelled": bool(article.categories)}
    if metadata.strategy:
        # It also says that this index's vocabulary has the article's forms.
        basis = metadata.index if metadata.analysis_version else metadata.strategy
        analysed = f"{basis}\0{article.title}\0{article.text}"
        kept["fingerprint"] = xxh3_64_hexdigest(analysed.encode("utf-16-le", "surrogatepass"))
    if not metadata.adopted:
        # The day as written, since the engine would move a late or early hour to UTC's day.
        day = _ISO_DAY.match(article.date or "")
        kept["day"] = day[0] if day else article.date
        kept["where"] = filter_terms(article)
    return kept


def is_outdated(metadata: Metadata, source: Source, article: Article) -> bool:
    stored = bookkeeping_in(source)
    if metadata.strategy and not source.get(metadata.fields.added("roots")):
        return True
    return any(stored.get(key) != value for key, value in bookkeeping(metadata, article).items())


def filter_terms(article: Article) -> list[str]:
    pairs = (pair for column in _other_columns(article).items() for pair in _flattened(*column))
    return sorted({filter_term(n, v) for n, v in pairs if len(v) <= _LONGEST_FILTER_VALUE})


def filter_term(name: str, value: str) -> str:
    return f"{category_key(name)}={category_key(value)}"


def _flattened(name: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _flattened(f"{name}.{key}", item)
    elif isinstance(value, list):
        for item in value:
            yield from _flattened(name, item)
    elif value is not None:
        yield name, as_text(value)


def _other_columns(article: Article) -> Source:
    """A column that has the name of one of rootdex's fields becomes `original_NAME`."""
    columns = {}
    for name, value in article.extra.items():
        free = name
        while free in _RESERVED or (free != name and free in article.extra):
            free = f"original_{free}"
        columns[free] = value
    return columns
