"""`refresh`: learn from the editors' categories, check, publish, write back."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from rootdex.analysis.errors import RootdexError
from rootdex.classifier import Model, Settings, TooFewCategories, train
from rootdex.classifier.metrics import guess_accuracy
from rootdex.classifier.training.regression import Comparison
from rootdex.indexer.ingest.pipelines import install_labelling, restore_outer
from rootdex.indexer.jobs.archive_scan import ArchiveScan, scan_archive
from rootdex.indexer.jobs.check import Check, Outcome, Reason
from rootdex.indexer.jobs.corrections import reconcile_corrections
from rootdex.indexer.jobs.write_back import Plan, plan_writes, relabel_recent_writes, write_plan
from rootdex.indexer.schema.labelling import Labeller, answers_of
from rootdex.indexer.schema.metadata import Metadata, read_metadata
from rootdex.indexer.search.columns import verify_columns
from rootdex.indexer.storage.model_registry import ModelRegistry, State, Version
from rootdex.indexer.storage.store import Store


@dataclass(frozen=True)
class WriteBack:
    model_version: str | None
    """The live model afterwards."""
    articles: int
    moved: int
    """Articles whose predicted category changed."""
    written: int
    """Those, and articles whose confidence, topic or roots had to change."""
    repaired: int
    moves: list[dict[str, Any]]
    """`from`, `to` and `articles`, the commonest first."""
    other_languages: dict[str, int]
    """Articles that are clearly in another language, by its code."""


@dataclass(frozen=True)
class RefreshReport(WriteBack):
    outcome: Outcome
    """What became of the new model. `rejected`: it failed the check. `withdrawn`: it repeats one
    that was rolled back from. `superseded`: another refresh published first."""
    dry_run: bool
    labelled: int
    holdout: int
    accuracy: float | None
    macro_f1: float | None
    previous_accuracy: float | None
    """The live model's when it was trained, on the labels of that time."""
    guess_accuracy: float | None
    reason: Reason | None
    """Why it was rejected."""
    comparisons: list[Comparison]
    """With the live model, and then with the best one if that is another."""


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
    return Settings.from_dict(usual | base | changes)


def refresh(store: Store, changes: dict[str, Any], force: bool, dry_run: bool) -> RefreshReport:
    registry = ModelRegistry(store)
    before = registry.state()
    settings = training_settings(store.metadata, before, changes)
    if not dry_run:
        store.require_writable()
        _restore_corrections(store)
    checkpoint, found = store.checkpoint(), scan_archive(store)
    given = [entry.categories for entry in found.entries]
    spellings = before.spellings.recounted(given)
    try:
        with store.progress.task("Training"):
            model = train(found.counts, list(map(spellings.topics, given)), settings)
    except TooFewCategories:
        if not dry_run:  # other clients' articles still get their roots
            _apply_live_model(store, checkpoint, found)
        raise
    candidate, live = Version.of(model, store.metadata.word_lists), before.live_version
    verdict = Check(registry, before, found, spellings).judge(model, force)
    outcome = verdict.outcome

    if dry_run:
        used = model if outcome == "published" else registry.model(live.version) if live else None
        plan = _plan(found, Labeller(store.metadata, spellings, used))
        written = _summary(found, plan, used.version if used else None)
    else:
        if outcome == "published" or force:
            with store.progress.task("Publishing"):
                if registry.publish(model, before.live, verdict.is_best).live != model.version:
                    outcome = "superseded"
        elif outcome == "unchanged" and live and model.record:
            registry.supply_record(live.version, model.record)
        written = _apply_live_model(store, checkpoint, found, model)
    return RefreshReport(
        **vars(written),
        outcome=outcome,
        dry_run=dry_run,
        labelled=candidate.articles,
        holdout=candidate.holdout,
        accuracy=candidate.accuracy,
        macro_f1=candidate.macro_f1,
        previous_accuracy=live.accuracy if live else None,
        guess_accuracy=guess_accuracy(model.report["holdout"]),
        reason=verdict.reason,
        comparisons=verdict.comparisons,
    )


def roll_back(store: Store, version: str | None) -> WriteBack:
    store.require_writable()
    ModelRegistry(store).roll_back(version)
    return relabel(store)


def relabel(store: Store) -> WriteBack:
    """By the live model."""
    return _apply_live_model(store, store.checkpoint(), scan_archive(store))


def _apply_live_model(
    store: Store, checkpoint: int, found: ArchiveScan, at_hand: Model | None = None
) -> WriteBack:
    """Also finishes what a killed job left undone. `checkpoint` is from before the scan."""
    registry = ModelRegistry(store)
    given = [entry.categories for entry in found.entries]
    state = registry.change(lambda now: replace(now, spellings=now.spellings.recounted(given)))
    model = at_hand if at_hand and at_hand.version == state.live else None
    if state.live and model is None:
        model = registry.model(state.live)
    install_labelling(store, model)
    restore_outer(store)
    labeller = Labeller(store.metadata, state.spellings, model)
    plan = _plan(found, labeller)
    write_plan(store, labeller, plan, len(found.entries))
    relabel_recent_writes(store, labeller, found.entries, checkpoint)
    latest, metadata = registry.state(), read_metadata(store.cluster, store.metadata.name)
    used = store.metadata.index, state.live, state.spellings.renames
    if (metadata.index, latest.live, latest.spellings.renames) != used:
        # Another job ended meanwhile, and these writes may have overtaken its own.
        store = replace(store, metadata=metadata)
        return _apply_live_model(store, store.checkpoint(), scan_archive(store))
    verify_columns(store)
    return _summary(found, plan, state.live)


def _restore_corrections(store: Store) -> None:
    if count := reconcile_corrections(store):
        store.progress.note(f"Put back {count:,} corrections that other clients had overwritten.")


def _plan(found: ArchiveScan, labeller: Labeller) -> Plan:
    return plan_writes(labeller, found.entries, answers_of(labeller.model, found.counts))


def _summary(found: ArchiveScan, plan: Plan, version: str | None) -> WriteBack:
    pairs = Counter((old, new) for _, old, new in plan.moves)
    moves = [{"from": old, "to": new, "articles": n} for (old, new), n in pairs.most_common()]
    return WriteBack(
        version,
        len(found.entries),
        len(plan.moves),
        len(plan),
        len(plan.repair),
        moves,
        dict(plan.other_languages),
    )
