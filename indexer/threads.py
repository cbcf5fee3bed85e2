"""Work in pieces, so that reading, Python and waiting for the cluster overlap."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Thread
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_IN_HAND = 4


def chunks(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def in_background(work: Callable[[], Result]) -> Future[Result]:
    """Unlike an executor's thread, this one does not keep the process from ending."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    return outcome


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
