"""One archive's part in a search: its request, and what it makes of the reply."""

import html
import re
from typing import Any, NamedTuple, cast

from rootdex.indexer.schema.documents import shown
from rootdex.indexer.schema.metadata import Metadata
from rootdex.indexer.search.column_counts import Tally, tally, value_aggregations
from rootdex.indexer.search.facets import FACETS
from rootdex.indexer.search.folding import (
    ask_page,
    folded,
    repeated_stories,
    story_of,
)
from rootdex.indexer.search.marks import FRAGMENT_LENGTH, FRAGMENTS, Marker
from rootdex.indexer.search.order import Order
from rootdex.indexer.search.query import Clause, Query
from rootdex.indexer.search.results import SearchHit
from rootdex.indexer.search.selection import Selection
from rootdex.indexer.storage.store import Hit

# For all of a request's columns. A reply may have 65,535 buckets, categories too.
_MOST_VALUES = 48_000
# Private-use characters mark a match, so that the text is escaped here and not by the engine.
_OPEN, _CLOSE = "\ue000", "\ue001"
_MARKED = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")


class Reply(NamedTuple):
    total: int
    hits: list[Hit]
    aggregations: dict[str, Any]
    tallies: dict[str, Tally]
    repeated: dict[int, int]
    """With `fold`, the stories that several of the articles tell."""


class Part:
    def __init__(self, name: str, selection: Selection, is_alone: bool) -> None:
        self._name, self.selection, self._is_alone = name, selection, is_alone
        self._store, self._matcher = selection.store, selection.matcher
        self._marker = Marker(self._matcher.meaning)

    def body(self, query: Query, order: Order) -> dict[str, Any]:
        metadata, clauses = self._store.metadata, self._matcher.clauses
        shared = self.selection.shared()
        is_ranked = query.has_words and query.size and query.sort == "relevance"
        body: dict[str, Any] = {
            "query": {"bool": {"filter": shared, "should": clauses.ranking() if is_ranked else []}},
            "post_filter": self.selection.narrowing(),
            "aggs": self._aggregations(query),
            "size": query.size and query.size + 1,  # the extra one shows whether there is more
            "track_total_hits": True,
            "_source": {"excludes": [metadata.fields.added("roots")]},
        }
        if query.has_words and not clauses.by_forms:
            body["highlight"] = _engine_highlight(metadata, shared[0])
        return body | order.request(self._name)

    def ask(self, query: Query, order: Order) -> Reply:
        selection, store, body = self.selection, self._store, self.body(query, order)
        reply = ask_page(store, body)
        hits, counted = reply["hits"]["hits"], reply.get("aggregations", {})
        tallies = {
            name: tally(store, selection.columns[name], selection.articles(name), counted[key])
            for key, name in _columns(query).items()
        }
        total, repeated = reply["hits"]["total"]["value"], {}
        if query.fold:
            repeated = repeated_stories(selection.searchable, selection.articles(), total)
            sort = order.from_the_start().request(self._name)["sort"]
            hits = folded(store, body, hits, repeated, sort)
        return Reply(total, hits, counted, tallies, repeated)

    def shown(self, hit: Hit, repeated: dict[int, int] | None) -> SearchHit:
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
        found = cast(SearchHit, {**article, "highlights": highlights})
        if repeated is not None:
            found["_copies"] = repeated.get(story_of(hit), 1)
        return found

    def _aggregations(self, query: Query) -> dict[str, Any]:
        selection, columns = self.selection, _columns(query)
        found = {
            name: {"filter": selection.narrowing(name), "aggs": counted}
            for name in query.facets
            if name in FACETS
            and (counted := FACETS[name].aggregations(self._store.metadata, self._is_alone))
        }
        for key, name in columns.items():
            values = value_aggregations(selection.columns[name], _MOST_VALUES // (len(columns) + 1))
            found[key] = {"filter": selection.narrowing(name), "aggs": values}
        return found


def _columns(query: Query) -> dict[str, str]:
    """By the name of each one's aggregation, in which the engine allows only some characters."""
    names = (name for name in query.facets if name not in FACETS)
    return {f"column-{number}": name for number, name in enumerate(names)}


def _engine_highlight(metadata: Metadata, words: Clause) -> dict[str, Any]:
    """Where the index's own analyzer decides the hits, only it can say what matched."""
    sizes = {"number_of_fragments": FRAGMENTS, "fragment_size": FRAGMENT_LENGTH}
    fields = {metadata.fields.text: sizes}
    if metadata.fields.title:
        fields[metadata.fields.title] = {"number_of_fragments": 0}
    return {"pre_tags": [_OPEN], "post_tags": [_CLOSE], "fields": fields, "highlight_query": words}
