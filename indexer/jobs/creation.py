"""Makes a new archive's indexes and pipelines: all of them, or none."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from rootdex.indexer.cluster import ClusterError, Conflict, Unreachable, create_index
from rootdex.indexer.ingest.pipelines import install_pipelines, remove_pipelines
from rootdex.indexer.schema.metadata import await_replicas, read_metadata
from rootdex.indexer.storage.side_index import SideIndex
from rootdex.indexer.storage.store import Store


def create_archive(store: Store, body: dict[str, Any]) -> Store:
    """`body` has the index's settings and mappings. The index comes last, since with its alias
    the archive exists, and since it would reject every write while its pipeline is missing."""
    cluster, metadata = store.cluster, store.metadata
    try:
        SideIndex(store).create()
        pipeline = {"default_pipeline": metadata.pipeline} if install_pipelines(store) else {}
        body = body | {"settings": body["settings"] | pipeline, "aliases": {metadata.name: {}}}
        with suppress(Conflict):  # another run has just made it, and its articles are welcome too
            create_index(cluster, metadata.index, body)
    except Unreachable:
        raise
    except ClusterError:
        _undo(store)
        raise
    await_replicas(cluster, metadata.index)
    return replace(store, metadata=read_metadata(cluster, metadata.name))


def _undo(store: Store) -> None:
    """The first error is the one to report. What another run or an earlier archive has stays."""
    cluster, side = store.cluster, store.metadata.models_index
    with suppress(ClusterError):
        if cluster.exists(store.metadata.name):
            return
        with suppress(ClusterError):
            remove_pipelines(store)
        cluster.request("POST", side, "_refresh")
        if not cluster.request("GET", side, "_count")["count"]:
            cluster.request("DELETE", side)
