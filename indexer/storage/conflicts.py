"""Conditional writes, made again from a fresh read when another client gets in between."""

import random
import time
from collections.abc import Callable, Iterable

from rootdex.indexer.cluster import BulkResult

_ROUNDS = 20
_PAUSE_SECONDS = 0.005


def retry_conflicts(ids: Iterable[str], attempt: Callable[[list[str]], BulkResult]) -> BulkResult:
    """`attempt` reads the given documents and writes them. Those that conflict every time end
    among the rejected, for the caller to report."""
    total, pending = BulkResult(), list(ids)
    for number in range(_ROUNDS):
        if pending:
            time.sleep(
                random.uniform(0, number * _PAUSE_SECONDS)
            )  # so that rivals fall out of step
            result = attempt(pending)
            pending, result.conflicts = result.conflicts, []
            total.add(result)
    total.rejected += [(each, "another client kept changing it") for each in pending]
    return total
