"""Runs a search: hits with highlights, exact facets, and cursors that page to any depth."""

import html
import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import replace
from typing import Any, cast

import orjson

from rootdex.indexer.schema.documents import shown
from rootdex.indexer.schema.fields import BOOKKEEPING
from rootdex.indexer.schema.metadata import Metadata
from rootdex.indexer.schema.spellings import Spellings
from rootdex.indexer.search.facets import aggregations, facet_filters, facets_in, where_filters
from rootdex.indexer.search.query import BadQuery, Clause, Query, text_clause
from rootdex.indexer.search.results import SearchHit, SearchResult
from rootdex.indexer.storage.store import Hit, Store

_LARGEST_PAGE = 2000
_FRAGMENT_LENGTH = 180
# Private-use characters mark a match, so that the text is escaped here and not by the engine.
_OPEN, _CLOSE = "\ue000", "\ue001"
_MARKED = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")
_FAR_OFF = 10**15  # milliseconds, as the date of an article that has none


def search(store: Store, spellings: Spellings, query: Query) -> SearchResult:
    result = _page(store, spellings, replace(query, size=min(query.size, _LARGEST_PAGE)))
    while result["next"] and not query.before and (left := query.size - len(result["hits"])):
        rest = replace(query, size=min(left, _LARGEST_PAGE), after=result["next"], facets=())
        further = _page(store, spellings, rest)
        result["hits"] += further["hits"]
        result["next"] = further["next"]
    return result


def matching(metadata: Metadata, spellings: Spellings, query: Query) -> Clause:
    """Everything that the search finds, as one clause."""
    filters = [*facet_filters(metadata, query, spellings).values(), *where_filters(metadata, query)]
    return {"bool": {"filter": [text_clause(metadata, query), *filters]}}


def search_body(metadata: Metadata, spellings: Spellings, query: Query) -> dict[str, Any]:
    filters = facet_filters(metadata, query, spellings)
    words = text_clause(metadata, query)
    body: dict[str, Any] = {
        "query": {"bool": {"must": words, "filter": where_filters(metadata, query)}},
        "post_filter": {"bool": {"filter": list(filters.values())}},
        "aggs": aggregations(metadata, query, filters),
        "sort": _order(metadata, query),
        "size": query.size and query.size + 1,  # the extra one shows whether there is more
        "track_total_hits": True,
        "_source": {"excludes": [metadata.fields.added("roots")]},
    }
    if cursor := query.before or query.after:
        body["search_after"] = _sort_values(cursor)
    if query.has_words:
        fields = {
            metadata.fields.text: {"number_of_fragments": 2, "fragment_size": _FRAGMENT_LENGTH}
        }
        if metadata.fields.title:
            fields[metadata.fields.title] = {"number_of_fragments": 0}
        body["highlight"] = {"pre_tags": [_OPEN], "post_tags": [_CLOSE], "fields": fields}
    return body


def _page(store: Store, spellings: Spellings, query: Query) -> SearchResult:
    metadata = store.metadata
    # Replicas score a little differently, so every page must come from the same ones.
    reply = store.cluster.request(
        "POST",
        metadata.name,
        "_search",
        body=search_body(metadata, spellings, query),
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
        "hits": [_shown_hit(metadata, hit) for hit in hits],
        "facets": facets_in(counted),
        "uncategorised": counted["topic"]["none"]["doc_count"] if "topic" in counted else None,
        "previous": _cursor(hits[0]) if hits and has_previous else None,
        "next": _cursor(hits[-1]) if hits and has_next else None,
    }


def _order(metadata: Metadata, query: Query) -> list[dict[str, Any]]:
    def key(field: str, ascending: bool, **options: Any) -> dict[str, Any]:
        return {field: {"order": "asc" if ascending != bool(query.before) else "desc", **options}}

    if query.sort == "confidence":
        first = key(metadata.fields.added("confidence"), True, missing=2)
    elif query.sort == "relevance" and (query.has_words or not metadata.fields.date):
        first = key("_score", False)
    elif metadata.fields.date:
        oldest = query.sort == "oldest"
        first = key(metadata.fields.date, oldest, missing=_FAR_OFF if oldest else -_FAR_OFF)
    else:
        raise BadQuery(f"{metadata.name} has no date field. Adopt it again with --date-field.")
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


def _shown_hit(metadata: Metadata, hit: Hit) -> SearchHit:
    found = hit.get("highlight", {})
    highlights = {
        name: [_MARKED.sub(r"<mark>\1</mark>", html.escape(fragment)) for fragment in found[path]]
        for name, path in (("title", metadata.fields.title), ("text", metadata.fields.text))
        if path in found
    }
    return cast(SearchHit, shown(metadata, hit, highlights=highlights))
