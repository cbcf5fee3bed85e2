"""Indexes that a benchmark makes and removes."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from uuid import uuid4

from rootdex.indexer.cluster import Cluster, NotFound


@contextmanager
def scratch_name(cluster: Cluster) -> Iterator[str]:
    """A new name. The indexes and pipelines that start with it are deleted afterwards."""
    name = f"scratch-{uuid4().hex[:12]}"
    try:
        yield name
    finally:
        # Elasticsearch deletes indexes only by their full names.
        for index in cluster.request("GET", f"{name}*", "_alias", expand_wildcards="all"):
            cluster.request("DELETE", index)
        with suppress(NotFound):
            cluster.request("DELETE", "_ingest", "pipeline", f"{name}*")
