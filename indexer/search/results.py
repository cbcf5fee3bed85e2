"""What a search gives. These are plain dictionaries, so they are JSON as they are."""

from typing import NotRequired

from typing_extensions import TypedDict

from rootdex.indexer.schema.documents import StoredArticle

Period = TypedDict("Period", {"from": str, "to": str, "count": int})


class SearchHit(StoredArticle):
    """`highlights` has fragments of `title` and `text` as escaped HTML, with matches in <mark>."""

    highlights: dict[str, list[str]]


class Facets(TypedDict, total=False):
    topic: dict[str, int]
    labelled_by: dict[str, int]
    date: list[Period]


class Choice(TypedDict):
    kind: str
    taken_as: str
    query: str
    """The whole query, with the word put so that it is read this way."""


class WordReading(TypedDict):
    word: str
    kind: str
    """`root`, `name`, `exact`, `prefix` or `stop word`."""
    taken_as: str
    synonyms: list[str]
    others: list[Choice]
    archive: NotRequired[str]
    language: NotRequired[str]


class SearchResult(TypedDict):
    total: int
    hits: list[SearchHit]
    facets: Facets
    uncategorised: int | None
    relaxed: bool
    """No article has every word, so these are the nearest."""
    unmatched: list[str]
    suggestion: str | None
    readings: list[WordReading]
    previous: str | None
    next: str | None
    archives: NotRequired[dict[str, int]]
    """Of several archives: each one's share of `total`. Hits then have `archive` and `language`."""
