"""Rows of cells to records, for CSV files and spreadsheets alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from rootdex.indexer.readers import columns
from rootdex.indexer.readers.options import ReadOptions
from rootdex.indexer.readers.records import UNCHECKED, Record

ROWS_FOR_HEADER = 30
Row = tuple[int, Sequence[Any]]


@dataclass(frozen=True)
class Header:
    position: int
    """Among the rows. It is -1 for a table without one, whose columns are numbered."""
    names: list[str]
    known: int
    """How many of the names have a role. Zero if neither the text nor the title has one."""


def width(cells: Sequence[Any]) -> int:
    """Less the empty cells at the end."""
    return next((at for at in range(len(cells), 0, -1) if str(cells[at - 1]).strip()), 0)


def find_header(rows: Sequence[Sequence[Any]], options: ReadOptions) -> Header:
    """The row with the most known names, which may lie below a title or an export's details."""
    widest = max(map(width, rows), default=0)
    best = Header(-1, [str(number + 1) for number in range(widest)], 0)
    for position, cells in enumerate(rows):
        names = _names(cells[: width(cells)])
        found = columns.find_columns(names, options)
        if "text" not in found and "title" not in found:
            continue
        # One known word may as well be a title, such as Haberler, or a value in a row of data.
        follows_data = any(width(row) >= max(2, len(names)) for row in rows[:position])
        is_title = len(names) == 1 and is_table(rows[position + 1 :])
        if len(found) > best.known and (len(found) > 1 or not (follows_data or is_title)):
            best = Header(position, names, len(found))
    if (options.text_column or "").isdigit() and best.position < 0 and rows:
        return Header(-1, best.names, 1)
    if best.known or not rows:
        return best
    position = max(range(len(rows)), key=lambda at: (width(rows[at]) * 2 > widest, -at))
    return Header(position, _names(rows[position][: width(rows[position])]), 0)


def is_table(rows: Sequence[Sequence[Any]]) -> bool:
    """Whether they look like short names above rows of as many cells, and not like prose."""
    if len(rows) < 2 or width(rows[0]) < 2 or len(set(map(len, rows[:5]))) > 1:
        return False
    names = [str(cell) for cell in rows[0]]
    return all(len(name.split()) < 4 and not name.endswith(".") for name in names) and not any(
        name.startswith(" ") for name in names
    )


def table_records(
    rows: Iterator[Row | Record], options: ReadOptions, sheet: str | None = None
) -> Iterator[Record]:
    """A record among the rows is one that could not be split, and is passed on."""
    rows = (row for row in rows if isinstance(row, Record) or width(row[1]))
    first = list(islice(rows, ROWS_FOR_HEADER))
    header = find_header([() if isinstance(row, Record) else row[1] for row in first], options)
    names = header.names
    if not header.known and not first[header.position + 1 :] and names:
        # There is no record to show that the columns are unknown.
        yield Record(None, dict.fromkeys(names, ""))
    roles = columns.find_columns(names, options).values()
    needed = max((names.index(name) + 1 for name in roles), default=0)
    # Rows that could not be split are no title, and one of them may have been the header.
    unsplit = [row for row in first[: header.position + 1] if isinstance(row, Record)]
    for row in chain(unsplit, first[header.position + 1 :], rows):
        if isinstance(row, Record):
            yield row
            continue
        line, cells = row
        if cells[0] == names[0] and list(cells[: len(names)]) == names:
            # Files that were joined end to end repeat the header.
            continue
        record = Record(line, dict(zip(names, cells, strict=False)), sheet=sheet or "")
        if len(cells) > len(names) and (surplus := cells[len(names) : width(cells)]):
            record.fields |= {
                f"column_{at}": cell for at, cell in enumerate(surplus, len(names) + 1)
            }
            # In a sheet, a remark beside the table shifts nothing.
            is_misaligned = sheet is None
        else:
            is_misaligned = len(cells) < needed
        if is_misaligned:
            record.fields[UNCHECKED] = True
            record.fault = (
                f"The row has {len(cells)} cells and the header has {len(names)}. "
                "Put quotes around a cell that holds the separator or a line break."
            )
        yield record


def _names(cells: Sequence[Any]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = str(cell).strip() or f"column_{number}"
        names[f"{name}_{number}" if name in names else name] = None
    return list(names)
