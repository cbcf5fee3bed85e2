"""`index`: read, analyse, learn if there is no model yet, and write each article once."""

import pickle
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import islice
from tempfile import SpooledTemporaryFile
from typing import IO

from rootdex.analysis.counts import WordCounts
from rootdex.classifier import Model, Settings, TooFewCategories, train
from rootdex.indexer.article import Article
from rootdex.indexer.cluster import Cluster
from rootdex.indexer.counting import batches, count_articles
from rootdex.indexer.ingest.pipelines import install_labelling
from rootdex.indexer.jobs.check import first_model
from rootdex.indexer.jobs.creation import create_archive
from rootdex.indexer.jobs.index_options import IndexOptions
from rootdex.indexer.jobs.index_writes import Prepared, Written, with_new_text, write_batch
from rootdex.indexer.jobs.upgrade import upgraded
from rootdex.indexer.progress import Progress
from rootdex.indexer.schema.documents import Answer, source_of
from rootdex.indexer.schema.labelling import Labeller, answers_of
from rootdex.indexer.schema.mappings import Sizing, index_body
from rootdex.indexer.schema.metadata import NoSuchArchive, read_metadata
from rootdex.indexer.storage.model_registry import ModelRegistry
from rootdex.indexer.storage.store import Store
from rootdex.indexer.storage.vocabulary import StoredVocabulary
from rootdex.indexer.threads import map_ahead

_ARTICLES_A_FLUSH = 8000
_SPOOLED_IN_MEMORY = 128 * 2**20
# An idle shard refreshes only when it is searched. Unlike turning refreshes off for the first
# load, that hides nothing from searches if the run is killed.
_IDLE_AT_ONCE = {"index.search.idle.after": "0s"}


@dataclass
class IndexReport(Written):
    model_version: str | None = None
    trained: bool = False
    accuracy: float | None = None
    """Of a model trained now, on its holdout."""


def index_articles(
    cluster: Cluster,
    name: str,
    progress: Progress,
    articles: Iterable[Article],
    options: IndexOptions,
) -> IndexReport:
    try:
        store, create = Store(cluster, read_metadata(cluster, name), progress), None
    except NoSuchArchive:
        store, create = Store(cluster, options.new_archive(cluster, name), progress), options.sizing
    else:
        options.check_against(store)
        store = upgraded(store)
        store.require_writable()
    report = IndexReport()
    state = ModelRegistry(store).state()
    settings = options.settings(store.metadata, state)
    answers: Iterator[Answer] | None = None
    total = None
    with ExitStack() as stack:
        if state.live:
            model: Model | None = ModelRegistry(store).model(state.live)
        else:
            # Training needs all the articles before the first is written, and a pipe cannot be
            # read twice.
            spool = stack.enter_context(SpooledTemporaryFile(_SPOOLED_IN_MEMORY))
            counts, labels = count_articles(
                store.metadata.language, _spooling(articles, spool), store.progress
            )
            articles, total = _spooled(spool), len(labels)
            store, model = _prepare(store, counts, labels, settings, create, report)
            state = ModelRegistry(store).state()
            if model:
                answers = iter(answers_of(model, model.probabilities_of(counts)))
            del counts

        labeller = Labeller(store.metadata, state.spellings, model)
        pending = _with_forms_stored(store, articles, maybe_stored=create is None)
        prepared = (_prepared(labeller, batch, answers) for batch in pending)
        with store.progress.task("Indexing", total) as advance:
            for done in map_ahead(
                lambda batch: write_batch(store, labeller, batch, create is None), prepared
            ):
                report.written += done.written
                report.unchanged += done.unchanged
                report.rejected += done.rejected
                advance(done.written + done.unchanged + len(done.rejected))
        # The last refresh keeps only one core busy.
        searchable = stack.enter_context(ThreadPoolExecutor(1)).submit(store.make_searchable)
        _learn_spellings(store, [[name] for name in labeller.spellings.commonest.values()])
        install_labelling(store, model)
        if store.settings(*_IDLE_AT_ONCE) == _IDLE_AT_ONCE:
            store.change_settings(dict.fromkeys(_IDLE_AT_ONCE))
        searchable.result()
    report.model_version = model.version if model else None
    return report


def _prepare(
    store: Store,
    counts: WordCounts,
    labels: list[tuple[str, ...]],
    settings: Settings,
    create: Sizing | None,
    report: IndexReport,
) -> tuple[Store, Model | None]:
    """Create the index if need be, and give it its first model."""
    spellings = ModelRegistry(store).state().spellings.widened(labels)
    model = None
    with store.progress.task("Training"), ThreadPoolExecutor(1) as background:
        created = background.submit(_create, store, counts, create) if create else None
        try:
            model = train(counts, list(map(spellings.topics, labels)), settings)
            model = first_model(model, store.progress)
        except TooFewCategories as error:
            if any(labels):
                store.progress.note(f"Indexing with no model. {error}")
        store = created.result() if created else store
    _learn_spellings(store, labels)
    if model:
        live = ModelRegistry(store).publish(model, None).live
        if live and live != model.version:
            return store, ModelRegistry(store).model(live)
        report.trained, report.accuracy = True, model.report["holdout"]["accuracy"]
    return store, model


def _create(store: Store, counts: WordCounts, sizing: Sizing) -> Store:
    body = index_body(store.metadata, counts.commonest_words(), sizing)
    body["settings"] |= _IDLE_AT_ONCE
    store = create_archive(store, body)
    StoredVocabulary(store).create()
    return store


def _with_forms_stored(
    store: Store, articles: Iterable[Article], maybe_stored: bool
) -> Iterator[list[Article]]:
    """Batches whose forms the vocabulary has, so that a killed run leaves none unfindable."""
    vocabulary = StoredVocabulary(store)

    def learn(group: list[Article]) -> list[Article]:
        if store.metadata.is_current:
            vocabulary.count(with_new_text(store, group) if maybe_stored else group)
            vocabulary.flush()
        return group

    for group in map_ahead(learn, batches(articles, _ARTICLES_A_FLUSH), threads=1):
        yield from batches(group)


def _learn_spellings(store: Store, labels: Sequence[Sequence[str]]) -> None:
    ModelRegistry(store).change(
        lambda state: replace(state, spellings=state.spellings.widened(labels))
    )


def _prepared(
    labeller: Labeller, batch: list[Article], known_answers: Iterator[Answer] | None
) -> list[Prepared]:
    spellings = labeller.spellings = labeller.spellings.widened([a.categories for a in batch])
    if spellings.renames:
        batch = [replace(a, categories=spellings.renamed(a.categories)) for a in batch]
    answers = list(islice(known_answers, len(batch))) if known_answers else labeller.answers(batch)
    sources = list(map(source_of, batch))
    added = labeller.added_fields(batch, sources, answers)
    return [
        Prepared(article, answer, source | fields)
        for article, answer, source, fields in zip(batch, answers, sources, added, strict=True)
    ]


def _spooling(articles: Iterable[Article], spool: IO[bytes]) -> Iterator[Article]:
    # The file has no name, so nothing but this process can write what is unpickled from it.
    for batch in batches(articles):
        pickle.dump(batch, spool)
        yield from batch


def _spooled(spool: IO[bytes]) -> Iterator[Article]:
    end = spool.tell()
    spool.seek(0)
    while spool.tell() < end:
        yield from pickle.load(spool)
