"""The options of every command that reads articles."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated

import typer

from rootdex.cli.console import show, show_json, tell
from rootdex.indexer.article import Article
from rootdex.indexer.readers import ReadOptions, Rejection, read_articles

Paths = Annotated[
    list[str], typer.Argument(metavar="PATH...", help="Files or folders; - is standard input.")
]


class Articles(Iterator[Article]):
    def __init__(self, paths: Sequence[str], options: ReadOptions) -> None:
        self.rejected = 0
        self._articles = read_articles(paths, options, self._report)

    def __next__(self) -> Article:
        return next(self._articles)

    def _report(self, rejection: Rejection) -> None:
        self.rejected += 1
        tell(str(rejection))

    def reject(self, article_id: str, reason: str) -> None:
        self._report(Rejection(article_id, None, reason))


@dataclass
class InputOptions:
    @contextmanager
    def read(
        self, paths: Sequence[str], language: str | None, keep_repeats: bool = False
    ) -> Iterator[Articles]:
        articles = Articles(paths, ReadOptions(language, keep_repeats=keep_repeats))
        yield articles
        if articles.rejected:
            raise typer.Exit(3)

    def preview(self, paths: Sequence[str], language: str | None, as_json: bool) -> None:
        with self.read(paths, language) as articles:
            counts = Counter(name for article in articles for name in article.categories)
        if as_json:
            show_json({"categories": counts})
        else:
            show(str(counts))
