"""Streams of articles, in batches and as word counts."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from rootdex.indexer.article import Article
from rootdex.indexer.progress import Progress
from rootdex.indexer.threads import map_ahead

if TYPE_CHECKING:
    from rootdex.analysis.counts import WordCounts

_CHARACTERS_AN_ARTICLE = 2000


def batches(articles: Iterable[Article], size: int = 1000) -> Iterator[list[Article]]:
    """Bounded by text too, so that long articles cost no more memory than short ones."""
    batch: list[Article] = []
    characters = 0
    for article in articles:
        batch.append(article)
        characters += len(article.text) + len(article.title)
        if len(batch) == size or characters >= size * _CHARACTERS_AN_ARTICLE:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def count_articles(
    language: str, articles: Iterable[Article], progress: Progress
) -> "tuple[WordCounts, list[tuple[str, ...]]]":
    """The counts, and each row's categories."""
    # Imported here because it loads scipy, which users of `batches` alone can do without.
    from rootdex.analysis.counts import WordCounter

    counter = WordCounter(language)

    def count(batch: list[Article]) -> list[tuple[str, ...]]:
        counter.add([article.text for article in batch], [article.title for article in batch])
        return [article.categories for article in batch]

    labels: list[tuple[str, ...]] = []
    with progress.task("Reading") as advance:
        for some in map_ahead(count, batches(articles, 4000), threads=1):
            labels += some
            advance(len(some))
    return counter.counts(), labels
