"""Moves an archive's name from one index to the next, whatever other rebuilds do meanwhile.

An index that a rebuild is making has a draft alias. Swapping it in and discarding it both begin by
removing that alias, which only one request can do. So a live index is never deleted.
"""

from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any
from uuid import uuid4

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.cluster import ClusterError, Conflict, NotFound, create_index
from rootdex.indexer.schema.metadata import Metadata, read_metadata, write_metadata
from rootdex.indexer.storage.store import Store

_BLOCK = "index.blocks.write"


class Overtaken(RootdexError):  # noqa: N818
    def __init__(self, name: str) -> None:
        super().__init__(
            f"Another rebuild of {name} began, or the write block was lifted, so this one stopped "
            "and nothing was lost. If no other is running, run it again."
        )


def draft_alias(metadata: Metadata, index: str) -> str:
    """A draft is written through it, so that writes fail once the draft has been discarded."""
    return f"{metadata.name}.rootdex-draft-{index.rpartition('-')[2]}"


def block_writes(store: Store, draft: str) -> None:
    """The reason is recorded first, so that a later run can tell this block from the user's."""
    write_metadata(store.cluster, replace(store.metadata, blocked_for=draft))
    backoff = store.cluster.backoff()
    # Unlike the setting, this call waits for writes that are under way.
    while not _is_confirmed(store.cluster.request("PUT", store.metadata.index, "_block", "write")):
        store.cluster.pause(backoff, ClusterError("the write block was not confirmed"))


def clone_original(store: Store, draft: str) -> str:
    """Keeps the user's index, whose name the alias is about to take."""
    old = store.metadata
    copy = f"{old.name}-original-{uuid4().hex[:8]}"
    with suppress(Conflict):  # the name is unique, so it was this request's own first attempt
        # A clone does not inherit the number of replicas.
        body: dict[str, Any] = {
            "settings": {"auto_expand_replicas": "0-1"},
            "aliases": {_copy_alias(old, draft): {}},
        }
        create_index(store.cluster, copy, body, clone_of=old.index)
    if replace(store, metadata=replace(old, name=copy)).count() != store.count():
        raise RootdexError(f"The copy of {old.name} is not whole. Run the rebuild again.")
    return copy


def swap(store: Store, draft: str, copy: str | None) -> None:
    cluster, old = store.cluster, store.metadata
    is_ours = read_metadata(cluster, old.name) == replace(old, blocked_for=draft)
    if not (is_ours and store.settings(_BLOCK).get(_BLOCK) == "true"):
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
        if not (error.repeated and read_metadata(cluster, old.name).index == draft):
            raise


def drafts(store: Store) -> list[str]:
    return [index for index, _ in _holders(store, draft_alias(store.metadata, "*"))]


def discard_drafts(store: Store, *, only: str | None = None, keep: str | None = None) -> None:
    """Delete unfinished rebuilds' indexes, and lift the write block that one may have left.

    The drafts go first, so that a rebuild that is still running cannot swap one in afterwards.
    """
    cluster, metadata = store.cluster, store.metadata
    for index, alias in _holders(store, f"{draft_alias(metadata, only or '*')}*"):
        if not (keep and alias.startswith(draft_alias(metadata, keep))):
            with suppress(NotFound):
                actions = [_remove(index, alias), _add(index, _discarded_alias(metadata))]
                cluster.request("POST", "_aliases", body={"actions": actions})
    live = read_metadata(cluster, metadata.name)
    is_gone = live.blocked_for and not _holders(store, draft_alias(metadata, live.blocked_for))
    if (
        is_gone and read_metadata(cluster, metadata.name) == live
    ):  # and not because it was swapped in
        replace(store, metadata=live).change_settings({_BLOCK: None})
        write_metadata(cluster, replace(live, blocked_for=None))
    delete_discarded(store)


def delete_discarded(store: Store) -> None:
    for index, _ in _holders(store, _discarded_alias(store.metadata)):
        # Someone may have pointed the name back at it.
        if index != read_metadata(store.cluster, store.metadata.name).index:
            with suppress(NotFound):
                store.cluster.request("DELETE", index)


def _is_confirmed(reply: dict[str, Any]) -> bool:
    return reply["acknowledged"] and all(each.get("blocked") for each in reply["indices"])


def _holders(store: Store, pattern: str) -> list[tuple[str, str]]:
    try:
        # `/_alias/PATTERN` would need rights on every index of the cluster.
        found = store.cluster.request("GET", pattern, "_alias", ignore_unavailable=True)
    except NotFound:
        return []
    pairs = ((index, alias) for index, held in found.items() for alias in held["aliases"])
    return [(index, alias) for index, alias in pairs if fnmatchcase(alias, pattern)]


def _copy_alias(metadata: Metadata, draft: str) -> str:
    return f"{draft_alias(metadata, draft)}-original"


def _discarded_alias(metadata: Metadata) -> str:
    return f"{metadata.name}.rootdex-discarded"


def _add(index: str, alias: str, **options: Any) -> dict[str, Any]:
    return {"add": {"index": index, "alias": alias, **options}}


def _remove(index: str, alias: str) -> dict[str, Any]:
    return {"remove": {"index": index, "alias": alias, "must_exist": True}}
