"""`index`: read, analyse, learn if there is no model yet, and write each article once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice

from rootdex.analysis.counts import WordCounts
from rootdex.classifier import Model
from rootdex.indexer.cluster import Cluster
from rootdex.indexer.ingest.pipelines import install_labelling
from rootdex.indexer.jobs.admission import Admission, Admitted, Verdicts
from rootdex.indexer.jobs.corrections import reconcile_corrections
from rootdex.indexer.jobs.creation import create_archive
from rootdex.indexer.jobs.first_model import can_teach, learn_from_archive, learn_from_input
from rootdex.indexer.jobs.index_forms import FormsAhead
from rootdex.indexer.jobs.index_options import IndexOptions
from rootdex.indexer.jobs.index_writes import Prepared, Written, write_batch
from rootdex.indexer.jobs.refresh import relabel
from rootdex.indexer.jobs.upgrade import upgraded
from rootdex.indexer.jobs.withdrawals import carry_out
from rootdex.indexer.progress import Progress
from rootdex.indexer.readers.in_memory import as_articles
from rootdex.indexer.readers.reading import NoArticles
from rootdex.indexer.schema.answers import Answer
from rootdex.indexer.schema.documents import source_of
from rootdex.indexer.schema.labelling import Labeller
from rootdex.indexer.schema.mappings import Sizing, index_body
from rootdex.indexer.schema.metadata import NoSuchArchive, read_metadata
from rootdex.indexer.search.recent_writes import verify_writes
from rootdex.indexer.storage.history import History
from rootdex.indexer.storage.model_registry import ModelRegistry
from rootdex.indexer.storage.store import Store
from rootdex.indexer.storage.vocabulary import StoredVocabulary
from rootdex.indexer.threads import map_ahead

# An idle shard refreshes only when it is searched. Unlike turning refreshes off for the first
# load, that hides nothing from searches if the run is killed.
_IDLE_AT_ONCE = {"index.search.idle.after": "0s"}


@dataclass
class IndexReport(Written):
    written: int = 0
    """The new and the updated."""
    superseded: int = 0
    """Held back, since a later version is in the archive or in the input."""
    withdrawn: int = 0
    """Held back, since they were deleted."""
    removed: int = 0
    """Stored articles that a notice in the input withdrew."""
    other_sections: dict[str, int] = field(default_factory=dict)
    """Guessed sections that are no categories of the archive, and were kept as a column."""
    refused_categories: dict[str, str | None] = field(default_factory=dict)
    """Names that are not on the closed list, each with the nearest that is."""
    model_version: str | None = None
    trained: bool = False
    accuracy: float | None = None
    """Of a model trained now, on its holdout."""
    other_languages: dict[str, int] = field(default_factory=dict)
    """Those of the input that are clearly in another language, by its code."""


def index_articles(
    cluster: Cluster,
    name: str,
    progress: Progress,
    articles: object,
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
    state = ModelRegistry(store).state()
    settings = options.settings(store.metadata, state)
    admission = Admission(store, exists=not create, forced=options.replace)
    try:
        spool = admission.admit(as_articles(articles, store.metadata.language))
    except NoArticles:
        if create:
            raise
        return IndexReport(model_version=state.live)
    verdicts = admission.verdicts
    report = IndexReport(
        rejected=verdicts.clashes, superseded=verdicts.superseded, withdrawn=verdicts.withdrawn
    )
    report.other_sections = dict(verdicts.sections.set_aside.most_common())
    report.refused_categories = verdicts.sections.refused
    with closing(spool), closing(FormsAhead(store, spool)) as forms:
        model = ModelRegistry(store).model(state.live) if state.live else None
        answers = None
        is_first_load = not model and (create or not store.count())
        if is_first_load:
            creation = partial(_create, store, create, forms) if create else None
            store, learned, answers = learn_from_input(
                store, lambda: (each.article for each in spool), settings, creation
            )
            model, report.trained, report.accuracy = learned
        _write(store, forms.batches(store), spool.size, model, answers, verdicts, report)
        report.model_version = model.version if model else None
        if ModelRegistry(store).state().live != report.model_version:
            # Another job changed the model meanwhile, and did not see the later batches.
            report.model_version = relabel(store).model_version
        elif not (model or is_first_load) and can_teach((e.article for e in spool), settings):
            model, report.trained, report.accuracy = learn_from_archive(store, settings)
            report.model_version = model.version if model else None
    return report


def _write(
    store: Store,
    batches: Iterator[Sequence[Admitted]],
    size: int,
    model: Model | None,
    answers: Iterator[Answer] | None,
    verdicts: Verdicts,
    report: IndexReport,
) -> None:
    history = History(store)
    report.removed = carry_out(store, verdicts.notices)
    verdicts.sections.remember(store)
    for versions in verdicts.beaten.batches():
        history.add_versions(versions)
    for kind, ids in (("withdrawn", verdicts.returning), ("corrections", verdicts.overwritten)):
        for some in ids.batches():
            history.forget(kind, some)
    labeller = Labeller.of(store.metadata, ModelRegistry(store).state(), model)
    has_corrections = False
    languages: Counter[str] = Counter()

    def prepared() -> Iterator[list[Prepared]]:
        nonlocal has_corrections
        for batch in batches:
            has_corrections |= any(each.article.corrected_at for each in batch)
            ready = _prepared(labeller, batch, answers)
            languages.update(filter(None, (each.answer.other_language for each in ready)))
            yield ready

    with store.progress.task("Indexing", size) as advance:
        for done in map_ahead(partial(write_batch, store, history, labeller), prepared()):
            report.new += done.new
            report.updated += done.updated
            report.unchanged += done.unchanged
            report.rejected += done.rejected
            advance(done.new + done.updated + done.unchanged + len(done.rejected))
    report.other_languages = dict(languages)
    report.written = report.new + report.updated
    with ThreadPoolExecutor(1) as background:
        # The last refresh keeps only one core busy.
        searchable = background.submit(store.make_searchable)
        ModelRegistry(store).learn_spellings(
            [[name] for name in labeller.spellings.commonest.values()]
        )
        install_labelling(store, model)
        if store.settings(*_IDLE_AT_ONCE) == _IDLE_AT_ONCE:
            store.change_settings(dict.fromkeys(_IDLE_AT_ONCE))
        searchable.result()
    if has_corrections:
        reconcile_corrections(store)
    verify_writes(store, own_writes=report.new)


def _create(store: Store, sizing: Sizing, forms: FormsAhead, counts: WordCounts) -> Store:
    body = index_body(store.metadata, counts.commonest_words(), sizing)
    if forms.is_large:  # taking it back makes the node build the analyzer again
        body["settings"] |= _IDLE_AT_ONCE
    store = create_archive(store, body)
    StoredVocabulary(store).create()
    forms.begin(store)
    return store


def _prepared(
    labeller: Labeller, admitted: Sequence[Admitted], known_answers: Iterator[Answer] | None
) -> list[Prepared]:
    batch = [each.article for each in admitted]
    spellings = labeller.spellings = labeller.spellings.widened([a.categories for a in batch])
    if spellings.renames:
        batch = [replace(a, categories=spellings.renamed(a.categories)) for a in batch]
    answers = list(islice(known_answers, len(batch))) if known_answers else labeller.answers(batch)
    sources = list(map(source_of, batch))
    added = labeller.added_fields(batch, sources, answers)
    return [
        Prepared(each._replace(article=article), answer, source | fields)
        for each, article, answer, source, fields in zip(
            admitted, batch, answers, sources, added, strict=True
        )
    ]
