"""Work in pieces, so that reading, Python and waiting for the cluster overlap."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Lock, Thread
from typing import Generic, TypeVar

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


class Background(Generic[Result]):
    """Slow work that pages wait for. It is done once for each key, and again if it failed."""

    def __init__(self) -> None:
        self._latest: tuple[object, Future[Result]] | None = None
        self._starting = Lock()

    def result(
        self, key: object, work: Callable[[], Result], timeout: float | None
    ) -> Result | None:
        """None if it takes longer than `timeout` seconds."""
        with self._starting:
            if self._latest is None or self._latest[0] != key:
                self._latest = key, in_background(work)
            outcome = self._latest[1]
        if not wait([outcome], timeout).done:
            return None
        if outcome.exception():
            self._latest = None
        return outcome.result()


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
