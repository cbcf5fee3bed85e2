"""Bulk writes: streamed, in order for each id, and repeated only where they failed."""

import threading
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from rootdex.indexer.cluster.client import Cluster, encode_json
from rootdex.indexer.cluster.errors import (
    ClusterError,
    Denied,
    TooLargeError,
    TransientError,
    WriteBlocked,
    error_from,
    reason_of,
)

BATCH_BYTES = 3_000_000
BATCH_ACTIONS = 500
_LONGEST_ID = 512
_REPLY_FIELDS = "items.*.status,items.*.error"


class Action(NamedTuple):
    """`body` is the line after the action's, such as {"doc": ...} for an update, and `meta` holds
    such as if_seq_no, routing or _index."""

    kind: Literal["index", "create", "update", "delete"]
    id: str
    body: dict[str, Any] | bytes | None = None
    meta: dict[str, Any] | None = None


@dataclass
class BulkResult:
    """A create or a conditional write whose reply was lost is among `conflicts`, with itself."""

    written: int = 0
    conflicts: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    rejected: list[tuple[str, str]] = field(default_factory=list)

    def add(self, other: "BulkResult") -> None:
        self.written += other.written
        self.conflicts += other.conflicts
        self.missing += other.missing
        self.rejected += other.rejected


class _Item(NamedTuple):
    kind: str
    id: str
    lines: bytes


def bulk(
    cluster: Cluster,
    index: str,
    actions: Iterable[Action],
    *,
    threads: int = 2,
    on_done: Callable[[int], None] | None = None,
    **query: Any,
) -> BulkResult:
    """Carry out `actions`. They are read, and `on_done` is called, on the caller's thread."""
    result = BulkResult()
    sender = _Sender(cluster, index, query)
    in_flight: deque[tuple[Future[BulkResult], set[str], int]] = deque()

    def collect() -> None:
        future, _, size = in_flight.popleft()
        result.add(future.result())
        if on_done:
            on_done(size)

    workers = ThreadPoolExecutor(threads, thread_name_prefix="rootdex-bulk")
    try:
        for batch in _batches(actions, result):
            while in_flight and (len(in_flight) > 2 * threads or in_flight[0][0].done()):
                collect()
            ids = {item.id for item in batch}
            earlier = [future for future, others, _ in in_flight if not ids.isdisjoint(others)]
            in_flight.append((workers.submit(sender.send, batch, earlier), ids, len(batch)))
        while in_flight:
            collect()
    finally:
        sender.abandoned.set()
        workers.shutdown(cancel_futures=True)
    return result


def _batches(actions: Iterable[Action], result: BulkResult) -> Iterator[list[_Item]]:
    batch: list[_Item] = []
    size = 0
    for action in actions:
        try:
            lines = _lines(action)
        except (TypeError, ValueError) as error:
            result.rejected.append((action.id, str(error)))
            continue
        if batch and (size + len(lines) > BATCH_BYTES or len(batch) == BATCH_ACTIONS):
            yield batch
            batch, size = [], 0
        batch.append(_Item(action.kind, action.id, lines))
        size += len(lines)
    if batch:
        yield batch


def _lines(action: Action) -> bytes:
    kind, identifier, body, meta = action
    # The engine would refuse the whole batch for one such id.
    if not 0 < len(identifier.encode()) <= _LONGEST_ID:
        raise ValueError(f"an id must have 1 to {_LONGEST_ID} bytes")
    head = encode_json({kind: {"_id": identifier, **meta} if meta else {"_id": identifier}})
    if kind == "delete":
        return head + b"\n"
    # In JSON a raw line break is only white space, but here it would start another action.
    source = body.replace(b"\n", b" ") if isinstance(body, bytes) else encode_json(body)
    return b"%b\n%b\n" % (head, source)


class _Sender:
    def __init__(self, cluster: Cluster, index: str, query: dict[str, Any]) -> None:
        self.abandoned = threading.Event()
        self._cluster = cluster
        self._index = index
        self._query: dict[str, Any] = query | {"filter_path": _REPLY_FIELDS}

    def send(self, batch: list[_Item], earlier: list[Future[BulkResult]]) -> BulkResult:
        for future in earlier:
            future.result()
        # A request has each id once, or a retried item could overtake a later one.
        rounds: dict[int, list[_Item]] = {}
        seen: Counter[str] = Counter()
        for item in batch:
            seen[item.id] += 1
            rounds.setdefault(seen[item.id], []).append(item)
        result = BulkResult()
        for items in rounds.values():
            self._store(items, result)
        return result

    def _store(self, items: list[_Item], result: BulkResult) -> None:
        backoff = self._cluster.backoff()
        repeated = False
        while items and not self.abandoned.is_set():
            fault: ClusterError | None = None
            try:
                body = b"".join([item.lines for item in items])
                reply = self._cluster.attempt(
                    "POST", self._index, "_bulk", body=body, **self._query
                )
            except TooLargeError:
                self._split(items, result)
                return
            except TransientError as error:
                fault, repeated = error, repeated or error.may_have_happened
            else:
                left, fault = _sort_out(items, reply["items"], result, repeated)
                if len(left) < len(items):
                    backoff.reset()
                items = left
            if fault:
                self._cluster.pause(backoff, fault)

    def _split(self, items: list[_Item], result: BulkResult) -> None:
        if len(items) == 1:
            reason = f"its {len(items[0].lines):,} bytes are more than the cluster accepts"
            result.rejected.append((items[0].id, reason))
        else:
            self._store(items[: len(items) // 2], result)
            self._store(items[len(items) // 2 :], result)


def _sort_out(
    items: list[_Item], replies: list[dict[str, Any]], result: BulkResult, repeated: bool
) -> tuple[list[_Item], ClusterError | None]:
    """Enter what is settled in `result`. Give the items to send again, and why."""
    left = []
    fault = None
    for item, reply in zip(items, replies, strict=True):
        (outcome,) = reply.values()
        status = outcome["status"]
        if status < 300 or (repeated and status == 404 and item.kind == "delete"):
            result.written += 1
            continue
        error = error_from(status, outcome.get("error"))
        if isinstance(error, TransientError | TooLargeError):
            left.append(item)
            fault = error
        elif isinstance(error, WriteBlocked | Denied) or status == 401 or _is_about_index(error):
            raise error
        elif status == 409:
            result.conflicts.append(item.id)
        elif status == 404:
            result.missing.append(item.id)
        else:
            result.rejected.append((item.id, reason_of(outcome.get("error"))))
    return left, fault


def _is_about_index(error: ClusterError) -> bool:
    """Then every other item would fail too."""
    return error.kind in (
        "index_closed_exception",
        "index_not_found_exception",
        "invalid_index_name_exception",
    )
