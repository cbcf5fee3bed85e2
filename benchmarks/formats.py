"""Reading speed of each input format, beside the plain library call on the same file.

    python -m benchmarks.formats DATA_FOLDER [--articles N]

DATA_FOLDER holds tr-news/train.jsonl.gz, which is saved again in each format, and files/pages.
The plain call only parses: it finds no columns, checks no ids and reads no dates.
"""

import argparse
import csv
import gzip
import json
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from xml.sax.saxutils import escape

import feedparser
import openpyxl  # type: ignore[import-untyped]
import orjson
import pyarrow
import pyarrow.parquet
import trafilatura
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE  # type: ignore[import-untyped]
from python_calamine import CalamineWorkbook

from rootdex.indexer.readers import ReadOptions, read_articles

Rows = list[dict[str, str]]
Case = tuple[str, Path, str, Callable[[Path], object]]
# Feeds, workbooks and folders are slow to make, and are seldom large.
SMALL = 3000


def plain_json_lines(path: Path) -> None:
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as stream:
        for line in stream:
            orjson.loads(line)


def plain_csv(path: Path, encoding: str) -> None:
    with path.open(encoding=encoding, newline="") as stream:
        for _ in csv.DictReader(stream):
            pass


def plain_fasttext(path: Path) -> None:
    with path.open(encoding="utf-8") as stream:
        for line in stream:
            line.partition(" ")


def plain_pages(folder: Path) -> None:
    for page in folder.iterdir():
        trafilatura.bare_extraction(page.read_bytes(), with_metadata=True, include_comments=False)


def large_cases(rows: Rows, folder: Path) -> Iterator[Case]:
    lines = b"".join(orjson.dumps(row) + b"\n" for row in rows)
    (path := folder / "a.jsonl.gz").write_bytes(gzip.compress(lines, 6))
    yield "JSON Lines, gzip", path, "gzip, orjson", plain_json_lines
    (path := folder / "a.jsonl").write_bytes(lines)
    yield "JSON Lines", path, "orjson", plain_json_lines
    (path := folder / "a.json").write_bytes(orjson.dumps(rows))
    yield "JSON array", path, "json.loads", lambda path: json.loads(path.read_bytes())
    for encoding in ("utf-8", "cp1254", "utf-16"):
        with (path := folder / "a.csv").open(
            "w", encoding=encoding, errors="replace", newline=""
        ) as out:
            writer = csv.DictWriter(out, ["id", "title", "text", "category"])
            writer.writeheader()
            writer.writerows(rows)
        yield f"CSV, {encoding}", path, "csv.DictReader", partial(plain_csv, encoding=encoding)
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), path := folder / "a.parquet")
    yield "Parquet", path, "pyarrow", lambda path: pyarrow.parquet.read_table(path).to_pylist()
    labelled = (f"__label__{row['category']} {' '.join(row['text'].split())}\n" for row in rows)
    (path := folder / "a.txt").write_text("".join(labelled), "utf-8")
    yield "fastText", path, "str.partition", plain_fasttext


def small_cases(rows: Rows, folder: Path) -> Iterator[Case]:
    rows = [
        {key: ILLEGAL_CHARACTERS_RE.sub(" ", text) for key, text in row.items()} for row in rows
    ]
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for cells in [list(rows[0]), *(list(row.values()) for row in rows)]:
        sheet.append(cells)
    book.save(path := folder / "a.xlsx")
    yield (
        "xlsx",
        path,
        "calamine",
        lambda path: CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python(),
    )
    item = "<item><guid>{id}</guid><title>{title}</title><description>{text}</description></item>\n"
    items = (item.format_map({key: escape(text) for key, text in row.items()}) for row in rows)
    (path := folder / "a.xml").write_text(
        f"<rss><channel>{''.join(items)}</channel></rss>", "utf-8"
    )
    yield "RSS", path, "feedparser", lambda path: feedparser.parse(path.read_bytes())
    for number, row in enumerate(rows):
        (path := folder / "texts" / row["category"]).mkdir(parents=True, exist_ok=True)
        (path / f"{number}.txt").write_text(row["text"], "cp1254", "replace")
    yield (
        "Text folders",
        path.parent,
        "Path.read_text",
        lambda path: [file.read_text("cp1254") for file in path.rglob("*.txt")],
    )


def count_articles(path: Path) -> int:
    return sum(1 for _ in read_articles([path], ReadOptions("tr"), lambda rejection: None))


def cpu_seconds(job: Callable[[Path], object], path: Path) -> float:
    """The best of three runs."""
    times = []
    for _ in range(3):
        started = time.process_time()
        job(path)
        times.append(time.process_time() - started)
    return min(times)


def report(name: str, path: Path, peer: str, plain: Callable[[Path], object]) -> None:
    count, ours, theirs = (
        count_articles(path),
        cpu_seconds(count_articles, path),
        cpu_seconds(plain, path),
    )
    print(f"{name:17}{count:9,}{ours:9.3f}{theirs:9.3f}{ours / theirs:7.2f}  {peer}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--articles", type=int, help="use only the first so many")
    arguments = parser.parse_args()
    with gzip.open(arguments.data / "tr-news" / "train.jsonl.gz") as stream:
        rows = [orjson.loads(line) for line in islice(stream, arguments.articles)]
    print(f"{'CPU seconds':17}{'articles':>9}{'rootdex':>9}{'plain':>9}{'ratio':>7}  plain call")
    with tempfile.TemporaryDirectory() as scratch:
        for cases in (large_cases(rows, Path(scratch)), small_cases(rows[:SMALL], Path(scratch))):
            for case in cases:
                report(*case)
    report("Pages", arguments.data / "files" / "pages", "trafilatura", plain_pages)


if __name__ == "__main__":
    main()
