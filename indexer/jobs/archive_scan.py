"""One pass over an archive: each article's word counts, labels and stored answer."""

import pickle
from collections.abc import Iterable
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

from rootdex.analysis.counts import WordCounter, WordCounts
from rootdex.indexer.article import Article
from rootdex.indexer.schema.answers import Answer, answer_in
from rootdex.indexer.schema.bookkeeping import is_outdated
from rootdex.indexer.schema.documents import article_of
from rootdex.indexer.storage.store import Hit, Store, address_of, unless_changed
from rootdex.indexer.storage.term_vectors import add_vectors, pull_vectors
from rootdex.indexer.storage.vector_replies import Terms
from rootdex.indexer.threads import map_ahead

_COUNTS_IN_MEMORY = 15_000_000


class Entry(NamedTuple):
    id: str
    address: dict[str, str]
    condition: dict[str, Any]
    categories: tuple[str, ...]
    answer: Answer
    topic: Any
    outdated: bool
    """Another client wrote it, so its roots or bookkeeping are missing or old."""


class ArchiveScan:
    def __init__(self, entries: list[Entry], counts: WordCounts) -> None:
        self.entries = entries
        self._counts: WordCounts | IO[bytes] = counts
        if counts.text.nnz > _COUNTS_IN_MEMORY:
            # They are needed before and after the fit, which needs their room. The file has no
            # name, so nothing but this process can write what is unpickled from it.
            self._counts = TemporaryFile()  # noqa: SIM115
            pickle.dump(counts, self._counts, protocol=5)

    @property
    def counts(self) -> WordCounts:
        """A row for each entry. A large archive's are read from disk each time."""
        if isinstance(self._counts, WordCounts):
            return self._counts
        self._counts.seek(0)
        counts: WordCounts = pickle.load(self._counts)
        return counts


class _Row(NamedTuple):
    entry: Entry
    article: Article
    vector: int | None
    """Its row in the page's term vectors."""


def scan_archive(store: Store) -> ArchiveScan:
    store.make_searchable()
    return scan_pages(store, store.read(version=True), store.count())


def scan_pages(store: Store, pages: Iterable[list[Hit]], total: int) -> ArchiveScan:
    metadata = store.metadata
    counter = WordCounter(metadata.language)
    entries: list[Entry] = []
    with store.progress.task("Reading the archive", total) as advance:
        for rows, terms in map_ahead(lambda page: _rows(store, page), pages):
            pulled = [row for row in rows if row.vector is not None]
            vectors = [row.vector for row in rows if row.vector is not None]
            titles = [row.article.title for row in pulled]
            add_vectors(counter, metadata.language, terms, vectors, titles)
            rest = [row for row in rows if row.vector is None]
            counter.add([row.article.text for row in rest], [row.article.title for row in rest])
            entries += [row.entry for row in pulled + rest]
            advance(len(rows))
    return ArchiveScan(entries, counter.counts())


def entry_of(store: Store, hit: Hit, article: Article) -> Entry:
    metadata, source = store.metadata, hit["_source"]
    return Entry(
        article.id,
        address_of(hit),
        unless_changed(hit),
        article.categories,
        answer_in(metadata, source),
        source.get(metadata.fields.added("topic")),
        is_outdated(metadata, source, article),
    )


def _rows(store: Store, page: list[Hit]) -> tuple[list[_Row], Terms]:
    articles = [article_of(store.metadata, hit) for hit in page]
    entries = [entry_of(store, *pair) for pair in zip(page, articles, strict=True)]
    current = [
        at for at, entry in enumerate(entries) if store.metadata.strategy and not entry.outdated
    ]
    terms, rows = pull_vectors(store, [page[at] for at in current])
    vectors = dict(zip(current, rows, strict=True))
    return [_Row(entries[at], articles[at], vectors.get(at)) for at in range(len(page))], terms
