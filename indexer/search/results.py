"""What a search gives. These are plain dictionaries, so they are JSON as they are."""

from typing import NotRequired

from typing_extensions import TypedDict

from rootdex.indexer.schema.documents import StoredArticle

Period = TypedDict("Period", {"from": str, "to": str, "count": int})


class SearchHit(StoredArticle):
    """`highlights` has fragments of `title` and `text` as escaped HTML, with matches in <mark>."""

    highlights: dict[str, list[str]]
    _copies: NotRequired[int]
    """With `fold`: how many of the matching articles tell its story, itself included."""


class Facets(TypedDict, total=False):
    """Each column that was asked for is here too, as counts by value."""

    topic: dict[str, int]
    labelled_by: dict[str, int]
    date: list[Period]
    date_within: list[Period]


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


class UnknownName(TypedDict):
    kind: str
    """`category` or `column`."""
    name: str
    nearest: str | None


class ColumnSummary(TypedDict):
    name: str
    is_facet: bool
    """Whether its values are short and recur, as authors and cities do."""


class SearchResult(TypedDict):
    total: int
    stories: NotRequired[int]
    """With `fold`: the number of hits, of which `total` counts every copy."""
    hits: list[SearchHit]
    facets: Facets
    more: dict[str, int]
    """How many values each column's facet leaves out."""
    uncategorised: int | None
    relaxed: bool
    """No article has every word, so these are the nearest."""
    unmatched: list[str]
    unknown: list[UnknownName]
    """What the filters name and no archive has."""
    suggestion: str | None
    readings: list[WordReading]
    previous: str | None
    next: str | None
    archives: NotRequired[dict[str, int]]
    """Of several archives: each one's share of `total`. Hits then have `archive` and `language`."""
