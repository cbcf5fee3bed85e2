"""Overlaps reading, work in Python and waiting for the cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_IN_HAND = 4


def map_ahead(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int = 3
) -> Iterator[Result]:
    """Like `map`, on threads, with only a few items in hand at a time."""
    pending: deque[Future[Result]] = deque()
    workers = ThreadPoolExecutor(threads)
    try:
        for item in items:
            pending.append(workers.submit(function, item))
            while pending and (pending[0].done() or len(pending) >= _IN_HAND):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        workers.shutdown(cancel_futures=True)
