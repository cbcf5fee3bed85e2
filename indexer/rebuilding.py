"""`rebuild`: a new index under another strategy, swapped in behind the alias."""

import time
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any
from uuid import uuid4

from rootdex.analysis.errors import RootdexError
from rootdex.analysis.word_lists import WordLists
from rootdex.indexer.cluster import ClusterError, Conflict, NotFound
from rootdex.indexer.counting import count_articles
from rootdex.indexer.documents import article_of
from rootdex.indexer.layout import DEFAULT_STRATEGY, Layout, read_layout, write_layout
from rootdex.indexer.mappings import Sizing, index_body
from rootdex.indexer.mirroring import Mirror
from rootdex.indexer.refreshing import RefreshReport, refresh
from rootdex.indexer.registry import Registry
from rootdex.indexer.store import Store

_PIPELINE_SETTINGS = ("default_pipeline", "final_pipeline")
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
    """A new strategy or word list also trains a new model, under the usual check."""


def rebuild(
    store: Store, strategy: str | None, lists: WordLists | None, sizing: Sizing, take_name: bool
) -> RebuildReport:
    old = store.layout
    changes = {"strategy": strategy} if strategy else {}
    strategy = strategy or old.strategy or DEFAULT_STRATEGY
    new = replace(
        old,
        index=f"{old.name}-{uuid4().hex[:8]}",
        strategy=strategy,
        word_lists=old.word_lists if lists is None else lists,
        closing_for=None,
    )
    assert new.analyzer  # which checks the strategy before anything is touched
    if old.name == old.index and not take_name:
        raise RootdexError(
            f"{old.name} is your own index, not an alias, and an alias cannot share its name. "
            f"With --replace, rootdex keeps a read-only copy of it and gives the name to the "
            "rebuilt index, so that your clients go on unchanged."
        )
    _clear_leftovers(store)
    store.require_writable()
    target, pipelines = _create(store, new, sizing)
    try:
        mirror = Mirror(store, target)
        with store.progress.task("Copying", store.count()) as advance:
            for _ in range(_MOST_ROUNDS):
                if mirror.catch_up(advance) < _FEW_CHANGES:
                    break
        target.make_searchable()

        started = time.monotonic()
        write_layout(store.cluster, replace(old, closing_for=new.index))
        _block_writes(store)
        mirror.catch_up(lambda done: None)
        target.make_searchable()
        if target.count() != store.count():
            raise RootdexError("The new index lacks some articles. Run the rebuild again.")
        target.change_settings(pipelines)
        original = _keep_original(store)
        _swap(store, new)
        blocked = time.monotonic() - started
    except BaseException:
        with suppress(RootdexError):
            _clear_leftovers(store, only=new.index)
        raise
    time.sleep(_GRACE_SECONDS)
    _clear_leftovers(replace(store, layout=new), only=old.index)
    if original == old.index:
        _unblock(store)
    retrained = None
    if (changes or new.word_lists != old.word_lists) and Registry(store).state().live:
        retrained = refresh(replace(store, layout=new), changes, force=False, dry_run=False)
    return RebuildReport(len(mirror), new.index, strategy, round(blocked, 3), original, retrained)


def _spare_alias(layout: Layout, index: str) -> str:
    """Marks an index as rootdex's to delete. A draft is written through it, so that a write fails
    if a second rebuild has cleared the draft away."""
    return f"{layout.name}.rootdex-spare-{index.rpartition('-')[2]}"


def _create(store: Store, new: Layout, sizing: Sizing) -> tuple[Store, dict[str, Any]]:
    """The draft, and the pipeline settings that it gets once the old documents are in."""
    old = store.layout
    store.make_searchable()
    articles = (article_of(old, hit) for page in store.read() for hit in page)
    vocabulary = count_articles(old.language, articles, store.progress)[0].commonest_words()
    body = index_body(new, vocabulary, sizing, store.cluster.request("GET", old.index)[old.index])
    pipelines = {f"index.{name}": body["settings"].pop(name, None) for name in _PIPELINE_SETTINGS}
    alias = _spare_alias(new, new.index)
    with suppress(Conflict):  # the name is unique, so it was this request's own first attempt
        store.cluster.request("PUT", new.index, body=body | {"aliases": {alias: {}}})
    return replace(store, layout=replace(new, name=alias)), pipelines


def _block_writes(store: Store) -> None:
    """Unlike the setting, this call waits for writes that are under way."""
    backoff = store.cluster.backoff()
    while not store.cluster.request("PUT", store.layout.index, "_block", "write")["acknowledged"]:
        store.cluster.pause(backoff, ClusterError("the write block was not confirmed"))


def _keep_original(store: Store) -> str | None:
    old = store.layout
    if old.strategy:
        return None
    if old.name != old.index:
        return old.index
    copy = f"{old.name}-original-{uuid4().hex[:8]}"
    with suppress(Conflict):
        store.cluster.request("POST", old.index, "_clone", copy)
    store.cluster.request(
        "GET", "_cluster", "health", copy, wait_for_status="yellow", timeout="100s"
    )
    if replace(store, layout=replace(old, name=copy)).count() != store.count():
        raise RootdexError(f"The copy {copy} is not whole. Delete it and run the rebuild again.")
    return copy


def _swap(store: Store, new: Layout) -> None:
    cluster, old = store.cluster, store.layout
    if read_layout(cluster, old.name) != replace(old, closing_for=new.index):
        raise RootdexError("Another rebuild of this archive is running. Let that one finish.")
    aliases = cluster.request("GET", old.index, "_alias")[old.index]["aliases"]
    actions: list[Any] = [{"remove": {"index": new.index, "alias": _spare_alias(new, new.index)}}]
    for alias, options in ({old.name: {}} | aliases).items():
        actions.append({"add": {"index": new.index, "alias": alias, **options}})
    if old.name == old.index:
        actions.append({"remove_index": {"index": old.index}})
    else:
        actions += [{"remove": {"index": old.index, "alias": alias}} for alias in aliases]
        if old.strategy:
            actions.append({"add": {"index": old.index, "alias": _spare_alias(old, old.index)}})
    try:
        cluster.request("POST", "_aliases", body={"actions": actions})
    except ClusterError as error:
        if not (error.repeated and read_layout(cluster, old.name).index == new.index):
            raise


def _clear_leftovers(store: Store, only: str | None = None) -> None:
    """Delete spare indexes, then lift their write block. In that order, because a rebuild that is
    still running cannot swap in a draft that is gone."""
    cluster, name = store.cluster, store.layout.name
    with suppress(NotFound):
        for index in cluster.request("GET", "_alias", _spare_alias(store.layout, "*")):
            if only in (None, index) and index != read_layout(cluster, name).index:
                with suppress(NotFound):
                    cluster.request("DELETE", index)
    live = read_layout(cluster, name)
    if live.closing_for and only in (None, live.closing_for):
        _unblock(replace(store, layout=live))


def _unblock(store: Store) -> None:
    store.change_settings({"index.blocks.write": None})
    write_layout(store.cluster, replace(store.layout, closing_for=None))
