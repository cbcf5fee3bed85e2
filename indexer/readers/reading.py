"""Files to articles."""

import gzip
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import orjson

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.article import DERIVED_FIELDS, Article, article_id
from rootdex.indexer.readers.options import ReadOptions, Rejection


def read_articles(
    paths: Sequence[str | Path],
    options: ReadOptions = ReadOptions(),  # noqa: B008
    reject: Callable[[Rejection], None] | None = None,
) -> Iterator[Article]:
    """The articles of JSON Lines files, in order."""
    for path in paths:
        if path != "-" and not Path(path).is_file():
            raise RootdexError(f"There is no file {path}. Check the name.")
    return (article for path in paths for article in _read(str(path), reject))


def _read(path: str, reject: Callable[[Rejection], None] | None) -> Iterator[Article]:
    opener = gzip.open if path.endswith(".gz") else open
    with sys.stdin.buffer if path == "-" else opener(path, "rb") as stream:
        for number, line in enumerate(stream, 1):
            try:
                fields = orjson.loads(line)
            except ValueError as error:
                rejection = Rejection(path, number, str(error), line.decode(errors="replace"))
                if reject is None:
                    raise RootdexError(str(rejection)) from error
                reject(rejection)
                continue
            text, title = fields.pop("text", ""), fields.pop("title", "")
            url, category = fields.pop("url", None), fields.pop("category", None) or []
            yield Article(
                article_id(str(fields.pop("id", "")), url, title, text),
                text,
                title,
                tuple(category) if isinstance(category, list) else (str(category),),
                fields.pop("date", None),
                url,
                fields.pop("corrected_at", None),
                {name: value for name, value in fields.items() if name not in DERIVED_FIELDS},
            )
