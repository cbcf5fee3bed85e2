"""Agency wires in the IPTC's XML formats: NewsML-G2 and NITF."""

from collections.abc import Iterator

from rootdex.indexer.readers.formats.xml_items import Element, first, read_items, values
from rootdex.indexer.readers.publication import wire_record
from rootdex.indexer.readers.records import Record
from rootdex.indexer.readers.sources import Source

# Inline content may have a prefix of its own, such as xhtml:body.
_BODY = "*[name()='body' or substring-after(name(), '_')='body']"
_NITF_TEXT = "body/body.content"
_NITF_HEADLINE = "body/body.head/hedline/hl1"
# People, places and companies are subjects too, but no sections.
_IS_SECTION = "not(@type) or contains(@type, 'abstract') or contains(@type, 'categor')"


def read_newsml(source: Source) -> Iterator[Record]:
    return read_items(source, r"(?:\w+:)?newsItem", _newsml)


def read_nitf(source: Source) -> Iterator[Record]:
    return read_items(source, r"(?:\w+:)?nitf", _nitf)


def _newsml(item: Element) -> Record:
    inline = "contentSet/inlineXML"
    fields = {
        "id": item.get("guid"),
        "title": first(item, "contentMeta/headline", f"{inline}//hl1", "itemMeta/title"),
        "text": "\n".join(values(item, f"{inline}[1]/nitf/{_NITF_TEXT}"))
        or first(item, f"{inline}//{_BODY}", inline, "contentSet/inlineData"),
        "summary": first(item, "contentMeta/description", f"{inline}//abstract"),
        "category": values(item, f"contentMeta/subject[{_IS_SECTION}]/name[1]"),
        "tags": values(
            item, f"contentMeta/keyword | contentMeta/subject[not({_IS_SECTION})]/name[1]"
        ),
        "date": first(item, "itemMeta/firstCreated", "itemMeta/versionCreated"),
        "updated": first(item, "itemMeta/versionCreated"),
        "version": item.get("version", "1"),
        "author": first(item, "contentMeta/by", "contentMeta/creator/name"),
        "source": first(item, "itemMeta/provider/name", "itemMeta/provider/@literal"),
        "city": first(item, "contentMeta/located/name"),
        "language": first(item, "contentMeta/language/@tag", "@xml:lang"),
    }
    status, kind = (
        first(item, f"itemMeta/{name}/@qcode", f"itemMeta/{name}/@uri")
        for name in ("pubStatus", "itemClass")
    )
    # An embargo with no time lasts until further notice.
    embargo = first(item, "itemMeta/embargoed") or bool(item.xpath("itemMeta/embargoed"))
    return wire_record(fields, status, kind, embargo)


def _nitf(item: Element) -> Record:
    data, subject = "head/docdata", "head/tobject/tobject.subject/@tobject.subject"
    status = first(item, f"{data}/@management-status")
    # A correction or a kill may have an id of its own, and name the story that it is about.
    about = f"{data}/@management-doc-idref | {data}/correction/@id-string"
    is_revision = status.lower() not in ("", "usable", "embargoed") or item.xpath(
        f"{data}/correction"
    )
    identifier = (is_revision and first(item, about)) or first(item, f"{data}/doc-id/@id-string")
    issued, released = (first(item, f"{data}/date.{name}/@norm") for name in ("issue", "release"))
    fields = {
        "id": identifier,
        "title": first(item, _NITF_HEADLINE, "head/title"),
        "text": "\n".join(values(item, _NITF_TEXT)),
        "summary": first(item, "body/body.head/abstract"),
        "category": values(item, f"{subject}.type")
        or values(item, "head/pubdata/@position.section"),
        "tags": values(item, f"{data}/key-list/keyword/@key"),
        "date": released or issued or first(item, "head/pubdata/@date.publication"),
        "updated": issued,
        "url": first(item, "head/pubdata/@ex-ref"),
        "author": first(item, "body/body.head/byline"),
        "source": first(item, "body/body.head/distributor", f"{data}/doc-id/@regsrc"),
        "language": first(item, "@xml:lang", "@baselang"),
    }
    return wire_record(fields, status, "", released or status.lower() == "embargoed")
