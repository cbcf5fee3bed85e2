"""The order of hits, and cursors into it. Ties go by the archive's name, and then by id."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Mapping
from typing import Any

import orjson

from rootdex.indexer.schema.fields import BOOKKEEPING
from rootdex.indexer.schema.metadata import Metadata
from rootdex.indexer.search.query import BadQuery, Query, no_date_field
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
        place = hit["sort"][:2] + ([name] if len(self._archives) > 1 else [])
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
            if len(self._archives) == 1:
                place = [*place, name]
            value, identifier, archive = place
            if (
                type(value) in (int, float)
                and abs(value) < 2**63
                and isinstance(identifier, str | None)
                and archive in self._archives
            ):
                return value, identifier, archive
        except (ValueError, TypeError):
            pass
        raise BadQuery("That page link is damaged. Start again from the first page.")
