"""Runs a search: hits with highlights, exact facets, and cursors that page to any depth."""

import html
import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import replace
from typing import Any

import orjson

from rootdex.indexer.cluster import ClusterError
from rootdex.indexer.schema.documents import shown
from rootdex.indexer.schema.fields import BOOKKEEPING
from rootdex.indexer.schema.metadata import Metadata
from rootdex.indexer.schema.spellings import Spellings
from rootdex.indexer.search.facets import aggregations, facet_filters, facets_in, where_filters
from rootdex.indexer.search.marks import FRAGMENT_LENGTH, FRAGMENTS, Marker
from rootdex.indexer.search.matching import Matcher, Searchable
from rootdex.indexer.search.query import BadQuery, Clause, Query
from rootdex.indexer.search.results import SearchHit, SearchResult
from rootdex.indexer.storage.store import Hit, Store

_LARGEST_PAGE = 2000
# Private-use characters mark a match, so that the text is escaped here and not by the engine.
_OPEN, _CLOSE = "\ue000", "\ue001"
_MARKED = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")
_FAR_OFF = 10**15  # milliseconds, as the date of an article that has none


def search(searchable: Searchable, spellings: Spellings, query: Query) -> SearchResult:
    try:
        return _search(searchable, spellings, query)
    except ClusterError as error:
        if "maxClauseCount" not in str(error):
            raise
        raise BadQuery(
            "With its synonyms, that query is too long for the cluster. Shorten it."
        ) from error


def _search(searchable: Searchable, spellings: Spellings, query: Query) -> SearchResult:
    matcher = Matcher(searchable, query)
    pages = _Pages(searchable.store, spellings, matcher)
    result = pages.first(query, None)
    if not result["total"] and query.has_words:
        least, unmatched = matcher.nearest()
        result = pages.first(query, least) if least else result
        result["relaxed"], result["unmatched"] = bool(least), unmatched
    result["suggestion"], result["readings"] = matcher.suggestion(), matcher.meaning.described()
    return result


def matching(searchable: Searchable, spellings: Spellings, query: Query) -> Clause:
    """Everything that the search finds, as one clause. It is never relaxed."""
    metadata = searchable.store.metadata
    filters = [
        *facet_filters(metadata, query, spellings).values(),
        *where_filters(searchable.store, query),
    ]
    return {"bool": {"filter": [Matcher(searchable, query).clause(), *filters]}}


def engine_query(searchable: Searchable, spellings: Spellings, query: Query) -> dict[str, Any]:
    matcher = Matcher(searchable, query)
    return _Pages(searchable.store, spellings, matcher).body(query, matcher.clause())


class _Pages:
    def __init__(self, store: Store, spellings: Spellings, matcher: Matcher) -> None:
        self._store, self._spellings, self._matcher = store, spellings, matcher
        self._marker = Marker(matcher.meaning)

    def first(self, query: Query, least: int | None) -> SearchResult:
        """As many hits as were asked for, which may be more than the engine gives at once."""
        words = self._matcher.clause(least)
        result = self._page(replace(query, size=min(query.size, _LARGEST_PAGE)), words)
        while result["next"] and not query.before and (left := query.size - len(result["hits"])):
            rest = replace(query, size=min(left, _LARGEST_PAGE), after=result["next"], facets=())
            further = self._page(rest, words)
            result["hits"] += further["hits"]
            result["next"] = further["next"]
        return result

    def body(self, query: Query, words: Clause) -> dict[str, Any]:
        metadata, clauses = self._store.metadata, self._matcher.clauses
        filters = facet_filters(metadata, query, self._spellings)
        is_ranked = query.has_words and query.size and query.sort == "relevance"
        body: dict[str, Any] = {
            "query": {
                "bool": {
                    "filter": [words, *where_filters(self._store, query)],
                    "should": clauses.ranking() if is_ranked else [],
                }
            },
            "post_filter": {"bool": {"filter": list(filters.values())}},
            "aggs": aggregations(metadata, query, filters),
            "sort": _order(metadata, query),
            "size": query.size and query.size + 1,  # the extra one shows whether there is more
            "track_total_hits": True,
            "_source": {"excludes": [metadata.fields.added("roots")]},
        }
        if cursor := query.before or query.after:
            body["search_after"] = _sort_values(cursor)
        if query.has_words and not clauses.by_forms:
            body["highlight"] = _engine_highlight(metadata, words)
        return body

    def _page(self, query: Query, words: Clause) -> SearchResult:
        # Replicas score a little differently, so every page must come from the same ones.
        name, body = self._store.metadata.name, self.body(query, words)
        reply = self._store.cluster.request(
            "POST", name, "_search", body=body, preference="rootdex"
        )
        hits = reply["hits"]["hits"][: query.size]
        is_more = len(reply["hits"]["hits"]) > query.size
        has_previous, has_next = (is_more, True) if query.before else (bool(query.after), is_more)
        if query.before:
            hits.reverse()
        counted = reply.get("aggregations", {})
        return {
            "total": reply["hits"]["total"]["value"],
            "hits": list(map(self._shown, hits)),
            "facets": facets_in(counted),
            "uncategorised": counted["topic"]["none"]["doc_count"] if "topic" in counted else None,
            "relaxed": False,
            "unmatched": [],
            "suggestion": None,
            "readings": [],
            "previous": _cursor(hits[0]) if hits and has_previous else None,
            "next": _cursor(hits[-1]) if hits and has_next else None,
        }

    def _shown(self, hit: Hit) -> SearchHit:
        metadata = self._store.metadata
        article = shown(metadata, hit)
        if self._matcher.clauses.by_forms:
            title, text = (
                self._marker.title(article["title"]),
                self._marker.fragments(article["text"]),
            )
        else:
            title, text = (
                [
                    _MARKED.sub(r"<mark>\1</mark>", html.escape(each))
                    for each in hit.get("highlight", {}).get(path, ())
                ]
                for path in (metadata.fields.title, metadata.fields.text)
            )
        highlights = {name: found for name, found in (("title", title), ("text", text)) if found}
        return {**article, "highlights": highlights}


def _engine_highlight(metadata: Metadata, words: Clause) -> dict[str, Any]:
    """Where the index's own analyzer decides the hits, only it can say what matched."""
    sizes = {"number_of_fragments": FRAGMENTS, "fragment_size": FRAGMENT_LENGTH}
    fields = {metadata.fields.text: sizes}
    if metadata.fields.title:
        fields[metadata.fields.title] = {"number_of_fragments": 0}
    return {"pre_tags": [_OPEN], "post_tags": [_CLOSE], "fields": fields, "highlight_query": words}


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
