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

_MOST_REPEATED = 60_000  # a reply may have 65,535 buckets
# A story's copies may lie in several shards, so each shard has to report all of its stories.
_STORIES_A_SHARD = 100_000


def story_of(hit: Hit) -> int:
    """0 for what another client wrote since the last refresh."""
    story = bookkeeping_in(hit["_source"]).get("story")
    return story if isinstance(story, int) else 0


def story_and_copies(hit: Hit) -> Clause:
    story = story_of(hit)
    copies = [{"term": {STORY: story}}] if story else []
    return any_of([with_ids([hit["_id"]]), *copies])


def copies_of(searchable: Searchable, article_id: str) -> Clause:
    return next(map(story_and_copies, searchable.store.find([article_id])), NOTHING)


def repeated_stories(searchable: Searchable, articles: Clause, total: int) -> dict[int, int]:
    """Each story that several of the `total` articles tell, with their number.

    It is asked for apart from the hits, so that the engine keeps the answer for the next page.
    """
    if total < 2:
        return {}
    parts = 1 if searchable.shards == 1 else ceil(1.25 * total / _STORIES_A_SHARD)
    while (buckets := _in_parts(searchable, articles, parts)) is None:
        parts *= 4
    return {bucket["key"]: bucket["doc_count"] for bucket in buckets}


def _in_parts(searchable: Searchable, articles: Clause, parts: int) -> list[Any] | None:
    """None if a part was too large for one reply."""
    terms: Clause = {"field": STORY, "min_doc_count": 2, "size": _MOST_REPEATED}
    terms |= (
        {"shard_min_doc_count": 2} if searchable.shards == 1 else {"shard_size": _STORIES_A_SHARD}
    )
    found = []
    for part in range(parts):
        share = {"include": {"partition": part, "num_partitions": parts}} if parts > 1 else {}
        body = {"query": articles, "size": 0, "aggs": {"counts": {"terms": terms | share}}}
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
                "query": {"bool": {"must": body["query"], "filter": {"terms": {STORY: new}}}},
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
