"""A search's hits as an Excel workbook. Unlike CSV, it can say that a cell is text."""

from collections import defaultdict
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from xlsxwriter import Workbook

from rootdex.analysis import RootdexError, readable
from rootdex.indexer import Archive, Archives, Query, SearchHit, columns_of
from rootdex.web.rendering import as_list
from rootdex.web.translation import N_

MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
MAX_ROWS = 10_000
CELL_CHARACTERS = 32_767  # Excel's limit

_PAGE = 500
_FIRST_COLUMNS = (
    "id", "date", "title", "topic", "category", "predicted_category", "confidence",
    "predicted_tags", "url",
)  # fmt: skip
_WIDTHS = {"title": 60, "text": 80}
_USUAL_WIDTH = 18

Row = dict[str, Any]


def spreadsheet_of(archive: Archive | Archives, query: Query) -> bytes:
    """Every hit, in the search's order."""
    return workbook([_row(hit) for hit in _hits(archive, query)])


def workbook(rows: list[Row]) -> bytes:
    others = sorted({name for row in rows for name in row}.difference(_FIRST_COLUMNS, ["text"]))
    names, written = [*_FIRST_COLUMNS, *others, "text"], BytesIO()
    with Workbook(written, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        # With the text format, a cell stays text when someone edits it, too.
        text = book.add_format({"num_format": "@"})
        heading = book.add_format({"num_format": "@", "bold": True})
        sheet.freeze_panes(1, 0)
        for column, name in enumerate(names):
            sheet.set_column(column, column, _WIDTHS.get(name, _USUAL_WIDTH))
            sheet.write_string(0, column, _fitted(name), heading)
            for number, row in enumerate(rows, 1):
                if isinstance(value := row.get(name), float):
                    sheet.write_number(number, column, value)
                elif value:
                    sheet.write_string(number, column, _fitted(value), text)
    return written.getvalue()


def _hits(archive: Archive | Archives, query: Query) -> Iterator[SearchHit]:
    query = Query.of(query, size=0, facets=(), fold=False, after=None, before=None)
    if (total := archive.search(query)["total"]) > MAX_ROWS:
        message = N_(
            "A spreadsheet can have %(most)s articles, and this search finds %(total)s. "
            "Narrow it, for example by date."
        )
        raise RootdexError(message % {"most": f"{MAX_ROWS:,}", "total": f"{total:,}"})
    after: str | None = ""
    while after is not None:
        found = archive.search(query, size=_PAGE, after=after)
        yield from found["hits"]
        after = found["next"]


def _row(hit: Any) -> Row:
    cells = defaultdict(list, {name: as_list(hit.get(name)) for name in _FIRST_COLUMNS})
    cells |= {name: [readable(hit[name])] for name in ("title", "text")}
    for name, value in columns_of(hit):
        cells[name].append(value)
    row: Row = {
        name: "; ".join(map(str, values))[: CELL_CHARACTERS + 1] for name, values in cells.items()
    }
    return row | ({"confidence": hit["confidence"]} if type(hit["confidence"]) is float else {})


def _fitted(text: str) -> str:
    """Excel counts in UTF-16 units."""
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * CELL_CHARACTERS:
        return units.decode("utf-16-le")
    return units[: 2 * (CELL_CHARACTERS - 1)].decode("utf-16-le", "ignore") + "…"
