"""Reads and writes of one archive's documents."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar

from rootdex.analysis.errors import RootdexError
from rootdex.indexer import exact_json
from rootdex.indexer.cluster import (
    Action,
    BulkResult,
    Cluster,
    ClusterError,
    WriteBlocked,
    bulk,
    scroll,
)
from rootdex.indexer.cluster.endpoint import parse_json
from rootdex.indexer.cluster.errors import error_from
from rootdex.indexer.progress import Progress
from rootdex.indexer.schema.fields import OWN_WRITE
from rootdex.indexer.schema.later_fields import map_later_fields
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


def at_version(hit: Hit) -> dict[str, Any]:
    """Makes a bulk action keep the document's version, and fail if it has a later one by then."""
    return {"version": hit["_version"], "version_type": "external_gte"} | routing_of(hit)


def exact_hit(data: bytes) -> Hit:
    """The hit, with its source also under `_bytes`, just as it was written."""
    hit: Hit = parse_json(data)
    return hit | {"_bytes": exact_json.members(data)["_source"]} if "_source" in hit else hit


def _exact_documents(data: bytes) -> Any:
    reply = exact_json.members(data)
    if "docs" not in reply:
        return parse_json(data)
    return {"docs": [exact_hit(bytes(each)) for each in exact_json.items(reply["docs"])]}


def written_after(checkpoint: int) -> dict[str, Any]:
    """Shards count separately, so this also matches some documents from just before."""
    return {"range": {"_seq_no": {"gt": checkpoint}}}


class Position(NamedTuple):
    """How far an index has been written. The numbers are -1 while a shard is missing."""

    uuid: str
    checkpoint: int
    """A sequence number up to which every copy of every shard has taken all writes."""
    writes: int
    """All that it has ever taken, deletions too."""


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
        return self.position().checkpoint

    def position(self) -> Position:
        stats = self.cluster.request("GET", self.metadata.name, "_stats", "docs", level="shards")
        index = stats.get("indices", {}).get(self.metadata.index, {})
        shards = [
            [copy.get("seq_no", {}) for copy in each] for each in index.get("shards", {}).values()
        ]
        if len(shards) < self.shards():
            return Position(index.get("uuid", ""), -1, -1)
        checkpoint = min(mark.get("global_checkpoint", -1) for each in shards for mark in each)
        writes = sum(1 + max(mark.get("max_seq_no", -1) for mark in each) for each in shards)
        return Position(index.get("uuid", ""), checkpoint, writes)

    def change_settings(self, settings: dict[str, Any]) -> None:
        self.cluster.request("PUT", self.metadata.index, "_settings", body=settings)

    def require_writable(self) -> None:
        """Fail now, not after minutes of work, unless the index can take labelled articles."""
        self._waiting_for_rebuild(self._require_unblocked)
        map_later_fields(self.cluster, self.metadata)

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

    def fetch(self, addresses: Sequence[dict[str, str]], exact: bool = False) -> list[Hit]:
        """The documents as they are this instant, less those that are gone. See `exact_hit`."""
        name, parse = self.metadata.name, _exact_documents if exact else parse_json
        bodies = ({"docs": chunk} for chunk in chunks(addresses, IDS_A_REQUEST))
        replies = (self.cluster.request("POST", name, "_mget", body=b, parse=parse) for b in bodies)
        documents = [document for reply in replies for document in reply["docs"]]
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
        listed, result = list(actions), BulkResult()
        if self._rewrite_mark is not None:
            listed = self._as_rewrites(listed, self._rewrite_mark, result)
        # Without this a write to a deleted archive would make a bare index under its name.
        query |= {"pipeline": "_none", "require_alias": metadata.name != metadata.index}
        send = partial(bulk, self.cluster, metadata.name, listed, on_done=on_done, **query)
        result.add(self._waiting_for_rebuild(send))
        return result

    @cached_property
    def _rewrite_mark(self) -> dict[str, Any] | None:
        """What to add to a whole document that is written in place of an update. None where it
        cannot be, since a final pipeline would take it for a new one."""
        if not self.metadata.adopted:
            return None
        final = self.settings("index.final_pipeline").get("index.final_pipeline", "_none")
        if final == self.metadata.pipeline and self.metadata.spares_own_writes:
            return {OWN_WRITE: True}
        return {} if final == "_none" else None

    def _as_rewrites(
        self, actions: list[Action], mark: dict[str, Any], result: BulkResult
    ) -> list[Action]:
        """An update would respell the owner's numbers, and raise a version that they may own."""
        updates = {each.id: each for each in actions if each.kind == "update"}
        metas = ((each.id, each.meta or {}) for each in updates.values())
        addresses = [{"_id": key} | {k: m[k] for k in m.keys() & {"routing"}} for key, m in metas]
        rewrites = [each for each in actions if each.kind != "update"]
        for hit in self.fetch(addresses, exact=True):
            update = updates.pop(hit["_id"])
            if update.meta != unless_changed(hit):
                result.conflicts.append(update.id)
            elif isinstance(update.body, dict):
                source = exact_json.merged(hit["_bytes"], update.body["doc"]) | mark
                rewrites.append(Action("index", update.id, source, at_version(hit)))
        result.missing += updates
        return rewrites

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
        """Repeat `attempt` while a rebuild blocks writes, and end a rebuild that takes too long."""
        name, deadline = self.metadata.name, None
        while True:
            try:
                return attempt()
            except WriteBlocked:
                if not self._is_being_rebuilt():
                    return attempt()  # a rebuild may have just given up and lifted it
                deadline = deadline or time.monotonic() + _REBUILD_PATIENCE
                if time.monotonic() > deadline:
                    # It imports this module.
                    from rootdex.indexer.jobs.rebuild.alias_swap import discard_drafts

                    self.progress.note(f"Lifting the write block that a rebuild left on {name}.")
                    discard_drafts(self)
                    return attempt()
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
