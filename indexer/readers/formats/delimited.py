"""CSV and TSV, with whichever separator the header shows."""

import csv
import re
from collections import deque
from collections.abc import Iterator

from rootdex.indexer.readers import limits
from rootdex.indexer.readers.columns import is_usual_name, named_columns
from rootdex.indexer.readers.formats.rows import (
    ROWS_FOR_HEADER,
    Header,
    Row,
    find_header,
    is_table,
    table_records,
    width,
)
from rootdex.indexer.readers.options import ReadOptions
from rootdex.indexer.readers.records import TOO_LARGE, TOO_WIDE, Record
from rootdex.indexer.readers.sources import Source

_SEPARATORS = ",;\t|"
# What a table of one column is split on, since a comma in it is only a comma.
_NO_SEPARATOR = "\x1f"
_ANY_SEPARATOR = re.compile(f"[{_SEPARATORS}\n]")
_LONGEST_NAME = 60
_EXCEL_HINT = re.compile(r'"?sep=.*\n|```.*\n?')
_NAMES = re.compile(r"(?:[^,;\t|]{0,40}[,;\t|])+[^,;\t|]{0,40}(?<![.!?])\n")


def read_delimited(source: Source) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_SIZE))
    lines = source.text.head(ROWS_FOR_HEADER)
    separator, _ = _best_split(lines, source.options)
    spaced = any(re.match(rf"[\w\"]+{re.escape(separator)} [\w\"]", line) for line in lines[:1])
    return table_records(_rows(source.text.lines(), separator, spaced), source.options)


def has_header(lines: list[str], options: ReadOptions, guess: bool) -> bool:
    """Whether a file that may be prose is a table. With `guess`, its names may be unknown."""
    if guess and lines[0].strip() == "text":
        return True
    if not any(_NAMES.fullmatch(line) for line in lines[:8] if len(line) < 10_000):
        return False
    if not (guess or _names_a_column(lines, options)):
        return False
    separator, header = _best_split(lines, options)
    if header.known > 1:
        return True
    rows = _sample(lines, separator)[max(header.position, 0) :]
    return guess and is_table(rows)


def _names_a_column(lines: list[str], options: ReadOptions) -> bool:
    """Nearly all prose fails this, which is far quicker than parsing it in four ways."""
    if named_columns(options):
        return True
    cells = _ANY_SEPARATOR.split("".join(lines))
    return any(is_usual_name(cell) for cell in cells if len(cell) < _LONGEST_NAME)


def _sample(lines: list[str], separator: str) -> list[list[str]]:
    short = (line[:100_000] for line in lines if not _EXCEL_HINT.fullmatch(line))
    try:
        return list(csv.reader(short, delimiter=separator))
    except csv.Error:
        return [line.split(separator) for line in lines]


def _best_split(lines: list[str], options: ReadOptions) -> tuple[str, Header]:
    samples = {separator: _sample(lines, separator) for separator in _SEPARATORS}
    headers = {separator: find_header(rows, options) for separator, rows in samples.items()}

    def merit(separator: str) -> tuple[int, bool, int]:
        header = headers[separator]
        below = samples[separator][header.position + 1 :]
        fitting = sum(len(row) == len(header.names) for row in below)
        is_split = len(header.names) > 1
        # A lone word above a table that this separator cannot see is only the table's title.
        is_title = not is_split and any(is_table(rows[1:]) for rows in samples.values())
        return header.known * (not is_title), is_split, fitting

    separator = max(_SEPARATORS, key=merit)
    header = headers[separator]
    header_cells = samples[separator][max(header.position, 0) :][:1]
    return (separator if header_cells and len(header_cells[0]) > 1 else _NO_SEPARATOR), header


def _rows(lines: Iterator[str | None], separator: str, spaced: bool) -> Iterator[Row | Record]:
    again: deque[str | None] = deque()
    taken: list[str | None] = []

    def feed() -> Iterator[str]:
        while line := (again.popleft() if again else next(lines, "")):
            taken.append(line)
            yield line
        if line is None:
            taken.append(None)
            raise csv.Error

    number = 1
    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, skipinitialspace=spaced, strict=True
            ):
                if len(cells) > limits.COLUMNS and width(cells) > limits.COLUMNS:
                    yield Record(number, {}, TOO_WIDE, "".join(filter(None, taken)))
                elif len(cells) > 2 or not _EXCEL_HINT.fullmatch(taken[0] or ""):
                    yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            # A stray quote swallows the rows below it, so they are read afresh.
            first, *rest = taken
            again.extendleft(reversed(rest))
            taken.clear()
            yield _unquoted(number, first, separator)
            number += 1


def _unquoted(number: int, line: str | None, separator: str) -> Row | Record:
    if line is None:
        return Record(number, {}, TOO_LARGE)
    cells = line.removesuffix("\n").split(separator)
    # Scripts write cells as they are, and a headline may well begin with a quotation.
    if separator == "\t" or not any(cell.count('"') % 2 for cell in cells):
        return number, cells
    fault = "A quote is not closed, or is not doubled inside a quoted cell. Fix the quotes."
    return Record(number, {}, fault, line.removesuffix("\n"))
