"""The order of hits, and cursors into it. Ties go by the archive's name, and then by id."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from zlib import crc32

import orjson

from rootdex.indexer.schema.fields import BOOKKEEPING
from rootdex.indexer.schema.metadata import Metadata
from rootdex.indexer.search.query import SORTS, BadQuery, Query, no_date_field
from rootdex.indexer.storage.store import Hit

_FAR_OFF = 10**15  # milliseconds, as the date of an article that has none
_LAST_DOCUMENT = 2**31 - 1


class Order:
    """For one page. With `before`, it runs backwards from the cursor."""

    def __init__(self, archives: Mapping[str, Metadata], query: Query) -> None:
        self._archives, self._query = archives, query
        self._is_backwards = bool(query.before)
        has_dates = any(each.fields.date for each in archives.values())
        self._by = query.sort
        if query.sort == "relevance" and has_dates and not query.has_words:
            self._by = "newest"
        if self._by in ("newest", "oldest") and not has_dates:
            raise no_date_field(next(iter(archives.values())))
        self._ascends = self._by in ("confidence", "oldest")
        # Scores mean nothing beside those of other words.
        words = f"{query.match} {' '.join(query.text.split())}" if self._by == "relevance" else ""
        self._shape = [self._by, query.fold, crc32(words.encode())]

    def from_the_start(self) -> "Order":
        return Order(self._archives, replace(self._query, after=None, before=None))

    def request(self, name: str) -> dict[str, Any]:
        """Its part of the body for one archive."""
        missing = "_first" if self._is_backwards else "_last"
        sort = [self._first_key(name), self._key(f"{BOOKKEEPING}.id", True, missing=missing)]
        if not (cursor := self._query.before or self._query.after):
            return {"sort": sort}
        value, identifier, archive = self._place(cursor, name)
        if name != archive:
            # All that tie with the cursor lie on one side of it: no id is before "" or after None.
            identifier = "" if name > archive else None
        if name < archive and self._is_backwards:
            # Articles written past the pipeline have no id to sort by, and None would skip them.
            sort.append(self._key("_doc", True))
            return {"sort": sort, "search_after": [value, None, _LAST_DOCUMENT]}
        return {"sort": sort, "search_after": [value, identifier]}

    def merged(self, hits: Mapping[str, list[Hit]]) -> list[tuple[str, Hit]]:
        """Each archive's hits are in order already, and the sort keeps that among equals."""
        names = sorted(hits, reverse=self._is_backwards)
        found = [(name, hit) for name in names for hit in hits[name]]
        if len(names) > 1:
            found.sort(key=lambda each: each[1]["sort"][0], reverse=self._descends(self._ascends))
        return found

    def cursor(self, name: str, hit: Hit) -> str:
        place = [*hit["sort"][:2], name if len(self._archives) > 1 else None, *self._shape]
        return urlsafe_b64encode(orjson.dumps(place)).decode().rstrip("=")

    def _first_key(self, name: str) -> dict[str, Any]:
        fields, ascends = self._archives[name].fields, self._ascends
        if self._by == "relevance":
            return self._key("_score", ascends)
        if self._by == "confidence":
            return self._key(fields.added("confidence"), ascends, missing=2)
        missing = _FAR_OFF if ascends else -_FAR_OFF
        if fields.date:
            return self._key(fields.date, ascends, missing=missing)
        # Beside archives that have dates, all its articles are undated.
        return self._key(f"{BOOKKEEPING}.undated", ascends, missing=missing, unmapped_type="long")

    def _key(self, field: str, ascends: bool, **options: Any) -> dict[str, Any]:
        return {field: {"order": "desc" if self._descends(ascends) else "asc", **options}}

    def _descends(self, ascends: bool) -> bool:
        return ascends == self._is_backwards

    def _place(self, cursor: str, name: str) -> tuple[float, str | None, str]:
        try:
            place = orjson.loads(urlsafe_b64decode(cursor + "==="))
        except ValueError:
            place = None
        match place:
            case [int() | float() as value, str() | None as identifier, str() | None as archive,
                  str(by), bool(is_folded), int(words)]:  # fmt: skip
                if by in SORTS and not isinstance(value, bool) and abs(value) < 2**63:
                    if fault := self._mismatch(archive, by, is_folded, words):
                        raise BadQuery(
                            f"That cursor is for a search {fault}. Send it with the search whose "
                            "`next` or `previous` it was, or start again from the first page."
                        )
                    return value, identifier, archive or name
        raise BadQuery("That page link is damaged. Start again from the first page.")

    def _mismatch(self, archive: str | None, by: str, is_folded: bool, words: int) -> str | None:
        if by != self._by:
            return f"with sort={by}"
        if is_folded != self._query.fold:
            return "with copies folded" if is_folded else "without copies folded"
        if archive not in (self._archives if len(self._archives) > 1 else (None,)):
            return "of other archives"
        return None if words == self._shape[-1] else "for other words"
