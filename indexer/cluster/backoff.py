"""Pauses between attempts, and the decision to give up."""

import random
import time
from collections.abc import Callable

from rootdex.indexer.cluster.errors import ClusterError, Unreachable

_FIRST_PAUSE = 0.04
_LONGEST_PAUSE = 2.0
_QUIET_SECONDS = 5.0


class Backoff:
    """For one piece of work. Patience counts from its first failure."""

    def __init__(self, address: str, on_long_wait: Callable[[ClusterError], None]) -> None:
        self._address = address
        self._on_long_wait = on_long_wait
        self.reset()

    def reset(self) -> None:
        """The work has moved on, so the next failure is a new one."""
        self._since: float | None = None
        self._pause = _FIRST_PAUSE
        self._told = False

    def wait(self, error: ClusterError, patience: float) -> None:
        """Pause after `error`, or raise Unreachable if patience has run out."""
        if self._since is None:
            self._since = time.monotonic()
        waited = time.monotonic() - self._since
        if waited >= patience:
            raise Unreachable(
                f"The cluster at {self._address} is not available: {error}. Check the URL, and "
                "that the cluster is running and healthy, then try again.",
                error.status,
                error.kind,
            )
        if waited > _QUIET_SECONDS and not self._told:
            self._told = True
            self._on_long_wait(error)
        time.sleep(min(self._pause * random.uniform(0.5, 1.5), patience - waited))
        self._pause = min(self._pause * 2, _LONGEST_PAUSE)
