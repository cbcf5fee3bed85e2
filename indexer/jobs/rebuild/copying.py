"""Copies an archive into a new index, round by round, while clients go on writing to it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from rootdex.indexer.cluster import Action
from rootdex.indexer.jobs.rebuild.ledger import Key, Ledger, key_of
from rootdex.indexer.jobs.rebuild.reanalysis import Reanalysis
from rootdex.indexer.schema.mappings import index_mappings
from rootdex.indexer.schema.metadata import read_mapping
from rootdex.indexer.search.query import any_of
from rootdex.indexer.storage.store import (
    Hit,
    Store,
    address_of,
    written_after,
)
from rootdex.indexer.threads import chunks, map_ahead

_STRETCHES = 2000
_RANGES_A_QUERY, _LISTED_AT_ONCE = 500, 200_000


class IndexCopy:
    def __init__(self, source: Store, target: Store, mapping: dict[str, Any]) -> None:
        """`mapping` is what the target was made with."""
        self._source, self._target = source, target
        self._writer = Reanalysis(target, source.metadata.name)
        self._mapping = mapping
        self._copied = Ledger()
        self._checkpoint: int | None = None

    def __len__(self) -> int:
        return len(self._copied)

    def catch_up(self, on_done: Callable[[int], None]) -> int:
        """Gives the number of changes. Under a write block it leaves the two indexes equal."""
        source = self._source
        checkpoint = source.checkpoint()
        source.make_searchable()
        # A document that was copied before its new field was mapped is copied again.
        is_remapped = self._follow_mapping()
        query = {} if self._checkpoint is None else {"query": written_after(self._checkpoint)}
        pages = (
            source.fetch(
                [address_of(h) for h in page if is_remapped or not self._copied.has(h)], exact=True
            )
            for page in source.read(_source=False, **query)
        )
        changes = 0
        for written in map_ahead(self._writer.write, map(self._actions, pages)):
            changes += written
            on_done(written)
        self._checkpoint = checkpoint
        # Everything in the source has been copied, so equal counts mean that nothing was deleted.
        if source.count() != len(self._copied):
            changes += self._follow_deletes()
        self._writer.vocabulary.flush()
        return changes

    def _actions(self, hits: list[Hit]) -> list[Action]:
        self._copied.add(hits)
        return self._writer.actions(hits)

    def _follow_mapping(self) -> bool:
        """Give the target what was mapped in the source meanwhile, and say if there was any."""
        target = self._target.metadata
        source_mapping = read_mapping(self._source.cluster, self._source.metadata.name)[1]
        wanted = index_mappings(replace(target, name=self._source.metadata.name), source_mapping)
        if wanted == self._mapping:
            return False
        self._source.cluster.request("PUT", target.index, "_mapping", body=wanted)
        self._mapping = wanted
        return True

    def _follow_deletes(self) -> int:
        """Lists only those stretches of sequence numbers whose count is off, which keeps the write
        block short. A document that is changed meanwhile looks deleted, and is copied again."""
        width = 1 + self._copied.highest_number() // _STRETCHES
        sizes = self._copied.stretch_sizes(width)
        at_once = min(1 + _LISTED_AT_ONCE // max(sizes.values(), default=1), _RANGES_A_QUERY)
        histogram = {"field": "_seq_no", "interval": width, "min_doc_count": 1}
        body = {
            "size": 0,
            "query": {"range": {"_seq_no": {"lt": width * _STRETCHES}}},
            "aggs": {"sizes": {"histogram": histogram}},
        }
        for bucket in self._source.ask("_search", body)["aggregations"]["sizes"]["buckets"]:
            sizes[int(bucket["key"]) // width] -= bucket["doc_count"]
        return sum(self._delete_missing(some, width) for some in chunks(list(+sizes), at_once))

    def _delete_missing(self, stretches: Sequence[int], width: int) -> int:
        source, copied = self._source, self._copied
        gone = {key for each in stretches for key in copied.in_stretch(each, width)}
        bounds = ({"gte": at * width, "lt": (at + 1) * width} for at in stretches)
        query = any_of([{"range": {"_seq_no": each}} for each in bounds])
        for page in source.read(query=query, _source=False):
            gone.difference_update(map(key_of, page))
        copied.remove(gone)
        self._writer.write([Action("delete", key[0], None, _routing(key)) for key in gone])
        # An id that came back under another routing may be on the same shard, and went too.
        others = {other for name, _ in gone for other in copied.with_id(name)}
        moved = [{"_id": key[0]} | _routing(key) for key in others]
        return len(gone) + self._writer.write(self._actions(source.fetch(moved, exact=True)))


def _routing(key: Key) -> dict[str, str]:
    return {"routing": key[1]} if key[1] else {}
