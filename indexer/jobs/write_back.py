"""Brings stored articles in line with a model, touching only those that differ."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import starmap

from rootdex.indexer.cluster import Action, BulkResult, ClusterError, Unreachable, run_task
from rootdex.indexer.ingest.pipelines import holds_model
from rootdex.indexer.jobs.archive_scan import ArchiveScan, Entry, entry_of
from rootdex.indexer.schema.answers import Answer, label_fields
from rootdex.indexer.schema.bookkeeping import bookkeeping_in
from rootdex.indexer.schema.documents import article_of
from rootdex.indexer.schema.fields import Source, change_at, one_or_many
from rootdex.indexer.schema.labelling import Labeller
from rootdex.indexer.storage.conflicts import retry_conflicts
from rootdex.indexer.storage.store import (
    IDS_A_REQUEST,
    Hit,
    Store,
    address_of,
    require_accepted,
    written_after,
)
from rootdex.indexer.storage.vocabulary import StoredVocabulary
from rootdex.indexer.threads import chunks, map_ahead

CONFIDENCE_TOLERANCE = 0.05
_IDS_A_JOB = 4000


@dataclass
class Changes:
    """Of a whole pass, whose parts are planned and written one at a time."""

    articles: int = 0
    relabelled: int = 0
    repaired: int = 0
    moves: Counter[tuple[str | None, str | None]] = field(default_factory=Counter)
    """By old and new predicted category."""
    other_languages: Counter[str] = field(default_factory=Counter)
    result: BulkResult = field(default_factory=BulkResult)


def write_back(
    store: Store, labeller: Labeller, parts: Iterable[ArchiveScan], dry_run: bool = False
) -> Changes:
    """A document that the cluster refuses is reported last, so that it holds up no other."""
    changes = Changes()
    with store.progress.task("Writing categories", store.count()) as advance:
        for entries, counts in parts:
            answers = labeller.answers_of(counts, (entry.example.tags for entry in entries))
            pairs = list(zip(entries, answers, strict=True))
            stale = [pair for pair in pairs if not pair[0].outdated and _differs(labeller, *pair)]
            outdated = [entry.address for entry in entries if entry.outdated]
            changes.articles += len(entries)
            changes.relabelled += len(stale)
            changes.repaired += len(outdated)
            changes.other_languages.update(filter(None, counts.other_languages))
            moves = (
                (e.answer.category, a.category and labeller.spellings.of(a.category))
                for e, a in pairs
            )
            changes.moves.update((old, new) for old, new in moves if old != new)
            advance(len(entries) - len(stale) - len(outdated))
            if not dry_run:
                changes.result.add(_write_labels(store, labeller, stale, len(entries), advance))
                changes.result.add(repair(store, labeller, outdated, advance))
    if changes.result.written:
        store.make_searchable()
    require_accepted(changes.result)
    return changes


def relabel_recent_writes(store: Store, labeller: Labeller, checkpoint: int) -> int:
    """Articles that came after the scan may have been labelled by the earlier model."""
    if labeller.model is None:
        return 0
    current = {"term": {store.metadata.fields.added("model_version"): labeller.model.version}}
    query = {"bool": {"filter": written_after(checkpoint), "must_not": current}}
    store.make_searchable()
    if not store.count(query):
        return 0
    result = BulkResult()
    for page in store.read(query=query, _source=False):
        result.add(repair(store, labeller, list(map(address_of, page))))
    if require_accepted(result).written:
        store.make_searchable()
    return result.written


def _write_labels(
    store: Store,
    labeller: Labeller,
    changes: Sequence[tuple[Entry, Answer]],
    among: int,
    on_done: Callable[[int], None],
) -> BulkResult:
    def update(entry: Entry, answer: Answer) -> Action:
        fields = label_fields(store.metadata, labeller.spellings, entry.example.categories, answer)
        return Action("update", entry.id, {"doc": fields}, entry.condition)

    if not changes:
        return BulkResult()
    if 2 * len(changes) > among and _data_nodes_can_label(store, labeller):
        result = _relabel_on_data_nodes(store, labeller, changes, on_done)
    else:
        result = store.write(starmap(update, changes), on_done)
    unsettled, result.conflicts = set(result.conflicts), []
    result.add(repair(store, labeller, [e.address for e, _ in changes if e.id in unsettled]))
    return result


def repair(
    store: Store,
    labeller: Labeller,
    addresses: Sequence[dict[str, str]],
    on_done: Callable[[int], None] | None = None,
    rename_labels: bool = False,
) -> BulkResult:
    """Read the articles afresh and write what differs. An edit made meanwhile always stands."""
    by_id = {address["_id"]: address for address in addresses}

    def attempt(ids: list[str]) -> BulkResult:
        hits = store.fetch([by_id[each] for each in ids])
        return store.write(_repairs(store, labeller, hits, rename_labels))

    total = BulkResult()
    for chunk in chunks(list(by_id), 500):
        total.add(retry_conflicts(chunk, attempt))
        if on_done:
            on_done(len(chunk))
    return total


def _differs(labeller: Labeller, entry: Entry, answer: Answer) -> bool:
    wanted = label_fields(labeller.metadata, labeller.spellings, entry.example.categories, answer)
    predicted, confidence, _, language, topic, _ = wanted.values()
    shift = abs((confidence or 0) - (entry.answer.confidence or 0))
    stored = entry.answer.category, entry.answer.other_language, entry.topic, set(entry.answer.tags)
    return (predicted, language, topic, set(answer.tags)) != stored or shift > CONFIDENCE_TOLERANCE


def _repairs(
    store: Store, labeller: Labeller, hits: Sequence[Hit], rename_labels: bool
) -> Iterator[Action]:
    articles = [article_of(store.metadata, hit) for hit in hits]
    answers = labeller.answers(articles)
    added = labeller.added_fields(articles, [hit["_source"] for hit in hits], answers)
    pairs = zip(articles, hits, added, strict=True)
    StoredVocabulary(store).add(
        [a for a, hit, new in pairs if _fingerprint(hit["_source"]) != _fingerprint(new)]
    )
    for hit, article, answer, fields in zip(hits, articles, answers, added, strict=True):
        entry = entry_of(store, hit, article)
        renamed = labeller.spellings.renamed(article.categories)
        if rename_labels and renamed != article.categories:
            fields |= change_at(
                hit["_source"], store.metadata.fields.category, one_or_many(renamed)
            )
        elif not (entry.outdated or _differs(labeller, entry, answer)):
            continue
        yield Action("update", entry.id, {"doc": fields}, entry.condition)


def _fingerprint(source: Source) -> object:
    return bookkeeping_in(source).get("fingerprint")


def _data_nodes_can_label(store: Store, labeller: Labeller) -> bool:
    # `_update_by_query` always runs a final pipeline, which must not see old documents again.
    final = store.settings("index.final_pipeline").get("index.final_pipeline", "_none")
    # And it respells numbers and raises versions, which in an adopted index are the owner's.
    is_ours = final == "_none" and not store.metadata.adopted
    return bool(is_ours and labeller.model and holds_model(store, labeller.model.version))


def _relabel_on_data_nodes(
    store: Store,
    labeller: Labeller,
    changes: Sequence[tuple[Entry, Answer]],
    on_done: Callable[[int], None],
) -> BulkResult:
    """Runs the live model where the articles lie. Those that lack Python's answer after that are
    its conflicts: the cluster skips what is being edited, and reads a rare text differently."""

    def relabel(chunk: Sequence[tuple[Entry, Answer]]) -> int:
        report = run_task(
            store.cluster,
            store.metadata.name,
            "_update_by_query",
            body={"query": {"ids": {"values": [entry.id for entry, _ in chunk]}}},
            on_done=on_done,
            pipeline=store.metadata.labelling_pipeline,
            conflicts="proceed",
            slices="auto",
        )
        return int(report.get("updated", 0))

    try:
        # A job keeps one core busy for each shard, so several run at once.
        written = sum(map_ahead(relabel, chunks(changes, _IDS_A_JOB)))
    except Unreachable:
        raise
    except ClusterError as error:
        store.progress.note(f"Writing the rest from here, since the cluster's job failed. {error}")
        return BulkResult(conflicts=[entry.id for entry, _ in changes])
    store.make_searchable()
    expected = defaultdict(list)
    for entry, (category, _, version, *_) in changes:
        expected[category and labeller.spellings.of(category), version].append(entry.id)
    otherwise = [
        found
        for answer, ids in expected.items()
        for chunk in chunks(ids, IDS_A_REQUEST)
        for found in _answered_otherwise(store, chunk, *answer)
    ]
    return BulkResult(written, otherwise)


def _answered_otherwise(
    store: Store, ids: Sequence[str], category: str | None, version: str | None
) -> list[str]:
    if category is None:
        return list(ids)
    answer = {"predicted_category": category, "model_version": version}
    terms = [{"term": {store.metadata.fields.added(name): value}} for name, value in answer.items()]
    query = {"bool": {"filter": {"ids": {"values": ids}}, "must_not": {"bool": {"filter": terms}}}}
    if not store.count(query):
        return []
    return [hit["_id"] for page in store.read(query=query, _source=False) for hit in page]
