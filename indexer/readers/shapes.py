"""Records that are known by their columns, in whatever format they come, each mapped onto ours."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from rootdex.indexer.readers import publication
from rootdex.indexer.readers.columns import BODY_NAMES, fold
from rootdex.indexer.readers.plain import plain_text
from rootdex.indexer.readers.records import BadRecordError, Record, mapped
from rootdex.indexer.readers.values import as_label, as_text, at_path

Fields = dict[str, Any]


def reshaped(record: Record) -> Record:
    """Most records have no such columns, and are given back."""
    if (
        _TELLTALES.isdisjoint(record.fields)
        or record.fault
        or "predicted_category" in record.fields
    ):
        return record
    # With a text under a usual name as well, it is some program's own table.
    bodies = {n for n, v in record.fields.items() if v and "_" not in n and fold(n) in BODY_NAMES}
    fitting = (s for names, s in _SHAPES if record.fields.keys() >= set(names.split()) >= bodies)
    shape = next(fitting, None)
    try:
        found = shape(record.fields) if shape else record
    except BadRecordError as error:
        found = Record(None, record.fields, str(error))
    found.line, found.sheet = record.line, record.sheet
    found.is_revision |= record.is_revision
    return found


def _first(fields: Fields, *paths: str) -> str:
    """The first value at these dotted paths."""
    for path in paths:
        found = at_path(fields, path)
        for value in found if isinstance(found, list) else [found]:
            with suppress(BadRecordError):  # an object with no name says nothing
                if label := as_label(value, "text"):
                    return label
    return ""


def _plain(fields: Fields, *paths: str) -> str:
    return plain_text(_first(fields, *paths))


def _joomla(row: Fields) -> Record:
    starts = _first(row, "publish_up").removeprefix("0000-00-00 00:00:00")
    parts = (plain_text(as_text(row.get(name), "text")) for name in ("introtext", "fulltext"))
    fields = {
        "text": "\n".join(filter(None, parts)),
        "date": starts or _first(row, "created"),
        "updated": _first(row, "modified"),
        "tags": row.get("tags") or [t.strip() for t in _first(row, "metakey").split(",") if t],
    }
    record = mapped(fields, row, ("introtext", "fulltext", "metakey", "modified"))
    record.unpublished = publication.joomla_status(
        _first(row, "state"), _first(row, "access"), starts
    )
    return record


def _wordpress_row(row: Fields) -> Record:
    fields = {"text": _plain(row, "post_content"), "summary": _plain(row, "post_excerpt")}
    record = mapped(fields, row, ("post_content", "post_excerpt", "post_password"))
    record.unpublished = publication.wordpress_status(
        *(_first(row, name) for name in ("post_status", "post_type", "post_password", "guid"))
    )
    return record


def _wordpress_api(post: Fields) -> Record:
    fields = {
        "title": _plain(post, "title"),
        "text": _plain(post, "content"),
        "summary": _plain(post, "excerpt"),
    }
    record = mapped(fields, post, ("title", "content", "excerpt", "password", "_links"))
    password = "yes" if at_path(post, "content.protected") else ""
    status, kind, url = (_first(post, name) for name in ("status", "type", "link"))
    record.unpublished = publication.wordpress_status(status, kind, password, url)
    return record


def _json_feed(item: Fields) -> Record:
    fields = {
        "text": _plain(item, "content_html") or _first(item, "content_text"),
        "date": _first(item, "date_published", "date_modified"),
        "updated": _first(item, "date_modified"),
        "author": _first(item, "authors.name", "author"),
    }
    spent = ("content_html", "content_text", "date_published", "date_modified", "authors")
    return mapped(fields, item, spent)


def _news_please(item: Fields) -> Record:
    """It has a `text` too, which is always empty."""
    return mapped({"text": _first(item, "maintext", "text")}, item, ("maintext", "text"))


def _ninjs(given: Fields) -> Record:
    """Versions 1 to 3, which differ in letter case and in having lists for single values."""
    item = {name.lower(): value for name, value in given.items()}
    bodies = ("bodies.value", "body_html", "body_xhtml", "body_text", "body_nitf")
    lists = [item.get(name) for name in ("service", "subjects", "subject")]
    uri = _first(item, "uri", "guid")
    fields = {
        "id": uri,
        "title": _plain(item, "headlines.value", "headline", "title"),
        "text": _plain(item, *bodies),
        "summary": _plain(item, "descriptions.value", "description_html", "description_text"),
        "category": at_path({"names": next(filter(None, lists), None)}, "names.name"),
        "tags": item.get("keywords"),
        "date": _first(item, "firstcreated", "contentcreated", "versioncreated"),
        "updated": _first(item, "versioncreated"),
        "version": _first(item, "version"),
        "url": uri if uri.startswith("http") else "",
        "author": _first(item, "by", "byline"),
        "city": _first(item, "located"),
        "language": _first(item, "language"),
    }
    status, kind = _first(item, "pubstatus"), _first(item, "type")
    plain = {n: v for n, v in item.items() if isinstance(v, str | int) and not _NINJS_READ.match(n)}
    fields = plain | {name: value for name, value in fields.items() if value or name == "text"}
    record = publication.wire_record(
        fields, status, kind, _first(item, "embargoed", "embargoeduntil")
    )
    record.spent = given
    return record


_NINJS_READ = re.compile("body_|description_|headline|.*created|uri|guid|by|located|pubstatus")
_NINJS_KEYS = (
    "pubstatus pubStatus versioncreated versionCreated bodies body_html body_text body_xhtml"
)
# The first column of each is rare in other files.
_SHAPES: list[tuple[str, Callable[[Fields], Record]]] = [
    ("introtext fulltext", _joomla),
    ("post_content", _wordpress_row),
    ("date_gmt content", _wordpress_api),
    ("content_html", _json_feed),
    ("content_text", _json_feed),
    ("date_download maintext", _news_please),
    *((f"{key} uri", _ninjs) for key in _NINJS_KEYS.split()),
    ("pubstatus guid", _ninjs),
]
_TELLTALES = frozenset(names.split()[0] for names, _ in _SHAPES)
