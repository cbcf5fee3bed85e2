"""A private table on disk, for what grows with an archive and is looked up by key."""

import sqlite3
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

_CACHE_KB = 32_000


class ScratchTable:
    """It is named `kept`, and stays in memory until it outgrows its cache. One thread at a time."""

    def __init__(self, columns: str, *indexed: str) -> None:
        # With no name, SQLite removes the file at once, so not even a kill leaves it behind.
        self._database = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._database.close)
        self.run("PRAGMA journal_mode = OFF")
        self.run(f"PRAGMA cache_size = -{_CACHE_KB}")
        self.run(f"CREATE TABLE kept ({columns})")
        for column in indexed:
            self.run(f"CREATE INDEX by_{column} ON kept ({column})")

    def run(self, statement: str, *values: object) -> int:
        """Gives the number of rows changed."""
        with _as_file_errors():
            return self._database.execute(statement, values).rowcount

    def run_for_each(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        with _as_file_errors():
            self._database.executemany(statement, rows)

    def rows(self, query: str, *values: object) -> Iterator[Any]:
        with _as_file_errors():
            yield from self._database.execute(query, values)


@contextmanager
def _as_file_errors() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise OSError(f"A temporary file failed: {error}") from error
