"""The connection to the embedded node, whose files tell more than its replies do."""

from typing import Any

from rootdex.indexer.cluster.client import Cluster
from rootdex.indexer.cluster.errors import TransientError, Unreachable, WriteBlocked
from rootdex.indexer.cluster.hosts import new_client
from rootdex.indexer.node import Node
from rootdex.indexer.progress import Progress

_TAKE_SPACE = ("_bulk", "_update_by_query")


class EmbeddedCluster(Cluster):
    """Starts the node if need be, and follows it when it comes back at another address."""

    def __init__(self, node: Node, progress: Progress | None = None, **settings: Any) -> None:
        super().__init__([node.start(progress).url], progress=progress, **settings)
        self._node = node

    def attempt(self, method: str, *path: str, **options: Any) -> Any:
        # Not only after a failure: another program may be answering at the old address.
        if (url := self._node.last_url()) and [url] != self.urls:
            self.client = new_client([url])
        # The node looks at its disk only twice a minute, and stops answering once it is full.
        if path and (path[-1] in _TAKE_SPACE or (method == "PUT" and len(path) == 1)):
            self._require_space()
        try:
            return super().attempt(method, *path, **options)
        except TransientError as error:
            if cause := self._node.crash():
                raise Unreachable(cause) from error
            self._require_space()
            raise

    def _require_space(self) -> None:
        if shortage := self._node.disk_shortage():
            raise WriteBlocked(shortage)
