"""The connection to OpenSearch or Elasticsearch, and reads and writes that survive faults."""

from rootdex.indexer.cluster.client import Cluster, encode_json
from rootdex.indexer.cluster.connecting import connect
from rootdex.indexer.cluster.errors import (
    ClusterError,
    Conflict,
    Denied,
    NotFound,
    Unreachable,
    WriteBlocked,
)
from rootdex.indexer.cluster.indexes import create_index
from rootdex.indexer.cluster.scrolling import scroll
from rootdex.indexer.cluster.tasks import run_task
from rootdex.indexer.cluster.writing import Action, BulkResult, bulk

__all__ = [
    "Action",
    "BulkResult",
    "Cluster",
    "ClusterError",
    "Conflict",
    "Denied",
    "NotFound",
    "Unreachable",
    "WriteBlocked",
    "bulk",
    "connect",
    "create_index",
    "encode_json",
    "run_task",
    "scroll",
]
