"""The registry of formats, and how a file's format is told from its content and name."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib import import_module

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.readers import packing
from rootdex.indexer.readers.columns import named_columns
from rootdex.indexer.readers.formats.delimited import has_header
from rootdex.indexer.readers.formats.json_records import PREAMBLE, is_json_document
from rootdex.indexer.readers.records import REJECTS_HEADING, BadFileError, Record
from rootdex.indexer.readers.sources import STANDARD_INPUT, Source

Reader = Callable[[Source], Iterator[Record]]


@dataclass(frozen=True)
class Format:
    module: str
    function: str
    has_columns: bool = True
    """Whether the file names its columns, as opposed to the reader."""
    is_text: bool = True

    def reader(self) -> Reader:
        return _load(self.module, self.function)


FORMATS = {
    "jsonl": Format("json_records", "read_json_lines"),
    "json": Format("json_records", "read_json"),
    "csv": Format("delimited", "read_delimited"),
    "xlsx": Format("spreadsheets", "read_workbook", is_text=False),
    "parquet": Format("parquet", "read_parquet", is_text=False),
    "feed": Format("feeds", "read_feed"),
    "wordpress": Format("wordpress", "read_wordpress"),
    "ghost": Format("ghost", "read_ghost"),
    "newsml": Format("wires", "read_newsml"),
    "nitf": Format("wires", "read_nitf"),
    "html": Format("pages", "read_page", has_columns=False),
    "text": Format("plain_text", "read_text", has_columns=False),
    "lines": Format("plain_text", "read_lines", has_columns=False),
    "fasttext": Format("plain_text", "read_fasttext", has_columns=False),
}
_OTHER_NAMES = {"ndjson": "jsonl", "tsv": "csv", "xls": "xlsx", "htm": "html"}
_OTHER_NAMES |= {"rss": "feed", "rdf": "feed", "atom": "feed", "wxr": "wordpress"}
_SIGNATURES = {b"PAR1": "parquet", b"PK\x03\x04": "xlsx", b"\xd0\xcf\x11\xe0": "xlsx"}
_OTHER_PACKING = re.compile(
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|.{257}ustar[\0 ]", re.S
)
_OTHER_DOCUMENT = re.compile(rb"%PDF-|\{\\rtf|SQLite format|\x89PNG|\xff\xd8\xff|GIF8[79]a")
_CONTROL_CODES = re.compile(r"[\x00-\x08\x0e-\x1a]")
_ROOTS = dict.fromkeys(("rss", "feed", "rdf"), "feed") | {"nitf": "nitf", "html": "html"}
_ROOTS |= dict.fromkeys(("newsitem", "newsmessage"), "newsml")
_PAGE_START = re.compile(r"<(?:!doctype )?html[\s>]", re.IGNORECASE)
_WORDPRESS = "wordpress.org/export/"
_GHOST = re.compile(PREAMBLE + r'\{\s*(?:"db"\s*:\s*\[\s*\{|"meta"\s*:\s*\{[^{}]*"exported_on")')
_JSON_START = re.compile(r"""\s*(?:\{\s*(?:["'}]|$)|\[\s*(?:[{\["\]]|$))""")
_FIRST_LINES = 30


@cache
def _load(module: str, function: str) -> Reader:
    reader: Reader = getattr(import_module(f"{__package__}.{module}"), function)
    return reader


def format_named(name: str) -> str:
    if (known := _OTHER_NAMES.get(name.lower(), name.lower())) not in FORMATS:
        raise RootdexError(f"Unknown format {name!r}. Use one of: {', '.join(FORMATS)}.")
    return known


def detect_format(source: Source) -> str:
    try:
        return _from_bytes(source.stream.peek(512)) or _from_text(source)
    except packing.FILE_FAULTS as error:
        raise BadFileError(packing.explain(error)) from error


def _from_bytes(start: bytes) -> str | None:
    if _OTHER_PACKING.match(start):
        raise BadFileError("Only gzip and zip are unpacked. Unpack it first.")
    if _OTHER_DOCUMENT.match(start):
        raise BadFileError("This kind of file is not read. Save its text as .txt or .html.")
    return _SIGNATURES.get(start[:4])


def _from_text(source: Source) -> str:
    suffix = source.path.suffix.lower().lstrip(".")
    by_name = _OTHER_NAMES.get(suffix, suffix)
    # One line is enough for JSON Lines, so that a pipe is not kept waiting.
    first = "".join(source.text.head(1))
    if not first:
        return "jsonl"
    if first.startswith(REJECTS_HEADING):
        return "jsonl"
    if _JSON_START.match(first):
        if _GHOST.match("".join(source.text.head(6)) if first.strip() == "{" else first):
            return "ghost"
        return "json" if is_json_document(source.text, by_name == "jsonl") else "jsonl"
    lines = source.text.head(_FIRST_LINES)
    start = "".join(lines)[:65536]
    if _GHOST.match(start):  # after a comment
        return "ghost"
    if len(_CONTROL_CODES.findall(start, 0, 2000)) > 2 + min(len(start), 2000) // 20:
        raise BadFileError("It is not text in a known encoding. Check it, or give --encoding.")
    if (first.lstrip().startswith("<") or suffix == "xml") and (
        name := _of_markup(source, by_name)
    ):
        return name
    if by_name in ("json", "jsonl", "csv", "feed", "html"):
        return by_name
    if by_name in ("xlsx", "parquet"):
        raise BadFileError(f"It is not really {suffix}. Name its format with --format.")
    if "__label__" in start:
        return "fasttext"
    if sum(line.startswith('{"') for line in lines) * 2 > len(lines):
        return "jsonl"
    in_folder = len(source.path.parts) > 1
    if has_header(lines, source.options, guess=not in_folder) or (
        "text" in named_columns(source.options) and not in_folder
    ):
        return "csv"
    return "lines" if source.name == STANDARD_INPUT else "text"


def _of_markup(source: Source, by_name: str) -> str | None:
    """By the root alone, since XML of any kind may have HTML inside."""
    from rootdex.indexer.readers.formats.xml_items import root_name

    root, start = root_name(source), "".join(source.text.head(200))
    if name := _ROOTS.get(root.rpartition(":")[2].lower()):
        return "wordpress" if name == "feed" and _WORDPRESS in start else name
    if by_name == "xml" or (start.lstrip().startswith("<?xml") and by_name != "html"):
        raise BadFileError(
            f"It is XML of an unknown kind (<{root[:40]}>). Convert it to JSON Lines or CSV."
        )
    return "html" if _PAGE_START.search(start) else None
