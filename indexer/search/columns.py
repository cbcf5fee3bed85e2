"""Filters on columns, right also for what other clients have written since the last refresh.

They read a field that rootdex works out, and another client's write leaves that out or as it was.
So a note says up to which write it is known to be right, and later writes are judged by
their source.
"""

from collections.abc import Callable, Iterator
from functools import cached_property

from rootdex.indexer.article import Article
from rootdex.indexer.schema.bookkeeping import bookkeeping_in
from rootdex.indexer.schema.columns import filter_terms
from rootdex.indexer.schema.documents import article_of
from rootdex.indexer.search.query import Clause, any_of
from rootdex.indexer.storage.notes import change_note, read_note
from rootdex.indexer.storage.side_index import SideIndex
from rootdex.indexer.storage.store import Hit, Store, written_after
from rootdex.indexer.threads import chunks

_NOTE = "verified"
_IDS_A_QUERY = 10_000  # Elasticsearch refuses more


class RecentWrites:
    """For one search. They are read only if one of its filters needs them."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def corrected(self, clause: Clause, passes: Callable[[Article], bool]) -> Clause:
        """`clause` reads the stored fields, and `passes` is the same test on an article."""
        if not self._outdated:
            return clause
        right = [hit["_id"] for hit, article in self._outdated if passes(article)]
        wrong = _with_ids([hit["_id"] for hit, _ in self._outdated])
        return any_of([{"bool": {"filter": clause, "must_not": wrong}}, *_with_ids(right)])

    @cached_property
    def _outdated(self) -> list[tuple[Hit, Article]]:
        return list(_outdated(self._store))


def verify_columns(store: Store, own_writes: int = 0) -> None:
    """After a job, so that searches have few writes to read. `own_writes` are its new articles."""
    if store.metadata.adopted or not store.metadata.is_current:
        return
    checkpoint = store.checkpoint()
    store.make_searchable()
    if not (own_writes and own_writes == _writes_ever(store)):
        checkpoint = min([checkpoint, *(hit["_seq_no"] - 1 for hit, _ in _outdated(store))])
    change_note(SideIndex(store), _NOTE, lambda _: {store.metadata.index: checkpoint})


def _outdated(store: Store) -> Iterator[tuple[Hit, Article]]:
    """Without their text, which no filter here reads."""
    metadata, fields = store.metadata, store.metadata.fields
    if metadata.adopted or not metadata.is_current:
        return
    large = [path for path in (fields.title, fields.text, fields.added("roots")) if path]
    recent = written_after(read_note(SideIndex(store), _NOTE).get(metadata.index, -1))
    for page in store.read(query=recent, _source={"excludes": large}):
        for hit in page:
            article, stored = article_of(metadata, hit), bookkeeping_in(hit["_source"])
            if stored.get("where", []) != filter_terms(article):
                yield hit, article


def _writes_ever(store: Store) -> int:
    stats = store.cluster.request("GET", store.metadata.name, "_stats", "docs", level="shards")
    shards = stats.get("indices", {}).get(store.metadata.index, {}).get("shards", {}).values()
    return sum(
        1 + max(copy.get("seq_no", {}).get("max_seq_no", -1) for copy in each) for each in shards
    )


def _with_ids(ids: list[str]) -> list[Clause]:
    return [{"ids": {"values": some}} for some in chunks(ids, _IDS_A_QUERY)]
