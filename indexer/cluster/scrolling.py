"""Reads every hit of a query exactly once, or fails.

A scroll is fast but cannot be retried: when a reply is lost the cursor has already moved on.
So after any fault the rest is read by `search_after`, whose requests can be repeated freely.
"""

import queue
import threading
from array import array
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from typing import Any

from rootdex.indexer.cluster.client import Cluster
from rootdex.indexer.cluster.errors import ClusterError, NotFound, require_whole

Hit = dict[str, Any]
Pages = Generator[list[Hit], None, None]

_KEEP_ALIVE = "5m"
_READ_AHEAD = 2
# An index that has never held a document has no mapping for this field.
_BY_SEQUENCE = {"_seq_no": {"order": "asc", "unmapped_type": "long"}}


class _BrokenScrollError(Exception):
    pass


def scroll(
    cluster: Cluster,
    index: str,
    body: dict[str, Any],
    *,
    slices: int = 1,
    size: int = 1000,
    preference: str | None = None,
) -> Iterator[list[Hit]]:
    """Pages of hits, which must carry their ids. A `sort` in `body` is kept, in one slice."""
    if "sort" in body:
        slices = 1
    indexes = _indexes(cluster, index)
    given = array("q")
    readers = [
        _scroll_slice(
            cluster, index, body | {"size": size} | _slice(number, slices), indexes, preference
        )
        for number in range(slices)
    ]
    with suppress(_BrokenScrollError), closing(_read_ahead(readers)) as pages:
        for page in pages:
            given.extend(map(_key, page))
            yield page
        return
    rest = _search_after(cluster, index, body, size, indexes, preference)
    with closing(_read_ahead([rest])) as pages:
        yield from _unseen(pages, set(given))


def _slice(number: int, slices: int) -> dict[str, Any]:
    return {"slice": {"id": number, "max": slices}} if slices > 1 else {}


def _key(hit: Hit) -> int:
    """Eight bytes a hit, since ten million ids would take a gigabyte."""
    return hash((hit["_index"], hit["_id"], hit.get("_routing")))


def _unseen(pages: Iterable[list[Hit]], seen: set[int]) -> Iterator[list[Hit]]:
    for page in pages:
        fresh = {key: hit for hit in page if (key := _key(hit)) not in seen}
        seen.update(fresh)
        if fresh:
            yield list(fresh.values())


def _indexes(cluster: Cluster, index: str) -> Any:
    return cluster.request("GET", index, "_settings", "index.uuid")


def _require_same(cluster: Cluster, index: str, indexes: Any) -> None:
    """Slices and cursors of one index mean nothing in the one that has taken its name."""
    if _indexes(cluster, index) != indexes:
        raise ClusterError(f"{index} was replaced while it was being read. Run this again.")


def _scroll_slice(
    cluster: Cluster, index: str, body: dict[str, Any], indexes: Any, preference: str | None
) -> Pages:
    body = {"sort": ["_doc"], **body, "track_total_hits": True}
    reply = cluster.request(
        "POST", index, "_search", body=body, scroll=_KEEP_ALIVE, preference=preference
    )
    left = reply["hits"]["total"]["value"]
    cursor = reply.get("_scroll_id")
    try:
        if "slice" in body:
            _require_same(cluster, index, indexes)
        while left:
            page = reply["hits"]["hits"]
            if not 0 < len(page) <= left:
                raise _BrokenScrollError
            left -= len(page)
            yield page
            if left:
                try:
                    following = {"scroll": _KEEP_ALIVE, "scroll_id": cursor}
                    reply = cluster.attempt("POST", "_search", "scroll", body=following)
                    require_whole(reply)
                except ClusterError as error:
                    raise _BrokenScrollError from error
                cursor = reply["_scroll_id"]
    finally:
        if cursor:
            _clear(cluster, cursor)


def _clear(cluster: Cluster, cursor: str) -> None:
    """An open scroll holds disk space, but it expires by itself, so this does not insist."""
    body = {"scroll_id": [cursor]}
    for last in (False, True):
        try:
            with suppress(NotFound):
                cluster.attempt("DELETE", "_search", "scroll", body=body, request_timeout=5)
            return
        except ClusterError as error:
            if last:
                cluster.note_once(
                    f"A scroll could not be closed, and stays open for {_KEEP_ALIVE}: {error}"
                )


def _search_after(
    cluster: Cluster,
    index: str,
    body: dict[str, Any],
    size: int,
    indexes: Any,
    preference: str | None,
) -> Pages:
    """Every hit at least once. A document's _seq_no is the same on all copies of its shard and
    only grows, so a document that is changed meanwhile moves ahead of the cursor."""
    sort = body.get("sort", [])
    order = [key for key in (sort if isinstance(sort, list) else [sort]) if key != "_doc"]
    body = body | {"sort": [*order, _BY_SEQUENCE], "track_total_hits": False}
    # Copies of a shard refresh at different moments, so keep to the same ones.
    preference = preference or f"rootdex-{id(body)}"
    while True:
        reply = cluster.request(
            "POST", index, "_search", body=body | {"size": size}, preference=preference
        )
        _require_same(cluster, index, indexes)
        page = reply["hits"]["hits"]
        is_last = len(page) < size
        *values, sequence = page[-1]["sort"] if page else [0]
        yield page
        if is_last:
            return
        # Other shards use the same numbers, so step back by one to meet those that tie.
        after = [*values, sequence - 1]
        if after == body.get("search_after"):
            size *= 2
        body["search_after"] = after


def _read_ahead(readers: list[Pages]) -> Pages:
    """The readers' pages as they come, each reader on a thread of its own."""
    ready: queue.Queue[list[Hit] | BaseException | None] = queue.Queue()
    room = threading.Semaphore(_READ_AHEAD * len(readers))
    stopped = threading.Event()

    def read(reader: Pages) -> None:
        try:
            with closing(reader):
                for page in reader:
                    ready.put(page)
                    room.acquire()
                    if stopped.is_set():
                        break
            ready.put(None)
        except BaseException as error:  # or the consumer would wait for ever
            ready.put(error)

    threads = [threading.Thread(target=read, args=[reader], daemon=True) for reader in readers]
    for thread in threads:
        thread.start()
    try:
        for _ in threads:
            while (page := ready.get()) is not None:
                if isinstance(page, BaseException):
                    raise page
                room.release()
                yield page
    finally:
        stopped.set()
        room.release(len(threads))
        for thread in threads:
            # Long enough to clear a scroll; a reader that waits for a dead cluster is left.
            thread.join(2)
