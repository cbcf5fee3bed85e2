"""Passes over an archive: each article's word counts, labels and stored answer."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from rootdex.analysis.counts import WordCounter, WordCounts
from rootdex.indexer.article import Article
from rootdex.indexer.sampling import CHARACTERS_A_WORD, Example, Sample, Sampler
from rootdex.indexer.schema.answers import Answer, answer_in
from rootdex.indexer.schema.bookkeeping import is_outdated
from rootdex.indexer.schema.documents import article_of
from rootdex.indexer.schema.fields import BOOKKEEPING
from rootdex.indexer.storage.store import Hit, Store, address_of, unless_changed
from rootdex.indexer.storage.term_vectors import add_vectors, pull_vectors
from rootdex.indexer.storage.vector_replies import Terms
from rootdex.indexer.threads import map_ahead

_WORDS_A_PART, _WORDS_AN_ENTRY = 4_000_000, 100


class Entry(NamedTuple):
    example: Example
    address: dict[str, str]
    condition: dict[str, Any]
    answer: Answer
    topic: Any
    outdated: bool
    """Another client wrote it, so its roots or bookkeeping are missing or old."""

    @property
    def id(self) -> str:
        return self.example.id


class ArchiveScan(NamedTuple):
    entries: list[Entry]
    counts: WordCounts
    """A row for each entry."""


class _Page(NamedTuple):
    by_vector: list[tuple[Entry, str, int]]
    """With the title, and the row in `terms`."""
    terms: Terms
    by_text: list[tuple[Entry, Article]]
    passed_over: list[Example]

    @property
    def entries(self) -> list[Entry]:
        return [entry for entry, *_ in self.by_vector] + [entry for entry, _ in self.by_text]

    def count_into(self, counter: WordCounter, language: str) -> int:
        """Gives about how many distinct words the articles have in sum."""
        rows, titles = [row for *_, row in self.by_vector], [t for _, t, _ in self.by_vector]
        add_vectors(counter, language, self.terms, rows, titles)
        texts = [article.text for _, article in self.by_text]
        counter.add(texts, [article.title for _, article in self.by_text])
        return len(self.terms.counts) + sum(map(len, texts)) // CHARACTERS_A_WORD


def sample_archive(store: Store, checked: int = -1) -> tuple[Sample, ArchiveScan | None]:
    """What to train on, and the whole archive if that is it.

    Articles last written up to the sequence number `checked` are known not to be outdated.
    """
    sampler, entries = Sampler(store.metadata.language), []
    with store.progress.task("Reading the archive", _searchable_count(store)) as advance:
        for page in _pages(store, checked, sampler.wants):
            found = page.entries
            words = page.count_into(sampler.counter, store.metadata.language)
            sampler.add([entry.example for entry in found], page.passed_over, words)
            entries += found
            if not sampler.has_all:
                entries.clear()
            advance(len(found) + len(page.passed_over))
    sample = sampler.sample()
    is_whole = sample.is_whole and sampler.has_all
    return sample, ArchiveScan(entries, sample.counts) if is_whole else None


def scan_in_parts(store: Store, checked: int = -1) -> Iterator[ArchiveScan]:
    store.make_searchable()
    return _in_parts(store, _pages(store, checked, lambda _: True), _WORDS_A_PART)


def scan_hits(store: Store, pages: Iterable[list[Hit]]) -> ArchiveScan:
    """The hits need their sources and versions. Give a bounded number."""
    read = map_ahead(lambda hits: _page(store, hits, -1, lambda _: True), pages)
    return next(_in_parts(store, read, None))


def entry_of(store: Store, hit: Hit, article: Article, is_checked: bool = False) -> Entry:
    metadata, source = store.metadata, hit["_source"]
    return Entry(
        Example.of(article),
        address_of(hit),
        unless_changed(hit),
        answer_in(metadata, source),
        source.get(metadata.fields.added("topic")),
        not is_checked and is_outdated(metadata, source, article),
    )


def _searchable_count(store: Store) -> int:
    store.make_searchable()
    return store.count()


def _in_parts(store: Store, pages: Iterable[_Page], room: int | None) -> Iterator[ArchiveScan]:
    language = store.metadata.language
    counter, entries, size = WordCounter(language), list[Entry](), 0
    for page in pages:
        if room and size > room:
            yield ArchiveScan(entries, counter.counts())
            counter, entries, size = WordCounter(language), [], 0
        entries += (found := page.entries)
        size += page.count_into(counter, language) + _WORDS_AN_ENTRY * len(found)
    yield ArchiveScan(entries, counter.counts())


def _pages(store: Store, checked: int, wants: Callable[[Example], bool]) -> Iterator[_Page]:
    fields, options = store.metadata.fields, {}
    if not store.metadata.strategy:
        checked = -1  # it has no term vectors
    elif checked >= 0:
        options["_source"] = {"excludes": [fields.text, fields.added("roots"), BOOKKEEPING]}
    hits = store.read(version=True, **options)
    return map_ahead(lambda page: _page(store, page, checked, wants), hits)


def _page(store: Store, hits: list[Hit], checked: int, wants: Callable[[Example], bool]) -> _Page:
    """Unless `checked` is -1 the hits have no text, and those that need it are fetched."""
    metadata, has_text = store.metadata, checked < 0
    current, by_text, passed_over, to_fetch = [], [], [], []
    for hit in hits:
        article = article_of(metadata, hit)
        entry = entry_of(store, hit, article, is_checked=not has_text)
        if not wants(entry.example):
            passed_over.append(entry.example)
        elif not has_text and hit["_seq_no"] > checked:
            to_fetch.append(entry.address)
        elif entry.outdated or not metadata.strategy:
            by_text.append((entry, article))
        else:
            current.append((hit, entry, article.title))
    terms, rows = pull_vectors(store, [hit for hit, _, _ in current])
    pairs = list(zip(current, rows, strict=True))
    to_fetch += [entry.address for (_, entry, _), row in pairs if row is None]
    for hit in store.fetch(to_fetch):
        article = article_of(metadata, hit)
        by_text.append((entry_of(store, hit, article), article))
    by_vector = [(entry, title, row) for (_, entry, title), row in pairs if row is not None]
    return _Page(by_vector, terms, by_text, passed_over)
