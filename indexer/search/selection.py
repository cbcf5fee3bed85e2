"""The articles that a query selects in one archive: its words, and its filters."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from rootdex.indexer.schema.spellings import Spellings
from rootdex.indexer.search.column_kinds import Columns
from rootdex.indexer.search.facets import FACETS, facet_filters
from rootdex.indexer.search.folding import copies_of
from rootdex.indexer.search.matching import Matcher
from rootdex.indexer.search.query import Clause, Query, all_of, any_of
from rootdex.indexer.search.searchable import Searchable
from rootdex.indexer.threads import chunks

_COUNTS_A_REQUEST = 100


class Selection:
    """For one search, whose dates must be plain."""

    def __init__(self, searchable: Searchable, spellings: Spellings, query: Query) -> None:
        self.searchable, self.store, self.spellings = searchable, searchable.store, spellings
        recent = cache(searchable.recent_writes)
        self.matcher, self.columns = Matcher(searchable, query, recent), Columns(searchable, recent)
        self.missing = 0
        """How many of the words an article may lack."""
        self._words: dict[int, Clause] = {}
        self._by_facet = facet_filters(self.store.metadata, query, spellings)
        self._always = [copies_of(searchable, query.copies_of)] if query.copies_of else []
        alternatives = defaultdict(list)
        for name, value in query.where:
            alternatives[self._column_key(name)].append(self.columns[name].equal_to(value))
        counted = set(map(self._key, query.facets))
        for key, clauses in alternatives.items():
            if key in counted:
                self._by_facet[key] = any_of(clauses)
            else:
                self._always.append(any_of(clauses))

    def shared(self) -> list[Clause]:
        """What holds for the hits and for every facet, the words first."""
        if self.missing not in self._words:
            self._words[self.missing] = self.matcher.clause(self.missing)
        return [self._words[self.missing], *self._always]

    def narrowing(self, facet: str | None = None) -> Clause:
        """The rest, less a facet's own filter."""
        own = facet and self._key(facet)
        return all_of(*(clause for key, clause in self._by_facet.items() if key != own))

    def articles(self, facet: str | None = None) -> Clause:
        """All that it selects, or all that a facet counts."""
        return all_of(*self.shared(), self.narrowing(facet))

    def count_each(self, facet: str, clauses: Sequence[Clause]) -> list[int]:
        """The total that each clause would give as a facet's filter."""
        counts = []
        for some in chunks(clauses, _COUNTS_A_REQUEST):
            each = {"each": {"filters": {"filters": some}}}
            body = {"query": self.articles(facet), "size": 0, "aggs": each}
            buckets = self.store.ask("_search", body)["aggregations"]["each"]["buckets"]
            counts += [bucket["doc_count"] for bucket in buckets]
        return counts

    def _key(self, facet: str) -> str:
        return facet if facet in FACETS else self._column_key(facet)

    def _column_key(self, name: str) -> str:
        """Apart from the facets' names, since `date` and `topic` are columns too."""
        return f"={self.columns.key(name)}"
