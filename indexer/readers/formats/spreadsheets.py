"""Excel workbooks."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any
from zipfile import is_zipfile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from rootdex.indexer.readers import limits, packing
from rootdex.indexer.readers.formats.rows import (
    ROWS_FOR_HEADER,
    Row,
    find_header,
    table_records,
    width,
)
from rootdex.indexer.readers.records import BadFileError, Record
from rootdex.indexer.readers.sources import Source

_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d+)"[^>/]*>')


def read_workbook(source: Source) -> Iterator[Record]:
    """Every visible sheet that has a header. Sheets of notes are passed over."""
    with packing.seekable(source.stream) as file:
        _check_size(file)
        file.seek(0)
        try:
            workbook = CalamineWorkbook.from_filelike(file)
            names = [
                s.name for s in workbook.sheets_metadata if s.visible == SheetVisibleEnum.Visible
            ]
            sheets = {
                name: workbook.get_sheet_by_name(name, load_merged_cells=True) for name in names
            }
        except CalamineError as error:
            raise BadFileError(
                f"It cannot be read as a workbook ({error}). Save it as .xlsx without a password, "
                "or a document as .txt."
            ) from error
    sheets = {name: sheet for name, sheet in sheets.items() if sheet.start is not None}
    known = {}
    for name, sheet in sheets.items():
        first = islice((cells for _, cells in _rows(sheet) if width(cells)), ROWS_FOR_HEADER)
        known[name] = find_header(list(first), source.options).known
    enough = min(2, max(known.values(), default=0))
    for name, sheet in sheets.items():
        if known[name] >= enough:
            yield from table_records(_rows(sheet), source.options, name if len(sheets) > 1 else "")
        else:
            source.skipped_parts.append(f"{source.name}, sheet {name}")


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    # A cell merged down over several rows, such as their category, belongs to each of them.
    merged: dict[int, list[tuple[int, int]]] = defaultdict(list)
    left = sheet.start[1] if sheet.start else 0
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        merged[top].append((column - left, bottom))
    carried: list[tuple[int, int, Any]] = []
    for index, row in enumerate(sheet.iter_rows()):
        cells = [_whole(cell) if type(cell) is float else cell for cell in row]
        carried = [span for span in carried if span[1] >= index]
        for column, _, value in carried if width(cells) else ():
            cells[column] = value
        spans = merged.get(index, ())
        carried += [(at, bottom, cells[at]) for at, bottom in spans if 0 <= at < len(cells)]
        yield index + 1, cells


def _whole(number: float) -> Any:
    """A workbook holds 12 as 12.0."""
    return int(number) if number.is_integer() and abs(number) <= 2**53 else number


def _check_size(file: IO[bytes]) -> None:
    """Before loading, because a workbook that does not fit in memory ends the process."""
    if not is_zipfile(file):
        return
    with packing.open_zip(file) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise BadFileError("It is not an Excel workbook. Save it as .xlsx, .csv or .txt.")
        if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_SIZE:
            raise BadFileError(
                f"The workbook unpacks to over {limits.WORKBOOK_SIZE // limits.MEGABYTE:,} MB. "
                "Save it as CSV."
            )
        area = 0
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                with archive.open(name) as sheet:
                    area += _area(sheet)
    if area > limits.SHEET_CELLS:
        raise BadFileError(
            f"Its sheets span over {limits.SHEET_CELLS:,} cells. "
            "Clear any stray cell far from the table, or save it as CSV."
        )


def _area(sheet: IO[bytes]) -> int:
    letters, rows, tail = {b"A"}, 0, b""
    while block := sheet.read(limits.MEGABYTE):
        if cells := _FILLED_CELL.findall(tail + block):
            letters.update(column for column, _ in cells)
            rows = max(rows, int(cells[-1][1]))
        tail = block[-200:]
    return rows * max(
        sum((letter - 64) * 26**place for place, letter in enumerate(reversed(column)))
        for column in letters
    )
