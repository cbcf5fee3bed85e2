"""Reads and writes of one archive's documents."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, TypeVar

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.cluster import (
    Action,
    BulkResult,
    Cluster,
    ClusterError,
    WriteBlocked,
    bulk,
    scroll,
)
from rootdex.indexer.cluster.errors import error_from
from rootdex.indexer.progress import Progress
from rootdex.indexer.schema.metadata import Metadata, read_mapping, stored_metadata
from rootdex.indexer.threads import chunks

Hit = dict[str, Any]
Result = TypeVar("Result")

IDS_A_REQUEST = 5000
"""Even the longest ids then stay under the 10 MiB that some clusters take."""

_MAX_SLICES = 4
_REBUILD_PATIENCE = 20.0
_PAGE = 500


def address_of(hit: Hit) -> dict[str, str]:
    """What a multi-get needs to find the document again."""
    return {"_id": hit["_id"]} | routing_of(hit)


def routing_of(hit: Hit) -> dict[str, str]:
    return {"routing": hit["_routing"]} if "_routing" in hit else {}


def unless_changed(hit: Hit) -> dict[str, Any]:
    """Makes a bulk action fail if anyone has written the document since `hit` was read."""
    return {"if_seq_no": hit["_seq_no"], "if_primary_term": hit["_primary_term"]} | routing_of(hit)


def written_after(checkpoint: int) -> dict[str, Any]:
    """Shards count separately, so this also matches some documents from just before."""
    return {"range": {"_seq_no": {"gt": checkpoint}}}


@dataclass(frozen=True)
class Store:
    cluster: Cluster
    metadata: Metadata
    progress: Progress

    def settings(self, *names: str) -> dict[str, str]:
        """Only the named ones, since the analysis settings run to megabytes."""
        reply = self.cluster.request(
            "GET", self.metadata.name, "_settings", ",".join(names), flat_settings=True
        )
        return {key: value for index in reply.values() for key, value in index["settings"].items()}

    def shards(self) -> int:
        return int(self.settings("index.number_of_shards")["index.number_of_shards"])

    def checkpoint(self) -> int:
        """A sequence number up to which every copy of every shard has taken all writes."""
        stats = self.cluster.request("GET", self.metadata.name, "_stats", "docs", level="shards")
        shards = stats.get("indices", {}).get(self.metadata.index, {}).get("shards", {})
        if len(shards) < self.shards():
            return -1
        marks = [copy.get("seq_no", {}) for copies in shards.values() for copy in copies]
        return int(min(mark.get("global_checkpoint", -1) for mark in marks))

    def change_settings(self, settings: dict[str, Any]) -> None:
        self.cluster.request("PUT", self.metadata.index, "_settings", body=settings)

    def require_writable(self) -> None:
        """Fail now, not after minutes of work."""
        self._waiting_for_rebuild(self._require_unblocked)

    def make_searchable(self) -> None:
        backoff = self.cluster.backoff()
        while self.cluster.request("POST", self.metadata.name, "_refresh")["_shards"]["failed"]:
            self.cluster.pause(backoff, ClusterError("a shard did not refresh"))

    def count(self, query: dict[str, Any] | None = None) -> int:
        return int(self.ask("_count", {"query": query} if query else None)["count"])

    def ask(self, endpoint: str, body: dict[str, Any] | None) -> Any:
        """A search or count that sees everything from before `make_searchable`."""
        name, preference = self.metadata.name, self._preference
        return self.cluster.request("POST", name, endpoint, body=body, preference=preference)

    def read(self, **body: Any) -> Iterator[list[Hit]]:
        """Every document that `query` matches, or all, in pages and in no set order."""
        body = {"seq_no_primary_term": True, **body}
        slices = min(self.shards(), _MAX_SLICES)
        return scroll(
            self.cluster,
            self.metadata.name,
            body,
            slices=slices,
            size=_PAGE,
            preference=self._preference,
        )

    def fetch(self, addresses: Sequence[dict[str, str]]) -> list[Hit]:
        """The documents as they are this instant, less those that are gone."""
        name = self.metadata.name
        documents = [
            document
            for chunk in chunks(addresses, IDS_A_REQUEST)
            for document in self.cluster.request("POST", name, "_mget", body={"docs": chunk})[
                "docs"
            ]
        ]
        for fault in (document["error"] for document in documents if "error" in document):
            # Passing over any other would make a document that is there look deleted.
            if (error := error_from(None, fault)).kind != "routing_missing_exception":
                raise error
        return [document for document in documents if document.get("found")]

    def find(self, ids: Sequence[str]) -> list[Hit]:
        """Like `fetch`, where the documents' routing is not known."""
        ids = [each for each in ids if each]
        found = self.fetch([{"_id": each} for each in ids])
        for missing in chunks(list(set(ids) - {hit["_id"] for hit in found}), IDS_A_REQUEST):
            body = {"query": {"ids": {"values": missing}}, "_source": False, "size": len(missing)}
            found += self.fetch(list(map(address_of, self.ask("_search", body)["hits"]["hits"])))
        return found

    def write(
        self, actions: Iterable[Action], on_done: Callable[[int], None] | None = None, **query: Any
    ) -> BulkResult:
        """Skips the ingest pipeline, which would only score the articles again."""
        metadata = self.metadata
        listed = list(actions)
        # Without this a write to a deleted archive would make a bare index under its name.
        query |= {"pipeline": "_none", "require_alias": metadata.name != metadata.index}
        send = partial(bulk, self.cluster, metadata.name, listed, on_done=on_done, **query)
        return self._waiting_for_rebuild(send)

    @cached_property
    def _preference(self) -> str | None:
        """Under OpenSearch's segment replication a replica lags even after a refresh."""
        return "_primary" if "SEGMENT" in self.settings("index.replication.type").values() else None

    def _require_unblocked(self) -> None:
        if blocks := [name for name, on in self.settings("index.blocks.*").items() if on == "true"]:
            raise WriteBlocked(
                f"The index {self.metadata.name} is write-blocked by {', '.join(blocks)}. Lift "
                "that setting, or free disk space if the cluster set it, and run this again."
            )

    def _waiting_for_rebuild(self, attempt: Callable[[], Result]) -> Result:
        """Repeat `attempt` while a rebuild blocks writes, which is brief unless it was killed."""
        name, deadline = self.metadata.name, None
        while True:
            try:
                return attempt()
            except WriteBlocked as error:
                if not self._is_being_rebuilt():
                    return attempt()  # a rebuild may have just given up and lifted it
                deadline = deadline or time.monotonic() + _REBUILD_PATIENCE
                if time.monotonic() > deadline:
                    raise WriteBlocked(
                        f"A rebuild has left {name} write-blocked. If it is no longer running, "
                        f"run `rootdex rebuild --index {name}` again."
                    ) from error
                time.sleep(0.3)

    def _is_being_rebuilt(self) -> bool:
        now = stored_metadata(*read_mapping(self.cluster, self.metadata.name))
        return bool(now and (now.blocked_for or now.index != self.metadata.index))


def require_accepted(result: BulkResult) -> BulkResult:
    if result.rejected:
        identifier, reason = result.rejected[0]
        raise RootdexError(
            f"{len(result.rejected):,} documents could not be written, first {identifier!r}: "
            f"{reason}. Fix the cause and run this again."
        )
    return result
