"""RSS, RDF and Atom feeds."""

import html
import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any

import feedparser
from lxml import etree  # type: ignore[import-untyped]

from rootdex.indexer.readers import limits
from rootdex.indexer.readers.records import TOO_LARGE, BadFileError, Record
from rootdex.indexer.readers.sources import Source

_ROOT = re.compile(r"<((?:\w+:)?(?:rss|RDF|feed))(?=[\s>])[^>]*>")
_MARKS = re.compile(r"<!\[CDATA\[|\]\]>|<!--|-->|<(/?)(?:atom:|rss:)?(?:item|entry)[\s>]")
_CLOSERS = {"<![CDATA[": "]]>", "<!--": "-->"}
_BLOCK_EDGE = re.compile(r"(?=</?(?:p|div|br|li|tr|td|blockquote|figcaption|h\d)\b)", re.IGNORECASE)
_HIGH_REFERENCE = re.compile(r"&#(?:\d{5,100}|[xX][\da-fA-F]{4,100});")


def read_feed(source: Source) -> Iterator[Record]:
    """Item by item, so that a site's whole export fits in memory and a fault stays in its item."""
    root = _ROOT.search("".join(source.text.head(200)))
    if not root:
        raise BadFileError("It is not an RSS, RDF or Atom feed. Name its format with --format.")
    closing = f"</{root[1]}>"
    for item in _items(source.text.pieces(), closing):
        if not item.fault:
            try:
                item.fields = _fields(_entry(f"{root[0]}{item.raw}{closing}"))
            except (ValueError, OverflowError, LookupError, AssertionError):
                item.fault = "The item's markup is broken. Fix it, or fetch the feed again."
        yield item


def _items(pieces: Iterator[str], closing: str) -> Iterator[Record]:
    """Each item's markup."""
    parts: list[str] = []
    line, size, first_line = 1, 0, 0
    awaited, is_whole = "", False
    for piece in pieces:
        start = 0
        for mark in _MARKS.finditer(piece):
            if awaited or mark[0] in ("]]>", "-->", *_CLOSERS):
                # Within CDATA or a comment, only its own end counts.
                if not awaited:
                    awaited = _CLOSERS.get(mark[0], "")
                elif mark[0] == awaited:
                    awaited = ""
            elif not mark[1]:
                if first_line:
                    yield _unclosed(first_line, [*parts, piece[start : mark.start()]])
                parts, size, first_line, start = [], 0, line, mark.start()
            elif first_line:
                raw = "".join([*parts, piece[start : mark.end()]])
                is_large = max(size, len(raw)) > limits.RECORD_SIZE
                yield (
                    Record(first_line, {}, TOO_LARGE)
                    if is_large
                    else Record(first_line, {}, raw=raw)
                )
                first_line = 0
        if first_line and (size := size + len(piece) - start) <= limits.RECORD_SIZE:
            parts.append(piece[start:])
        line += piece.endswith("\n")
        is_whole |= closing[:-1] in piece
    if first_line:
        yield _unclosed(first_line, parts)
    elif not is_whole:
        raise BadFileError("The feed is not closed, so the file may be cut short. Check its end.")


def _entry(markup: str) -> Any:
    # Some sites write an emoji as two halves, on which feedparser fails.
    markup = _HIGH_REFERENCE.sub(_character, markup)
    # As a stream: feedparser would take a string for an address to fetch.
    document = BytesIO(markup.encode())
    return feedparser.parse(document, sanitize_html=False, resolve_relative_uris=False).entries[0]


def _character(reference: re.Match[str]) -> str:
    return html.escape(html.unescape(reference[0]))


def _unclosed(line: int, parts: list[str]) -> Record:
    return Record(
        line, {}, "The item is not closed. Fix it, or fetch the feed again.", "".join(parts)
    )


def _fields(entry: Any) -> dict[str, Any]:
    bodies = [*entry.get("content", []), entry.get("summary_detail") or {}]
    link, guid = entry.get("link", ""), entry.get("id", "")
    if guid == link and "//" not in link:
        link = ""
    if guid and ":" not in guid and "//" in link:
        # A bare number is unique only within its own site.
        guid = f"{link.split('/')[2]}:{guid}"
    return {
        "id": guid if len(guid.encode()) <= limits.ID_BYTES else "",
        "title": _plain(entry.get("title_detail") or {}).replace("\n", " "),
        "text": max(map(_plain, bodies), key=len),
        "category": [tag.get("label") or tag.get("term") for tag in entry.get("tags", [])],
        "date": entry.get("published") or dict.get(entry, "updated"),
        "url": link,
        "author": entry.get("author"),
    }


def _plain(content: dict[str, str]) -> str:
    text = content.get("value", "")
    is_markup = content.get("type") != "text/plain"
    if is_markup and ("<" in text or "&" in text):
        text = _BLOCK_EDGE.sub("\n", text)
        tree = etree.HTML(
            f"<div>{text}</div>".encode(), etree.HTMLParser(encoding="utf-8", huge_tree=True)
        )
        etree.strip_elements(tree, "script", "style", with_tail=False)
        text = "".join(tree.itertext())
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))
