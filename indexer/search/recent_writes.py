"""Keeps searches right for what other clients have written since the last refresh.

Filters and facets read fields that rootdex works out, and words are looked up in its vocabulary.
Another client's write changes neither. So a note says up to which write both are known to be
right, and later writes are judged by their source.
"""

from collections.abc import Callable, Iterator
from functools import cached_property

from rootdex.indexer.article import Article
from rootdex.indexer.schema.bookkeeping import bookkeeping_in, fingerprint
from rootdex.indexer.schema.columns import column_terms
from rootdex.indexer.schema.documents import article_of
from rootdex.indexer.schema.metadata import Metadata
from rootdex.indexer.schema.roots import SURFACE
from rootdex.indexer.search.lookup import Shared
from rootdex.indexer.search.query import Clause, all_of, any_of, none_of, with_ids
from rootdex.indexer.storage.notes import change_note, read_note
from rootdex.indexer.storage.side_index import SideIndex
from rootdex.indexer.storage.store import Hit, Store, written_after

_NOTE = "verified"
# In the note: how many writes the index had taken, if every one of them was right.
_ALL_RIGHT = "all right"


class RecentWrites:
    """Searches share this for as long as `signature` stays the same."""

    def __init__(self, store: Store, articles: Clause | None) -> None:
        self._store, self.articles = store, articles
        self.vocabulary = Shared()
        """It changes only with the articles."""

    @cached_property
    def outdated(self) -> list[Article]:
        """Those whose stored terms are not their columns'."""
        metadata = self._store.metadata
        if metadata.adopted or not self.articles:
            return []
        recent = _read(self._store, self.articles, without_text(metadata))
        return [article for hit, article in recent if not _has_its_terms(hit, article)]

    @cached_property
    def ids(self) -> Clause:
        return with_ids([article.id for article in self.outdated])

    def corrected(self, clause: Clause, passes: Callable[[Article], bool]) -> Clause:
        """`clause` reads the stored fields, and `passes` is the same test on an article."""
        if not self.outdated:
            return clause
        right = [article.id for article in self.outdated if passes(article)]
        return any_of([all_of(clause, none_of(self.ids)), with_ids(right)])


def unverified(store: Store) -> Clause:
    """The articles whose bookkeeping or forms may be missing or old."""
    metadata = store.metadata
    if metadata.is_current:
        return written_after(read_note(SideIndex(store), _NOTE).get(metadata.index, -1))
    # An earlier release kept no note, but what others wrote whole has no roots.
    return none_of({"exists": {"field": f"{metadata.fields.added('roots')}.{SURFACE}"}})


def signature(store: Store, articles: Clause) -> tuple[int, float]:
    """The number of those articles, and a sum that each further write to them changes."""
    if store.metadata.adopted and not store.metadata.is_current:  # it has no terms or forms
        return 0, 0
    body = {"query": articles, "size": 0, "aggs": {"writes": {"stats": {"field": "_seq_no"}}}}
    writes = store.ask("_search", body)["aggregations"]["writes"]
    return writes["count"], writes["sum"]


def verify_writes(store: Store, own_writes: int = 0) -> None:
    """After a job, so that searches have few writes to read. `own_writes` are its new articles."""
    metadata, side = store.metadata, SideIndex(store)
    if not metadata.is_current:
        return
    note = read_note(side, _NOTE)
    note = note if metadata.index in note else {metadata.index: -1, _ALL_RIGHT: 0}
    _, checkpoint, writes = store.position()
    store.make_searchable()
    wrong = []
    if not (writes > 0 and note.get(_ALL_RIGHT) == writes - own_writes):
        source = {"excludes": [metadata.fields.added("roots")]}
        recent = _read(store, written_after(note[metadata.index]), source)
        wrong = [hit["_seq_no"] - 1 for hit, each in recent if not _is_right(metadata, hit, each)]
    verified = {metadata.index: min([checkpoint, *wrong]), _ALL_RIGHT: None if wrong else writes}
    change_note(side, _NOTE, lambda _: verified)


def without_text(metadata: Metadata) -> Clause:
    """As `_source`, for reading columns."""
    fields = metadata.fields
    return {"excludes": list(filter(None, (fields.title, fields.text, fields.added("roots"))))}


def _read(store: Store, articles: Clause, source: Clause) -> Iterator[tuple[Hit, Article]]:
    for page in store.read(query=articles, _source=source):
        yield from ((hit, article_of(store.metadata, hit)) for hit in page)


def _is_right(metadata: Metadata, hit: Hit, article: Article) -> bool:
    is_filed = bookkeeping_in(hit["_source"]).get("fingerprint") == fingerprint(metadata, article)
    return is_filed and (metadata.adopted or _has_its_terms(hit, article))


def _has_its_terms(hit: Hit, article: Article) -> bool:
    stored = bookkeeping_in(hit["_source"])
    return all(stored.get(key, []) == terms for key, terms in column_terms(article).items())
