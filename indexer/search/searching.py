"""Runs a search over one archive or several: hits with highlights, and exact facets."""

import html
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from rootdex.indexer.cluster import ClusterError
from rootdex.indexer.schema.documents import shown
from rootdex.indexer.schema.metadata import Metadata
from rootdex.indexer.schema.spellings import Spellings
from rootdex.indexer.search.facets import (
    aggregations,
    facet_filters,
    facets_in,
    shared_spellings,
    where_filters,
)
from rootdex.indexer.search.marks import FRAGMENT_LENGTH, FRAGMENTS, Marker
from rootdex.indexer.search.matching import Matcher, Searchable, relaxation, suggestion
from rootdex.indexer.search.order import Order
from rootdex.indexer.search.query import BadQuery, Clause, Query, with_plain_dates
from rootdex.indexer.search.results import SearchHit, SearchResult
from rootdex.indexer.storage.store import Hit
from rootdex.indexer.threads import map_ahead

SearchState = tuple[Searchable, Spellings]
Result = TypeVar("Result")

_LARGEST_PAGE = 2000
# Private-use characters mark a match, so that the text is escaped here and not by the engine.
_OPEN, _CLOSE = "\ue000", "\ue001"
_MARKED = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")


def search(searchable: Searchable, spellings: Spellings, query: Query) -> SearchResult:
    return Search({"": (searchable, spellings)}, query).result()


def engine_query(searchable: Searchable, spellings: Spellings, query: Query) -> dict[str, Any]:
    return Search({"": (searchable, spellings)}, query).bodies()[""]


def matching(searchable: Searchable, spellings: Spellings, query: Query) -> Clause:
    """Everything that the search finds, as one clause. It is never relaxed."""
    metadata = searchable.store.metadata
    filters = [
        *facet_filters(metadata, with_plain_dates(query, [metadata]), spellings).values(),
        *where_filters(searchable.store, query),
    ]
    return {"bool": {"filter": [Matcher(searchable, query).clause(), *filters]}}


class Search:
    """Each archive is asked for a whole page, and the best of those make the page."""

    def __init__(
        self,
        archives: Mapping[str, SearchState],
        query: Query,
        with_origin: Callable[[Any, str, str], Any] | None = None,
    ) -> None:
        """`with_origin` adds an archive's name and language to a hit or a reading."""
        self._with_origin = with_origin
        self._metadata = {name: each[0].store.metadata for name, each in archives.items()}
        self._query = with_plain_dates(query, self._metadata.values())
        is_alone = len(archives) == 1
        self._spellings = shared_spellings(() if is_alone else (s for _, s in archives.values()))
        self._parts = self._each(lambda name: _Part(*archives[name], query, is_alone))

    def result(self) -> SearchResult:
        query, matchers = self._query, {name: part.matcher for name, part in self._parts.items()}
        result = self._hits(0)
        if not result["total"] and query.has_words:
            nearness = self._each(lambda name: matchers[name].nearness())
            missing, unmatched = relaxation(list(nearness.values()))
            if missing and query.match == "all":
                result = self._hits(missing)
                result["relaxed"] = True
            result["unmatched"] = unmatched
        result["suggestion"] = suggestion(list(matchers.values()))
        result["readings"] = [
            self._from(name, reading)
            for name, matcher in matchers.items()
            for reading in matcher.meaning.described()
        ]
        return result

    def bodies(self) -> dict[str, dict[str, Any]]:
        order = Order(self._metadata, self._query)
        return self._each(lambda name: self._parts[name].body(self._query, 0) | order.request(name))

    def _hits(self, missing: int) -> SearchResult:
        """As many as were asked for, which may be more than the engine gives at once."""
        query = self._query
        result = self._page(replace(query, size=min(query.size, _LARGEST_PAGE)), missing)
        while result["next"] and not query.before and (left := query.size - len(result["hits"])):
            rest = replace(query, size=min(left, _LARGEST_PAGE), after=result["next"], facets=())
            further = self._page(rest, missing)
            result["hits"] += further["hits"]
            result["next"] = further["next"]
        return result

    def _page(self, query: Query, missing: int) -> SearchResult:
        order, parts = Order(self._metadata, query), self._parts
        replies = self._each(lambda name: parts[name].ask(query, missing, order.request(name)))
        found = order.merged({name: reply["hits"]["hits"] for name, reply in replies.items()})
        hits, is_more = found[: query.size], len(found) > query.size
        has_previous, has_next = (is_more, True) if query.before else (bool(query.after), is_more)
        if query.before:
            hits.reverse()
        totals = {name: reply["hits"]["total"]["value"] for name, reply in replies.items()}
        counted = [reply.get("aggregations", {}) for reply in replies.values()]
        uncategorised = [each["topic"]["none"]["doc_count"] for each in counted if "topic" in each]
        result: SearchResult = {
            "total": sum(totals.values()),
            "hits": [self._from(name, parts[name].shown(hit)) for name, hit in hits],
            "facets": facets_in(counted, self._spellings),
            "uncategorised": sum(uncategorised) if uncategorised else None,
            "relaxed": False,
            "unmatched": [],
            "suggestion": None,
            "readings": [],
            "previous": order.cursor(*hits[0]) if hits and has_previous else None,
            "next": order.cursor(*hits[-1]) if hits and has_next else None,
        }
        if self._with_origin:
            result["archives"] = totals
        return result

    def _from(self, name: str, found: Result) -> Result:
        if self._with_origin:
            found = self._with_origin(found, name, self._metadata[name].language)
        return found

    def _each(self, work: Callable[[str], Result]) -> dict[str, Result]:
        """By archive. Several wait for the cluster at the same time."""
        names = list(self._metadata)
        try:
            done = map_ahead(work, names, len(names)) if names[1:] else map(work, names)
            return dict(zip(names, done, strict=True))
        except ClusterError as error:
            if "maxClauseCount" not in str(error):
                raise
            raise BadQuery(
                "With its synonyms, that query is too long for the cluster. Shorten it."
            ) from error


class _Part:
    """One archive's part in a search."""

    def __init__(
        self, searchable: Searchable, spellings: Spellings, query: Query, is_alone: bool
    ) -> None:
        self._store, self._spellings, self._is_alone = searchable.store, spellings, is_alone
        self.matcher = Matcher(searchable, query)
        self._marker = Marker(self.matcher.meaning)

    def body(self, query: Query, missing: int) -> dict[str, Any]:
        """All but the order."""
        metadata, clauses = self._store.metadata, self.matcher.clauses
        words = self.matcher.clause(missing)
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
            "aggs": aggregations(metadata, query, filters, self._is_alone),
            "size": query.size and query.size + 1,  # the extra one shows whether there is more
            "track_total_hits": True,
            "_source": {"excludes": [metadata.fields.added("roots")]},
        }
        if query.has_words and not clauses.by_forms:
            body["highlight"] = _engine_highlight(metadata, words)
        return body

    def ask(self, query: Query, missing: int, order: dict[str, Any]) -> Any:
        # Replicas score a little differently, so every page must come from the same ones.
        name, body = self._store.metadata.name, self.body(query, missing) | order
        return self._store.cluster.request("POST", name, "_search", body=body, preference="rootdex")

    def shown(self, hit: Hit) -> SearchHit:
        metadata = self._store.metadata
        article = shown(metadata, hit)
        if self.matcher.clauses.by_forms:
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
