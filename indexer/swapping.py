"""Moves an archive's name from one index to the next, whatever other rebuilds do meanwhile.

An index that a rebuild is making has a draft alias. Swapping it in and discarding it both begin by
removing that alias, which only one request can do. So a live index is never deleted.
"""

from contextlib import suppress
from dataclasses import replace
from typing import Any
from uuid import uuid4

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.cluster import ClusterError, Conflict, NotFound
from rootdex.indexer.layout import Layout, read_layout, write_layout
from rootdex.indexer.store import Store

_BLOCK = "index.blocks.write"


class Overtaken(RootdexError):  # noqa: N818
    def __init__(self, name: str) -> None:
        super().__init__(
            f"Another rebuild of {name} began, or the write block was lifted, so this one stopped "
            "and nothing was lost. If no other is running, run it again."
        )


def draft_alias(layout: Layout, index: str) -> str:
    """A draft is written through it, so that writes fail once the draft has been discarded."""
    return f"{layout.name}.rootdex-draft-{index.rpartition('-')[2]}"


def block_writes(store: Store, draft: str) -> None:
    """The layout says why first, so that a later run can tell this block from the user's."""
    write_layout(store.cluster, replace(store.layout, closing_for=draft))
    backoff = store.cluster.backoff()
    # Unlike the setting, this call waits for writes that are under way.
    while not _is_confirmed(store.cluster.request("PUT", store.layout.index, "_block", "write")):
        store.cluster.pause(backoff, ClusterError("the write block was not confirmed"))


def clone_original(store: Store, draft: str) -> str:
    """Keeps the user's index, whose name the alias is about to take."""
    old = store.layout
    copy = f"{old.name}-original-{uuid4().hex[:8]}"
    with suppress(Conflict):  # the name is unique, so it was this request's own first attempt
        body: dict[str, Any] = {"aliases": {_copy_alias(old, draft): {}}}
        store.cluster.request("POST", old.index, "_clone", copy, body=body)
    if replace(store, layout=replace(old, name=copy)).count() != store.count():
        raise RootdexError(f"The copy of {old.name} is not whole. Run the rebuild again.")
    return copy


def swap(store: Store, draft: str, copy: str | None) -> None:
    cluster, old = store.cluster, store.layout
    is_closed = read_layout(cluster, old.name) == replace(old, closing_for=draft)
    if not (is_closed and store.settings(_BLOCK).get(_BLOCK) == "true"):
        raise Overtaken(old.name)
    aliases = cluster.request("GET", old.index, "_alias")[old.index]["aliases"]
    actions = [_remove(draft, draft_alias(old, draft))]
    actions += [_remove(copy, _copy_alias(old, draft))] if copy else []
    actions += [_add(draft, alias, **how) for alias, how in ({old.name: {}} | aliases).items()]
    if copy:
        actions.append({"remove_index": {"index": old.index}})
    else:
        actions += [_remove(old.index, alias) for alias in aliases]
        actions += [_add(old.index, _discarded_alias(old))] if old.strategy else []
    try:
        cluster.request("POST", "_aliases", body={"actions": actions})
    except ClusterError as error:
        if not (error.repeated and read_layout(cluster, old.name).index == draft):
            raise


def discard_drafts(store: Store, *, only: str | None = None, keep: str | None = None) -> None:
    """Then lifts their write block. In that order, because a rebuild that is still running
    cannot swap in a draft that is gone."""
    cluster, layout = store.cluster, store.layout
    for index, alias in _holders(store, f"{draft_alias(layout, only or '*')}*"):
        if not (keep and alias.startswith(draft_alias(layout, keep))):
            with suppress(NotFound):
                actions = [_remove(index, alias), _add(index, _discarded_alias(layout))]
                cluster.request("POST", "_aliases", body={"actions": actions})
    live = read_layout(cluster, layout.name)
    is_gone = live.closing_for and not _holders(store, draft_alias(layout, live.closing_for))
    if is_gone and read_layout(cluster, layout.name) == live:  # and not because it was swapped in
        replace(store, layout=live).change_settings({_BLOCK: None})
        write_layout(cluster, replace(live, closing_for=None))
    delete_discarded(store)


def delete_discarded(store: Store) -> None:
    for index, _ in _holders(store, _discarded_alias(store.layout)):
        # Someone may have pointed the name back at it.
        if index != read_layout(store.cluster, store.layout.name).index:
            with suppress(NotFound):
                store.cluster.request("DELETE", index)


def _is_confirmed(reply: dict[str, Any]) -> bool:
    return reply["acknowledged"] and all(each.get("blocked") for each in reply["indices"])


def _holders(store: Store, pattern: str) -> list[tuple[str, str]]:
    try:
        found = store.cluster.request("GET", "_alias", pattern)
    except NotFound:
        return []
    return [(index, alias) for index, held in found.items() for alias in held["aliases"]]


def _copy_alias(layout: Layout, draft: str) -> str:
    return f"{draft_alias(layout, draft)}-original"


def _discarded_alias(layout: Layout) -> str:
    return f"{layout.name}.rootdex-discarded"


def _add(index: str, alias: str, **options: Any) -> dict[str, Any]:
    return {"add": {"index": index, "alias": alias, **options}}


def _remove(index: str, alias: str) -> dict[str, Any]:
    return {"remove": {"index": index, "alias": alias, "must_exist": True}}
