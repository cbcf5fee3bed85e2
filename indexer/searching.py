"""Runs a search: hits with highlights, exact facets, and cursors that page to any depth."""

import html
import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import replace
from typing import Any

import orjson

from rootdex.indexer.documents import shown
from rootdex.indexer.fields import BOOKKEEPING
from rootdex.indexer.filters import aggregations, facet_filters, facets_in, where_filters
from rootdex.indexer.layout import Layout
from rootdex.indexer.query import BadQuery, Clause, Query, text_clause
from rootdex.indexer.spellings import Spellings
from rootdex.indexer.store import Hit, Store

_LARGEST_PAGE = 2000
_FRAGMENT_LENGTH = 180
# Private-use characters mark a match, so that the text is escaped here and not by the engine.
_OPEN, _CLOSE = "\ue000", "\ue001"
_MARKED = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")
_FAR_OFF = 10**15  # milliseconds, as the date of an article that has none


def search(store: Store, spellings: Spellings, query: Query) -> dict[str, Any]:
    result = _page(store, spellings, replace(query, size=min(query.size, _LARGEST_PAGE)))
    while result["next"] and not query.before and (left := query.size - len(result["hits"])):
        rest = replace(query, size=min(left, _LARGEST_PAGE), after=result["next"], facets=())
        further = _page(store, spellings, rest)
        result["hits"] += further["hits"]
        result["next"] = further["next"]
    return result


def matching(layout: Layout, spellings: Spellings, query: Query) -> Clause:
    """Everything that the search finds, as one clause."""
    filters = [*facet_filters(layout, query, spellings).values(), *where_filters(layout, query)]
    return {"bool": {"filter": [text_clause(layout, query), *filters]}}


def search_body(layout: Layout, spellings: Spellings, query: Query) -> dict[str, Any]:
    filters = facet_filters(layout, query, spellings)
    words = text_clause(layout, query)
    body: dict[str, Any] = {
        "query": {"bool": {"must": words, "filter": where_filters(layout, query)}},
        "post_filter": {"bool": {"filter": list(filters.values())}},
        "aggs": aggregations(layout, query, filters),
        "sort": _order(layout, query),
        "size": query.size and query.size + 1,  # the extra one shows whether there is more
        "track_total_hits": True,
        "_source": {"excludes": [layout.fields.added("roots")]},
    }
    if cursor := query.before or query.after:
        body["search_after"] = _sort_values(cursor)
    if query.has_words:
        fields = {layout.fields.text: {"number_of_fragments": 2, "fragment_size": _FRAGMENT_LENGTH}}
        if layout.fields.title:
            fields[layout.fields.title] = {"number_of_fragments": 0}
        body["highlight"] = {"pre_tags": [_OPEN], "post_tags": [_CLOSE], "fields": fields}
    return body


def _page(store: Store, spellings: Spellings, query: Query) -> dict[str, Any]:
    layout = store.layout
    # Replicas score a little differently, so every page must come from the same ones.
    reply = store.cluster.request(
        "POST",
        layout.name,
        "_search",
        body=search_body(layout, spellings, query),
        preference="rootdex",
    )
    hits = reply["hits"]["hits"][: query.size]
    is_more = len(reply["hits"]["hits"]) > query.size
    has_previous, has_next = (is_more, True) if query.before else (bool(query.after), is_more)
    if query.before:
        hits.reverse()
    counted = reply.get("aggregations", {})
    return {
        "total": reply["hits"]["total"]["value"],
        "hits": [_shown_hit(layout, hit) for hit in hits],
        "facets": facets_in(counted),
        "uncategorised": counted["topic"]["none"]["doc_count"] if "topic" in counted else None,
        "previous": _cursor(hits[0]) if hits and has_previous else None,
        "next": _cursor(hits[-1]) if hits and has_next else None,
    }


def _order(layout: Layout, query: Query) -> list[dict[str, Any]]:
    def key(field: str, ascending: bool, **options: Any) -> dict[str, Any]:
        return {field: {"order": "asc" if ascending != bool(query.before) else "desc", **options}}

    if query.sort == "confidence":
        first = key(layout.fields.added("confidence"), True, missing=2)
    elif query.sort == "relevance" and (query.has_words or not layout.fields.date):
        first = key("_score", False)
    elif layout.fields.date:
        oldest = query.sort == "oldest"
        first = key(layout.fields.date, oldest, missing=_FAR_OFF if oldest else -_FAR_OFF)
    else:
        raise BadQuery(f"{layout.name} has no date field. Adopt it again with --date-field.")
    return [first, key(f"{BOOKKEEPING}.id", True, missing="_first" if query.before else "_last")]


def _cursor(hit: Hit) -> str:
    return urlsafe_b64encode(orjson.dumps(hit["sort"])).decode().rstrip("=")


def _sort_values(cursor: str) -> list[Any]:
    try:
        value, identifier = orjson.loads(urlsafe_b64decode(cursor + "==="))
        if (
            type(value) in (int, float)
            and abs(value) < 2**63
            and isinstance(identifier, str | None)
        ):
            return [value, identifier]
    except (ValueError, TypeError):
        pass
    raise BadQuery("That page link is damaged. Start again from the first page.")


def _shown_hit(layout: Layout, hit: Hit) -> dict[str, Any]:
    found = hit.get("highlight", {})
    highlights = {
        name: [_MARKED.sub(r"<mark>\1</mark>", html.escape(fragment)) for fragment in found[path]]
        for name, path in (("title", layout.fields.title), ("text", layout.fields.text))
        if path in found
    }
    return shown(layout, hit) | {"highlights": highlights}
