"""What a search gives. These are plain dictionaries, so they are JSON as they are."""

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


class SearchResult(TypedDict):
    total: int
    hits: list[SearchHit]
    facets: Facets
    uncategorised: int | None
    previous: str | None
    next: str | None
