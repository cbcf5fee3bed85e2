"""`rebuild`: a new index under another strategy, swapped in behind the alias."""

import time
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any
from uuid import uuid4

from rootdex.analysis.errors import RootdexError
from rootdex.analysis.language import get_language
from rootdex.analysis.word_lists import WordLists
from rootdex.indexer.cluster import NotFound
from rootdex.indexer.jobs.corrections import reconcile_corrections
from rootdex.indexer.jobs.rebuild.alias_swap import (
    Overtaken,
    block_writes,
    clone_original,
    delete_discarded,
    discard_drafts,
    draft_alias,
    swap,
)
from rootdex.indexer.jobs.rebuild.copying import IndexCopy
from rootdex.indexer.jobs.refresh import refresh
from rootdex.indexer.jobs.refresh_report import RefreshReport
from rootdex.indexer.sampling import sample_articles
from rootdex.indexer.schema.documents import article_of
from rootdex.indexer.schema.mappings import Sizing, index_body, mapped_fields
from rootdex.indexer.schema.metadata import (
    FORMAT_1_STRATEGY,
    Metadata,
    create_side_index,
    read_mapping,
)
from rootdex.indexer.search.recent_writes import verify_writes
from rootdex.indexer.storage.model_registry import ModelRegistry
from rootdex.indexer.storage.store import Store
from rootdex.indexer.storage.vocabulary import StoredVocabulary

_PIPELINE_SETTINGS = ("default_pipeline", "final_pipeline")
_LEFT_OUT_OF_HITS = ("dense_vector", "sparse_vector", "rank_vectors", "semantic_text")
_MOST_ROUNDS = 6
_FEW_CHANGES = 200
# For requests that found the old index just before the swap.
_GRACE_SECONDS = 1.5


@dataclass(frozen=True)
class RebuildReport:
    articles: int
    index: str
    strategy: str
    blocked_seconds: float
    original: str | None
    """Where an index that rootdex did not make is kept."""
    refresh: RefreshReport | None
    """The model shares the word lists, so new ones train it anew, under the usual check."""


def rebuild(
    store: Store, strategy: str | None, lists: WordLists | None, sizing: Sizing, take_name: bool
) -> RebuildReport:
    old = store.metadata
    language = get_language(old.language)
    if old.analysis_version > language.analysis_version:
        raise RootdexError(f"A later release analysed the index {old.name}. Upgrade rootdex.")
    strategy = strategy or chosen_strategy(store) or language.search_strategy
    new = replace(
        old,
        index=f"{old.name}-{uuid4().hex[:8]}",
        strategy=strategy,
        word_lists=old.word_lists if lists is None else lists,
        blocked_for=None,
        analysis_version=language.analysis_version,
    )
    assert new.analyzer  # which checks the strategy before anything is touched
    sizing.settings()
    _require_copyable(store, take_name)
    discard_drafts(store)
    store.require_writable()
    # A killed rebuild's block has just been lifted.
    store = replace(store, metadata=replace(old, blocked_for=None))
    try:
        articles, blocked, original = _copy_and_swap(store, new, sizing)
    except BaseException as error:
        with suppress(RootdexError):
            discard_drafts(store, only=new.index)
        if isinstance(error, NotFound):
            raise Overtaken(old.name) from error
        raise
    store = replace(store, metadata=new)
    if old.strategy:
        time.sleep(_GRACE_SECONDS)
        delete_discarded(store)
    # A search that has yet to notice the swap reads the old one, and would find nothing without it.
    StoredVocabulary(store).delete_others(store, keep=old.index)
    reconcile_corrections(store)  # format 1 kept them only in the articles
    verify_writes(store)
    retrained = None
    if new.word_lists != old.word_lists and ModelRegistry(store).state().live:
        retrained = refresh(store, {}, force=False, dry_run=False)
    return RebuildReport(articles, new.index, strategy, round(blocked, 3), original, retrained)


def chosen_strategy(store: Store) -> str | None:
    """Format 1 stored its default like a choice, but gave only a choice to the model too."""
    old = store.metadata
    if old.analysis_version or old.strategy != FORMAT_1_STRATEGY:
        return old.strategy
    trained = (each.settings["strategy"] for each in ModelRegistry(store).state().versions)
    return old.strategy if old.strategy in trained else None


def _require_copyable(store: Store, take_name: bool) -> None:
    old = store.metadata
    if old.name == old.index and not take_name:
        raise RootdexError(
            f"{old.name} is your own index, not an alias, and an alias cannot share its name. "
            f"With --replace, rootdex keeps a read-only copy of it and gives the name to the "
            "rebuilt index, so that your clients go on unchanged."
        )
    for path, mapped in mapped_fields(read_mapping(store.cluster, old.name)[1]).items():
        if mapped.get("type") in _LEFT_OUT_OF_HITS:
            raise RootdexError(
                f"Elasticsearch can leave the vectors in {path} out of what it returns, so a "
                "rebuild could lose them. Index the articles under another name for root search."
            )


def _copy_and_swap(store: Store, new: Metadata, sizing: Sizing) -> tuple[int, float, str | None]:
    """The number of articles, the seconds that writes were blocked, and the user's original."""
    old = store.metadata
    target, copier, pipelines = _create(store, new, sizing)
    with store.progress.task("Copying", store.count()) as advance:
        for _ in range(_MOST_ROUNDS):
            if copier.catch_up(advance) < _FEW_CHANGES:
                break
    target.make_searchable()

    started = time.monotonic()
    block_writes(store, new.index)
    copier.catch_up(lambda done: None)
    target.make_searchable()
    if target.count() != store.count():
        raise RootdexError("The new index lacks some articles. Run the rebuild again.")
    target.change_settings(pipelines)
    copy = clone_original(store, new.index) if old.name == old.index else None
    swap(store, new.index, copy)
    # The user's index stays blocked: a write that still named it would never reach the archive.
    original = None if old.strategy else copy or old.index
    return len(copier), time.monotonic() - started, original


def _create(store: Store, new: Metadata, sizing: Sizing) -> tuple[Store, IndexCopy, dict[str, Any]]:
    """The draft, what fills it, and the pipeline settings that it gets once it is full."""
    old = store.metadata
    store.make_searchable()
    paths = (old.fields.title, old.fields.text, old.fields.category, old.fields.date)
    pages = store.read(_source=list(filter(None, paths)))
    articles = (article_of(old, hit) for page in pages for hit in page)
    vocabulary = sample_articles(old.language, articles, store.progress).counts.commonest_words()
    like = store.cluster.request("GET", old.name).get(old.index)
    if like is None:
        raise Overtaken(old.name)
    body = index_body(new, vocabulary, sizing, like)
    pipelines = {f"index.{name}": body["settings"].get(name) for name in _PIPELINE_SETTINGS}
    alias = draft_alias(new, new.index)
    create_side_index(store.cluster, new.index, body | {"aliases": {alias: {}}})
    # Of two rebuilds that began together, at least one sees the other's draft here.
    discard_drafts(store, keep=new.index)
    target = replace(store, metadata=replace(new, name=alias))
    return target, IndexCopy(store, target, body["mappings"]), pipelines
