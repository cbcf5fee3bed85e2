"""Keeps columns' filters and facets right for what others have written since the last refresh.

They read fields that rootdex works out, and another client's write leaves those out or unchanged.
So a note says up to which write they are known to be right, and later writes are judged by
their source.
"""

from collections.abc import Callable, Iterator
from functools import cached_property

from rootdex.indexer.article import Article
from rootdex.indexer.schema.bookkeeping import bookkeeping_in
from rootdex.indexer.schema.columns import column_terms
from rootdex.indexer.schema.documents import article_of
from rootdex.indexer.schema.metadata import Metadata
from rootdex.indexer.search.query import Clause, all_of, any_of, none_of, with_ids
from rootdex.indexer.storage.notes import change_note, read_note
from rootdex.indexer.storage.side_index import SideIndex
from rootdex.indexer.storage.store import Hit, Store, written_after

_NOTE = "verified"


class RecentWrites:
    """For one search. They are read only if one of its filters or facets needs them."""

    def __init__(self, store: Store) -> None:
        self._store = store

    @cached_property
    def outdated(self) -> list[Article]:
        """Those whose stored terms are not their columns'."""
        return [article for _, article in _outdated(self._store)]

    @cached_property
    def ids(self) -> Clause:
        return with_ids([article.id for article in self.outdated])

    def corrected(self, clause: Clause, passes: Callable[[Article], bool]) -> Clause:
        """`clause` reads the stored fields, and `passes` is the same test on an article."""
        if not self.outdated:
            return clause
        right = [article.id for article in self.outdated if passes(article)]
        return any_of([all_of(clause, none_of(self.ids)), with_ids(right)])


def verify_columns(store: Store, own_writes: int = 0) -> None:
    """After a job, so that searches have few writes to read. `own_writes` are its new articles."""
    if store.metadata.adopted or not store.metadata.is_current:
        return
    checkpoint = store.checkpoint()
    store.make_searchable()
    if not (own_writes and own_writes == _writes_ever(store)):
        checkpoint = min([checkpoint, *(hit["_seq_no"] - 1 for hit, _ in _outdated(store))])
    change_note(SideIndex(store), _NOTE, lambda _: {store.metadata.index: checkpoint})


def without_text(metadata: Metadata) -> Clause:
    """As `_source`, for reading columns."""
    fields = metadata.fields
    return {
        "excludes": [path for path in (fields.title, fields.text, fields.added("roots")) if path]
    }


def _outdated(store: Store) -> Iterator[tuple[Hit, Article]]:
    """Without their text, which no filter here reads."""
    metadata = store.metadata
    if metadata.adopted or not metadata.is_current:
        return
    recent = written_after(read_note(SideIndex(store), _NOTE).get(metadata.index, -1))
    for page in store.read(query=recent, _source=without_text(metadata)):
        for hit in page:
            article, stored = article_of(metadata, hit), bookkeeping_in(hit["_source"])
            if any(stored.get(key, []) != terms for key, terms in column_terms(article).items()):
                yield hit, article


def _writes_ever(store: Store) -> int:
    stats = store.cluster.request("GET", store.metadata.name, "_stats", "docs", level="shards")
    shards = stats.get("indices", {}).get(store.metadata.index, {}).get("shards", {}).values()
    return sum(
        1 + max(copy.get("seq_no", {}).get("max_seq_no", -1) for copy in each) for each in shards
    )
