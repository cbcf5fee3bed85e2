"""One pass over an archive: each article's word counts, labels and stored answer."""

import pickle
from collections.abc import Iterable
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

from rootdex.analysis.counts import WordCounter, WordCounts
from rootdex.indexer.article import Article
from rootdex.indexer.documents import Answer, answer_in, article_of, is_outdated
from rootdex.indexer.store import Hit, Store, unless_changed
from rootdex.indexer.term_vectors import add_vectors, pull_vectors
from rootdex.indexer.threads import map_ahead
from rootdex.indexer.vector_replies import Terms

_COUNTS_IN_MEMORY = 15_000_000


class Entry(NamedTuple):
    id: str
    condition: dict[str, Any]
    categories: tuple[str, ...]
    answer: Answer
    topic: Any
    outdated: bool
    """Another client wrote it, so its roots or bookkeeping are missing or old."""


class Survey:
    def __init__(self, entries: list[Entry], counts: WordCounts, from_vectors: int) -> None:
        self.entries = entries
        self.from_vectors = from_vectors
        """The rest were analysed here, for want of a current term vector."""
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


def survey(store: Store) -> Survey:
    store.make_searchable()
    return survey_pages(store, store.read(version=True), store.count())


def survey_pages(store: Store, pages: Iterable[list[Hit]], total: int) -> Survey:
    layout = store.layout
    counter = WordCounter(layout.language)
    entries: list[Entry] = []
    from_vectors = 0
    with store.progress.task("Reading the archive", total) as advance:
        for rows, terms in map_ahead(lambda page: _rows(store, page), pages):
            pulled = [row for row in rows if row.vector is not None]
            vectors = [row.vector for row in rows if row.vector is not None]
            titles = [row.article.title for row in pulled]
            add_vectors(counter, layout.language, terms, vectors, titles)
            rest = [row for row in rows if row.vector is None]
            counter.add([row.article.text for row in rest], [row.article.title for row in rest])
            entries += [row.entry for row in pulled + rest]
            from_vectors += len(pulled)
            advance(len(rows))
    return Survey(entries, counter.counts(), from_vectors)


def entry_of(store: Store, hit: Hit, article: Article) -> Entry:
    layout, source = store.layout, hit["_source"]
    return Entry(
        article.id,
        unless_changed(hit),
        article.categories,
        answer_in(layout, source),
        source.get(layout.fields.added("topic")),
        is_outdated(layout, source, article),
    )


def _rows(store: Store, page: list[Hit]) -> tuple[list[_Row], Terms]:
    articles = [article_of(store.layout, hit) for hit in page]
    entries = [entry_of(store, *pair) for pair in zip(page, articles, strict=True)]
    current = [
        at for at, entry in enumerate(entries) if store.layout.strategy and not entry.outdated
    ]
    terms, rows = pull_vectors(store, [page[at] for at in current])
    vectors = dict(zip(current, rows, strict=True))
    return [_Row(entries[at], articles[at], vectors.get(at)) for at in range(len(page))], terms
