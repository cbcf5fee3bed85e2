"""Streams of articles, in batches and as word counts."""

from collections.abc import Iterable, Iterator

from rootdex.analysis.counts import WordCounter, WordCounts
from rootdex.indexer.article import Article
from rootdex.indexer.progress import Progress

_BATCH_ARTICLES = 1000
_BATCH_CHARACTERS = 2_000_000


def batches(articles: Iterable[Article]) -> Iterator[list[Article]]:
    """Bounded by text too, so that long articles cost no more memory than short ones."""
    batch: list[Article] = []
    characters = 0
    for article in articles:
        batch.append(article)
        characters += len(article.text)
        if len(batch) == _BATCH_ARTICLES or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def count_articles(
    language: str, articles: Iterable[Article], progress: Progress
) -> tuple[WordCounts, list[tuple[str, ...]]]:
    """The counts, and each row's categories."""
    counter = WordCounter(language)
    labels: list[tuple[str, ...]] = []
    with progress.task("Reading") as advance:
        for batch in batches(articles):
            counter.add([article.text for article in batch], [article.title for article in batch])
            labels += [article.categories for article in batch]
            advance(len(batch))
    return counter.counts(), labels
