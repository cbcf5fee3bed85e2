"""Copies of one story as one hit: the one that comes first in the search's order.

The engine's `collapse` pages only by offset, which skips and repeats hits when the archive changes.
So pages run through all the articles by cursor, and drop each that is not its story's first.
"""

from math import ceil
from typing import Any

from rootdex.indexer.schema.bookkeeping import bookkeeping_in
from rootdex.indexer.schema.fields import BOOKKEEPING
from rootdex.indexer.search.query import NOTHING, Clause, all_of, any_of, none_of, with_ids
from rootdex.indexer.search.searchable import Searchable
from rootdex.indexer.storage.store import Hit, Store

STORY = f"{BOOKKEEPING}.story"

_MOST_REPEATED = 12_000
# A story's copies may lie in several shards, so each shard has to report all of its stories.
_STORIES_A_SHARD = 100_000


def story_of(hit: Hit) -> Any:
    """None for what another client wrote since the last refresh."""
    return bookkeeping_in(hit["_source"]).get("story")


def story_and_copies(hit: Hit) -> Clause:
    story = story_of(hit)
    copies = [{"term": {STORY: story}}] if isinstance(story, int) else []
    return any_of([with_ids([hit["_id"]]), *copies])


def copies_of(searchable: Searchable, article_id: str) -> Clause:
    return next(map(story_and_copies, searchable.store.find([article_id])), NOTHING)


def repeated_aggregation(searchable: Searchable) -> Clause:
    alone = {"shard_min_doc_count": 2} if searchable.shards == 1 else {}
    sizes = {"size": _MOST_REPEATED, "shard_size": _STORIES_A_SHARD}
    return {"counts": {"terms": {"field": STORY, "min_doc_count": 2} | sizes | alone}}


def repeated_stories(
    searchable: Searchable, articles: Clause, aggregated: Clause
) -> dict[int, int]:
    """Each story that several of the articles tell, with their number."""
    total, buckets = aggregated["doc_count"], aggregated["counts"]["buckets"]
    is_whole = searchable.shards == 1 or total <= _STORIES_A_SHARD
    if not is_whole or len(buckets) == _MOST_REPEATED:
        parts = ceil(total / _STORIES_A_SHARD)
        while (buckets := _in_parts(searchable, articles, parts := parts * 2)) is None:
            pass
    return {bucket["key"]: bucket["doc_count"] for bucket in buckets}


def _in_parts(searchable: Searchable, articles: Clause, parts: int) -> list[Any] | None:
    """None if a part was too large for one reply."""
    terms, found = repeated_aggregation(searchable)["counts"]["terms"], []
    for part in range(parts):
        share = {"terms": terms | {"include": {"partition": part, "num_partitions": parts}}}
        body = {"query": articles, "size": 0, "aggs": {"counts": share}}
        buckets = searchable.store.ask("_search", body)["aggregations"]["counts"]["buckets"]
        if len(buckets) == _MOST_REPEATED:
            return None
        found += buckets
    return found


def ask_page(store: Store, body: Clause) -> Any:
    # Replicas score a little differently, so every page must come from the same ones.
    name = store.metadata.name
    return store.cluster.request("POST", name, "_search", body=body, preference="rootdex")


def folded(
    store: Store, body: Clause, hits: list[Hit], repeated: dict[int, int], sort: list[Clause]
) -> list[Hit]:
    """`hits` answer `body`, and more are fetched to fill its size. `sort` is the forward order."""
    size, chosen = body["size"], body["post_filter"]
    plain = {key: value for key, value in body.items() if key not in ("aggs", "search_after")}
    plain["track_total_hits"] = False
    firsts: dict[int, str] = {}
    kept: list[Hit] = []
    while hits:
        if new := sorted({story for story in map(story_of, hits) if story in repeated} - {*firsts}):
            asked = {
                "query": body["query"] | {"bool": _narrowed(body["query"]["bool"], new)},
                "post_filter": chosen,
                "collapse": {"field": STORY},
                "sort": sort,
                "size": len(new),
                "_source": False,
            }
            found = ask_page(store, asked)["hits"]["hits"]
            firsts |= {hit["fields"][STORY][0]: hit["_id"] for hit in found}
        kept += [hit for hit in hits if firsts.get(story_of(hit), hit["_id"]) == hit["_id"]]
        if len(kept) >= size or len(hits) < size:
            break
        # Of the stories that were met, only the first can still be wanted.
        passed = all_of({"terms": {STORY: list(firsts)}}, none_of(with_ids([*firsts.values()])))
        further = {"search_after": hits[-1]["sort"], "post_filter": all_of(chosen, none_of(passed))}
        hits = ask_page(store, plain | further)["hits"]["hits"]
    return kept[:size]


def _narrowed(query: Clause, stories: list[int]) -> Clause:
    return query | {"filter": [*query["filter"], {"terms": {STORY: stories}}]}
