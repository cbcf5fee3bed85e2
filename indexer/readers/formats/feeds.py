"""RSS, RDF and Atom feeds, with any elements of an agency's own."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from rootdex.indexer.readers import limits
from rootdex.indexer.readers.columns import BODY_NAMES, fold
from rootdex.indexer.readers.formats.xml_items import Element, first, read_items, text_of, values
from rootdex.indexer.readers.records import Record, mapped
from rootdex.indexer.readers.sources import Source

_SUMMARIES = ("description", "summary", "dc_description")
_DATES = ("pubDate", "published", "issued", "dcterms_issued", "updated", "dc_date", "modified")
_AUTHORS = ("dc_creator", "author")
_STANDARD = {"guid", "id", "title", "link", "category", "dc_subject", "content_encoded"}
_STANDARD.update(_SUMMARIES, _DATES, _AUTHORS)


def read_feed(source: Source) -> Iterator[Record]:
    return read_items(source, "(?:atom:|rss:)?(?:item|entry)", _record)


def _record(item: Element) -> Record:
    elements = _children(item)
    texts = {name: value for name, value in elements.items() if isinstance(value, str)}
    bodies = [name for name in texts if name == "content_encoded" or fold(name) in BODY_NAMES]
    summary = next(filter(None, map(texts.get, _SUMMARIES)), "")
    text = max(map(texts.__getitem__, bodies), key=len, default="")
    guid = first(item, "guid", "id", "@*[name()='rdf:about']")
    link = first(item, "link[not(@rel) or @rel='alternate']/@href", "link")
    if not link and "//" in guid and item.xpath("guid[not(@isPermaLink='false')] | id"):
        link = guid
    if guid and ":" not in guid and "//" in link:
        # A bare number is unique only within its own site.
        guid = f"{link.split('/')[2]}:{guid}"
    labels = "category/@label | category[not(@label)]/@term | category[not(@term)] | dc_subject"
    fields = {
        "id": guid if len(guid.encode()) <= limits.ID_BYTES else "",
        "title": first(item, "title", "dc_title").replace("\n", " "),
        "text": text or summary,
        "summary": summary if text and summary.rstrip("[]…. ") not in text else "",
        "category": values(item, labels),
        "date": first(item, *_DATES),
        "url": link,
        "author": first(item, "author/name", *_AUTHORS),
    }
    record = mapped(fields, elements, {*_STANDARD, *bodies})
    record.guessed_category = True
    return record


def _children(element: Element) -> dict[str, Any]:
    """By name, with a list where it repeats. A picture or an enclosure gives its address."""
    found = defaultdict(list)
    for child in element.iterchildren("*"):
        is_group = len(child) and not (child.text or "").strip() and child.tag not in _STANDARD
        is_group = is_group and fold(child.tag) not in BODY_NAMES
        if value := _children(child) if is_group else text_of(child) or child.get("url"):
            found[child.tag].append(value)
    return {name: each[0] if len(each) == 1 else each for name, each in found.items()}
