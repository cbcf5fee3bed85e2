"""Creates an index on clusters that have rules about where its copies go."""

import re
from contextlib import suppress
from typing import Any

from rootdex.indexer.cluster.client import Cluster
from rootdex.indexer.cluster.errors import ClusterError

_ZONES = re.compile(r"multiple of total awareness attributes \[(\d+)\]")
_PLACING_TIME = "10s"


def create_index(
    cluster: Cluster, index: str, body: dict[str, Any], clone_of: str | None = None
) -> None:
    """Raises Conflict if it exists. An index that no node may hold is not left behind."""
    path = (clone_of, "_clone", index) if clone_of else (index,)
    try:
        reply = cluster.request("PUT", *path, body=body, timeout=_PLACING_TIME)
    except ClusterError as error:
        if not (found := _ZONES.search(str(error))):
            raise
        zones, settings = int(found[1]), body.get("settings", {})
        if str(settings.get("auto_expand_replicas", "false")) == "false":
            raise ClusterError(
                f"The cluster keeps as many copies of a shard in each of its {zones} zones. "
                f"Give --replicas {zones - 1}.",
                error.status,
                error.kind,
            ) from error
        body = body | {"settings": settings | {"auto_expand_replicas": f"0-{zones - 1}"}}
        reply = cluster.request("PUT", *path, body=body, timeout=_PLACING_TIME)
    if not reply["shards_acknowledged"] and (obstacle := _obstacle(cluster, index)):
        cluster.request("DELETE", index)
        raise ClusterError(f"No node may hold {index}: {obstacle}. Mend that, and run this again.")


def _obstacle(cluster: Cluster, index: str) -> str | None:
    """Why the first shard can go to no node. None if it is only slow, or the role may not ask."""
    shard = {"index": index, "shard": 0, "primary": True}
    with suppress(ClusterError):
        reply = cluster.attempt("POST", "_cluster", "allocation", "explain", body=shard)
        if reply.get("can_allocate") == "no":
            nodes = reply.get("node_allocation_decisions", ())
            reasons = (each["explanation"] for node in nodes for each in node.get("deciders", ()))
            return next(reasons, None)
    return None
