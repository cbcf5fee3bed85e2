"""The embedded node: real OpenSearch, installed and started on demand."""

from rootdex.indexer.node.lifecycle import Node, NodeStatus

__all__ = ["Node", "NodeStatus"]
