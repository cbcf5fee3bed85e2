"""Articles from what a Python program holds: dicts, a data frame, paths, or articles."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.article import Article
from rootdex.indexer.readers.options import ReadOptions, Rejection
from rootdex.indexer.readers.reading import Reading, read_articles
from rootdex.indexer.readers.records import Record

_ROWS_AT_ONCE = 10_000


def read_records(
    records: Any,
    options: ReadOptions = ReadOptions(),  # noqa: B008
    reject: Callable[[Rejection], None] | None = None,
) -> Iterator[Article]:
    """As `read_articles`, for dicts or the rows of a pandas, polars or pyarrow table."""
    numbered = (_record(number, row) for number, row in enumerate(_rows(records), 1))
    return Reading(options, reject).of_records(numbered)


def as_articles(given: Any, language: str) -> Iterator[Article]:
    """Nothing is read until the first is asked for."""
    rows = _rows(given)
    if not (start := list(islice(rows, 1))):
        return
    first, rows = start[0], chain(start, rows)
    if isinstance(first, Article):
        yield from map(_checked, rows)
    elif isinstance(first, str | os.PathLike):
        yield from read_articles(list(map(str, rows)), ReadOptions(language, take_downs=True))
    else:
        yield from read_records(rows, ReadOptions(language))


def _rows(given: Any) -> Iterator[Any]:
    if hasattr(given, "iloc") and hasattr(given, "columns"):
        frame = given.reset_index() if given.index.name not in (None, *given.columns) else given
        for start in range(0, len(frame), _ROWS_AT_ONCE):
            yield from frame.iloc[start : start + _ROWS_AT_ONCE].to_dict("records")
    elif listed := getattr(given, "to_dicts", None) or getattr(given, "to_pylist", None):
        yield from listed()
    elif isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        yield given
    else:
        yield from given


def _record(number: int, row: Any) -> Record:
    if not isinstance(row, Mapping):
        return Record(number, {}, f'It is a {type(row).__name__}. Give a dict: {{"text": "..."}}.')
    return Record(number, {str(name): value for name, value in row.items()})


def _checked(article: Any) -> Article:
    if not isinstance(article, Article):
        raise RootdexError(f"A {type(article).__name__} is among the articles. Give one kind only.")
    return article
