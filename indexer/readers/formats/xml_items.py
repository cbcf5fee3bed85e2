"""Cuts XML into its items and parses each alone.

So a site's whole export fits in memory, a fault stays in its item, and no DTD is ever read.
"""

import html
import re
from collections.abc import Callable, Iterator
from typing import Any

from lxml import etree  # type: ignore[import-untyped]

from rootdex.indexer.readers import limits
from rootdex.indexer.readers.plain import BLOCKS, plain_text, tidied
from rootdex.indexer.readers.records import TOO_LARGE, BadFileError, Record
from rootdex.indexer.readers.sources import Source

Element = Any
Mapping = Callable[[Element], Record | None]
"""None for an element that is no record."""

_FIRST_LINES = 200
_PROLOG = re.compile(r"<!--.*?(?:-->|\Z)|<\?[^>]*|<(!ENTITY)|<![^<>\[]*|<([\w:.-]+)", re.DOTALL)
_CLOSERS = {"<![CDATA[": "]]>", "<!--": "-->"}
_INLINE = "a|b|i|u|em|strong|span|font|center|sub|sup|img|iframe|script|style|tbody|thead"
# Sites write HTML's entities and unclosed tags straight into XML, and bare signs too.
_NOT_XML = re.compile(
    r"(?P<kept><!\[CDATA\[.*?\]\]>|<!--.*?-->|&(?:amp|lt|gt|quot);)"
    rf"|(?P<entity>&#?\w{{1,32}};)|&|<(?![^\W\d]|[/?])"
    rf"|(?P<start></?)(?:\w++:)?(?P<tag>(?i:{BLOCKS}|{_INLINE})(?:[\s/][^<>]*+)?>)",
    re.DOTALL,
)
_CONTROL_CODES = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_BROKEN = "The item's markup is broken. Fix it, or fetch the file again."


def root_name(source: Source) -> str:
    """With any prefix. Empty where the text has no element."""
    for found in _PROLOG.finditer("".join(source.text.head(_FIRST_LINES))):
        if found[1]:
            raise BadFileError("It defines XML entities, which are not read. Remove its DOCTYPE.")
        if found[2]:
            return found[2]
    return ""


def read_items(source: Source, tags: str, mapping: Mapping) -> Iterator[Record]:
    """`tags` is a regex. Names lose the item's own prefix, and have `_` after any other."""
    if not (root := root_name(source)):
        raise BadFileError("It is not XML. Name its format with --format.")
    for item in _items(source.text.pieces(), tags, f"</{root}"):
        if item.fault:
            yield item
        elif (element := _parsed(item.raw or "")) is None:
            yield Record(item.line, {}, _BROKEN, item.raw)
        elif record := mapping(element):
            record.line = item.line
            yield record


def values(element: Element, path: str) -> list[str]:
    """The text of each element or attribute that an XPath finds, if it has any."""
    found = (each if isinstance(each, str) else text_of(each) for each in element.xpath(path))
    return [str(text).strip() for text in found if text.strip()]


def first(element: Element, *paths: str) -> str:
    return next((text for path in paths for text in values(element, path)), "")


def text_of(element: Element) -> str:
    text = "".join(element.itertext()) if len(element) else element.text or ""
    is_plain = element.get("type") in ("text", "text/plain") or text.lstrip().startswith("http")
    return tidied(text) if is_plain and "</" not in text else plain_text(text)


def _parsed(markup: str) -> Element:
    well_formed = _CONTROL_CODES.sub(" ", _NOT_XML.sub(_escaped, markup))
    # It recovers from prefixes that only the root declares. Any other fault spoils the item.
    parser = etree.XMLParser(recover=True, resolve_entities=False, remove_comments=True)
    try:
        item = etree.fromstring(well_formed.encode(errors="replace"), parser)
    except etree.XMLSyntaxError:
        return None
    if item is None or any(
        e.domain_name != "NAMESPACE" for e in parser.error_log.filter_from_errors()
    ):
        return None
    own = _name(item)[0]
    for element in item.iter(etree.Element):
        if ":" in element.tag or "}" in element.tag:
            prefix, name = _name(element)
            element.tag = name if prefix in ("", own) else f"{prefix}_{name}"
    return item


def _name(element: Element) -> tuple[str, str]:
    prefix, _, name = element.tag.rpartition("}")[2].rpartition(":")
    return element.prefix or prefix.replace(":", "_"), name


def _escaped(found: re.Match[str]) -> str:
    """HTML's tags become text, as feeds should have written them."""
    if found["tag"]:
        return html.escape(found["start"] + found["tag"])
    return found["kept"] or html.escape(html.unescape(found[0]) if found["entity"] else found[0])


def _items(pieces: Iterator[str], tags: str, closing: str) -> Iterator[Record]:
    """Each item's markup."""
    marks = re.compile(rf"<!\[CDATA\[|\]\]>|<!--|-->|<(/?)(?:{tags})(?:\s*>|\s)")
    parts: list[str] = []
    line, size, first_line = 1, 0, 0
    awaited, is_whole = "", False
    for piece in pieces:
        start = 0
        for mark in marks.finditer(piece):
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
                yield Record(first_line, {}, *((TOO_LARGE,) if is_large else ("", raw)))
                first_line = 0
        if first_line and (size := size + len(piece) - start) <= limits.RECORD_SIZE:
            parts.append(piece[start:])
        line += piece.endswith("\n")
        is_whole |= closing in piece
    if first_line:
        yield _unclosed(first_line, parts)
    elif not is_whole:
        raise BadFileError("The XML is not closed, so the file may be cut short. Check its end.")


def _unclosed(line: int, parts: list[str]) -> Record:
    return Record(
        line, {}, "The item is not closed. Fix it, or fetch the file again.", "".join(parts)
    )
