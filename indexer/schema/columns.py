"""An article's other columns, and the terms by which filters and facets find them."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from rootdex.classifier.categories import category_key, loose_key
from rootdex.indexer.article import DERIVED_FIELDS, Article
from rootdex.indexer.schema.fields import Source, as_text

ARTICLE_FIELDS = ("id", "title", "text", "date", "url", "category", "corrected_at")
_RESERVED = frozenset(
    {
        *ARTICLE_FIELDS,
        *DERIVED_FIELDS,
        "highlights",
        "_can_undo",
        "_copies",
        "_doubt",
        "_state",
        "_new_categories",
    }
)
LONGEST_VALUE = 500
"""A longer one can be neither filtered on nor counted."""


def columns_of(article: Mapping[str, Any]) -> list[tuple[str, str]]:
    """The article's other columns, as the names and values that a filter takes."""
    others = {name: value for name, value in article.items() if name not in _RESERVED}
    return [pair for column in others.items() for pair in _flattened(*column) if pair[1]]


def column_values(article: Article) -> list[tuple[str, str]]:
    """Those that filters and facets know, each with its column's name."""
    pairs = (pair for column in other_columns(article).items() for pair in _flattened(*column))
    return [(name, value.strip()) for name, value in pairs if len(value) <= LONGEST_VALUE]


def column_terms(article: Article) -> dict[str, list[str]]:
    """The bookkeeping of its columns: terms to filter by, terms to count, and the names."""
    pairs = column_values(article) if article.extra else []
    return {
        "where": sorted({filter_term(name, value) for name, value in pairs}),
        "values": sorted({value_prefix(name) + value for name, value in pairs if value}),
        "columns": sorted({name for name, value in pairs if value}),
    }


@lru_cache(maxsize=1024)
def value_prefix(name: str) -> str:
    """What stands before each of a column's values in `values`."""
    return f"{loose_key(category_key(name))}="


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
