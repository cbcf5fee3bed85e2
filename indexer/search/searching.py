"""Runs a search over one archive or several: hits with highlights, and exact facets."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar, cast

from rootdex.indexer.cluster import ClusterError
from rootdex.indexer.schema.spellings import Spellings
from rootdex.indexer.search.column_counts import listed
from rootdex.indexer.search.facets import FACETS, facets_in
from rootdex.indexer.search.matching import relaxation, suggestion
from rootdex.indexer.search.order import Order
from rootdex.indexer.search.part import Part, Reply
from rootdex.indexer.search.query import NOTHING, BadQuery, Clause, Query, with_plain_dates
from rootdex.indexer.search.results import Facets, SearchResult
from rootdex.indexer.search.searchable import Searchable
from rootdex.indexer.search.selection import Selection
from rootdex.indexer.search.topics import in_categories, shared_spellings, with_sections
from rootdex.indexer.search.unknown import (
    describe_unknown,
    require_columns,
    unknown_categories,
    unknown_columns,
)
from rootdex.indexer.threads import map_ahead

SearchState = tuple[Searchable, Spellings]
Result = TypeVar("Result")

_LARGEST_PAGE = 2000


def search(searchable: Searchable, spellings: Spellings, query: Query) -> SearchResult:
    return Search({"": (searchable, spellings)}, query).result()


def engine_query(searchable: Searchable, spellings: Spellings, query: Query) -> dict[str, Any]:
    return Search({"": (searchable, spellings)}, query).bodies()[""]


def matching(searchable: Searchable, spellings: Spellings, query: Query) -> Clause:
    """Everything that the search finds, as one clause. It is never relaxed or folded."""
    store = searchable.store
    selection = Selection(searchable, spellings, with_plain_dates(query, [store.metadata]))
    unknown = unknown_categories([selection], query.categories)
    for each in unknown + unknown_columns([selection], [name for name, _ in query.where]):
        store.progress.note(describe_unknown(each, store.metadata.name))
    return selection.articles()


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
        self._selections = self._each(lambda name: Selection(*archives[name], self._query))
        self._parts = {name: Part(name, each, is_alone) for name, each in self._selections.items()}

    def result(self) -> SearchResult:
        query, selections = self._query, list(self._selections.values())
        matchers = {name: each.matcher for name, each in self._selections.items()}
        result = self._hits()
        if not result["total"] and query.has_words:
            nearness = self._each(lambda name: matchers[name].nearness())
            missing, unmatched = relaxation(list(nearness.values()))
            if missing and query.match == "all":
                for selection in selections:
                    selection.missing = missing
                result = self._hits()
                result["relaxed"] = True
            result["unmatched"] = unmatched
        result["unknown"] = unknown_categories(selections, query.categories)
        if not result["total"]:
            result["unknown"] += unknown_columns(selections, [name for name, _ in query.where])
        result["suggestion"] = suggestion(list(matchers.values()))
        result["readings"] = [
            self._from(name, reading)
            for name, matcher in matchers.items()
            for reading in matcher.meaning.described()
        ]
        return result

    def bodies(self) -> dict[str, dict[str, Any]]:
        order = Order(self._metadata, self._query)
        return self._each(lambda name: self._parts[name].body(self._query, order))

    def _hits(self) -> SearchResult:
        """As many as were asked for, which may be more than the engine gives at once."""
        query = self._query
        result = self._page(
            replace(query, size=_LARGEST_PAGE) if query.size > _LARGEST_PAGE else query
        )
        while result["next"] and not query.before and (left := query.size - len(result["hits"])):
            rest = replace(query, size=min(left, _LARGEST_PAGE), after=result["next"], facets=())
            further = self._page(rest)
            result["hits"] += further["hits"]
            result["next"] = further["next"]
        return result

    def _page(self, query: Query) -> SearchResult:
        order, parts = Order(self._metadata, query), self._parts
        replies = self._each(lambda name: parts[name].ask(query, order))
        found = order.merged({name: reply.hits for name, reply in replies.items()})
        hits, is_more = found[: query.size], len(found) > query.size
        has_previous, has_next = (is_more, True) if query.before else (bool(query.after), is_more)
        if query.before:
            hits.reverse()
        totals = {name: reply.total for name, reply in replies.items()}
        counted = [reply.aggregations for reply in replies.values()]
        uncategorised = [each["topic"]["none"]["doc_count"] for each in counted if "topic" in each]
        facets, more = self._facets(query, list(replies.values()))
        repeated = {name: reply.repeated for name, reply in replies.items() if query.fold}
        result: SearchResult = {
            "total": sum(totals.values()),
            "hits": [self._from(n, parts[n].shown(hit, repeated.get(n))) for n, hit in hits],
            "facets": facets,
            "more": more,
            "uncategorised": sum(uncategorised) if uncategorised else None,
            "relaxed": False,
            "unmatched": [],
            "unknown": [],
            "suggestion": None,
            "readings": [],
            "previous": order.cursor(*hits[0]) if hits and has_previous else None,
            "next": order.cursor(*hits[-1]) if hits and has_next else None,
        }
        if query.fold:
            copies = sum(sum(each.values()) - len(each) for each in repeated.values())
            result["stories"] = result["total"] - copies
        if self._with_origin:
            result["archives"] = totals
        return result

    def _facets(self, query: Query, replies: list[Reply]) -> tuple[Facets, dict[str, int]]:
        facets, more = facets_in([each.aggregations for each in replies], self._spellings), {}
        if "topic" in facets:
            facets["topic"] = with_sections(facets["topic"], partial(self._recount, "topic"))
        selections = list(self._selections.values())
        for name in (each for each in query.facets if each not in FACETS):
            tallies = [each.tallies[name] for each in replies]
            if not any(each.counts for each in tallies):
                require_columns(selections, name)
            key = selections[0].columns.key
            chosen = [value for column, value in query.where if key(column) == key(name)]
            facets[name], more[name] = listed(tallies, query, chosen, partial(self._recount, name))
        return cast(Facets, facets), more

    def _recount(self, facet: str, values: list[str]) -> list[int]:
        """The total that each value gives as the facet's filter."""

        def count(name: str) -> list[int]:
            selection = self._selections[name]
            if facet == "topic":
                within = partial(in_categories, self._metadata[name], selection.spellings)
                return selection.count_each(facet, [within([each]) or NOTHING for each in values])
            return selection.count_each(facet, list(map(selection.columns[facet].equal_to, values)))

        return list(map(sum, zip(*self._each(count).values(), strict=True))) if values else []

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
