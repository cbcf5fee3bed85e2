"""An article's other columns, and the terms by which filters find them."""

from collections.abc import Iterator, Mapping
from typing import Any

from rootdex.classifier.categories import category_key
from rootdex.indexer.article import DERIVED_FIELDS, Article
from rootdex.indexer.schema.fields import Source, as_text

ARTICLE_FIELDS = ("id", "title", "text", "date", "url", "category", "corrected_at")
_RESERVED = frozenset(
    {
        *ARTICLE_FIELDS,
        *DERIVED_FIELDS,
        "highlights",
        "_can_undo",
        "_doubt",
        "_state",
        "_new_categories",
    }
)
_LONGEST_FILTER_VALUE = 500


def columns_of(article: Mapping[str, Any]) -> list[tuple[str, str]]:
    """The article's other columns, as the names and values that a filter takes."""
    others = {name: value for name, value in article.items() if name not in _RESERVED}
    return [pair for column in others.items() for pair in _flattened(*column) if pair[1]]


def filter_terms(article: Article) -> list[str]:
    pairs = (pair for column in other_columns(article).items() for pair in _flattened(*column))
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


def other_columns(article: Article) -> Source:
    """A column that has the name of one of rootdex's fields becomes `original_NAME`."""
    columns = {}
    for name, value in article.extra.items():
        free = name
        while free in _RESERVED or (free != name and free in article.extra):
            free = f"original_{free}"
        columns[free] = value
    return columns
