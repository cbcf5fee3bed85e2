"""`refresh`: learn from the editors' categories and tags, check, publish, write back."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from rootdex.analysis.errors import RootdexError
from rootdex.classifier import Model, Settings, TooFewCategories, train
from rootdex.classifier.training.notes import training_notes
from rootdex.indexer.ingest.pipelines import install_labelling, restore_outer
from rootdex.indexer.jobs.archive_scan import ArchiveScan, sample_archive, scan_in_parts
from rootdex.indexer.jobs.check import Check
from rootdex.indexer.jobs.corrections import reconcile_corrections
from rootdex.indexer.jobs.refresh_report import RefreshReport, WriteBack
from rootdex.indexer.jobs.settled import Start, settle
from rootdex.indexer.jobs.write_back import Changes, relabel_recent_writes, write_back
from rootdex.indexer.sampling import Sample
from rootdex.indexer.schema.labelling import Labeller
from rootdex.indexer.schema.metadata import Metadata, read_metadata
from rootdex.indexer.schema.spellings import Spellings
from rootdex.indexer.search.recent_writes import verify_writes
from rootdex.indexer.storage.model_registry import ModelRegistry, State, Version
from rootdex.indexer.storage.store import Store
from rootdex.indexer.storage.vocabulary import StoredVocabulary


def training_settings(metadata: Metadata, state: State, changes: dict[str, Any]) -> Settings:
    """The live model's settings, so that a scheduled refresh needs no options, with `changes`."""
    if changes.get("language", metadata.language) != metadata.language:
        raise RootdexError(
            f"Those settings are for the language {changes['language']}, and {metadata.name} is in "
            f"{metadata.language}. Tune on this archive's articles."
        )
    live = state.live_version
    base = live.settings if live else metadata.first_settings
    if live and not live.own_word_lists:
        base = base | {"word_lists": metadata.word_lists}
    usual = {"language": metadata.language, "word_lists": metadata.word_lists}
    return Settings.from_dict(usual | base | changes | {"categories": metadata.categories})


def learn(store: Store, sample: Sample, spellings: Spellings, settings: Settings) -> Model:
    examples = sample.examples
    labels = [spellings.topics(each.categories) if each.categories else () for each in examples]
    with store.progress.task("Training"):
        model = train(sample.counts, labels, settings, [each.tags for each in examples])
    if model.record:
        model.record = model.record.with_ids([each.id for each in examples])
    for note in training_notes(model, spellings.topics(sample.names)):
        store.progress.note(note)
    return model


def refresh(store: Store, changes: dict[str, Any], force: bool, dry_run: bool) -> RefreshReport:
    registry, listed = ModelRegistry(store), store.metadata.closed_list.names
    before = registry.state()
    settings = training_settings(store.metadata, before, changes)
    if not dry_run:
        store.require_writable()
    start = Start.of(store)  # first, so that a correction overwritten from now on is a change
    if not dry_run:
        _restore_corrections(store)
    sample, whole = sample_archive(store, start.checked)
    spellings = before.spellings.recounted(sample.names, listed)

    def apply_live(new: Model | None = None) -> WriteBack:
        registry.change(
            lambda now: replace(now, spellings=now.spellings.recounted(sample.names, listed))
        )
        return _apply_live_model(store, start, whole, new, spellings)

    try:
        model = learn(store, sample, spellings, settings)
    except TooFewCategories:
        if not dry_run:  # other clients' articles still get their roots
            apply_live()
        raise
    candidate, live = Version.of(model, store.metadata.word_lists), before.live_version
    verdict = Check(registry, before, sample.counts, spellings).judge(model, force)
    outcome = verdict.outcome

    if dry_run:
        used = model if outcome == "published" else registry.model(live.version) if live else None
        labeller = Labeller(store.metadata, spellings, used)
        planned = write_back(store, labeller, _parts(store, start, whole), dry_run=True)
        written = _summary(planned, used.version if used else None)
    else:
        if outcome == "published" or force:
            with store.progress.task("Publishing"):
                if registry.publish(model, before.live, verdict.is_best).live != model.version:
                    outcome = "superseded"
        elif outcome == "unchanged" and live and model.record:
            registry.supply_record(live.version, model.record)
        written = apply_live(model)
    judged = verdict.reason, verdict.comparisons
    return RefreshReport.of(written, candidate, live, outcome, dry_run, *judged)


def roll_back(store: Store, version: str | None) -> WriteBack:
    store.require_writable()
    ModelRegistry(store).roll_back(version)
    return relabel(store)


def relabel(store: Store) -> WriteBack:
    """By the live model."""
    return _apply_live_model(store, Start.of(store))


def _apply_live_model(
    store: Store,
    start: Start,
    whole: ArchiveScan | None = None,
    new: Model | None = None,
    learned_under: Spellings | None = None,
) -> WriteBack:
    """Also finishes what a killed job left undone. `new` was just trained, and may be live."""
    registry = ModelRegistry(store)
    state = registry.state()
    model = new if new and new.version == state.live else None
    is_learned = bool(model) and learned_under == state.spellings
    if state.live and model is None:
        model = registry.model(state.live)
    install_labelling(store, model)
    restore_outer(store)
    labeller = Labeller.of(store.metadata, state, model)
    changes = write_back(store, labeller, _parts(store, start, whole))
    late = relabel_recent_writes(store, labeller, start.position.checkpoint)
    latest, metadata = registry.state(), read_metadata(store.cluster, store.metadata.name)
    if _rules(metadata, latest) != _rules(store.metadata, state):
        # Another job ended meanwhile, and these writes may have overtaken its own.
        return relabel(replace(store, metadata=metadata))
    verify_writes(store)
    StoredVocabulary(store).delete_others(store)  # the one that a rebuild kept for readers
    summary = _summary(changes, state.live)
    own_writes = changes.result.written + late
    settle(store, start.position, own_writes, state, summary if is_learned else None)
    return summary


def _rules(metadata: Metadata, state: State) -> object:
    return metadata.index, metadata.min_confidence, state.live, state.spellings.renames


def _parts(store: Store, start: Start, whole: ArchiveScan | None) -> Iterable[ArchiveScan]:
    return [whole] if whole else scan_in_parts(store, start.checked)


def _restore_corrections(store: Store) -> None:
    if count := reconcile_corrections(store):
        store.progress.note(f"Put back {count:,} corrections that other clients had overwritten.")


def _summary(changes: Changes, version: str | None) -> WriteBack:
    moves = [
        {"from": old, "to": new, "articles": n} for (old, new), n in changes.moves.most_common()
    ]
    return WriteBack(
        version,
        changes.articles,
        changes.moves.total(),
        changes.relabelled + changes.repaired,
        changes.repaired,
        moves,
        dict(changes.other_languages),
    )
