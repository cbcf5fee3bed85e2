"""Copies an archive into a new index, round by round, while clients go on writing to it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from rootdex.indexer.cluster import Action
from rootdex.indexer.schema.documents import Answer, article_of
from rootdex.indexer.schema.fields import BOOKKEEPING
from rootdex.indexer.schema.labelling import Labeller
from rootdex.indexer.schema.spellings import Spellings
from rootdex.indexer.search.query import any_of
from rootdex.indexer.storage.store import (
    Hit,
    Store,
    address_of,
    require_accepted,
    routing_of,
    written_after,
)
from rootdex.indexer.storage.vocabulary import StoredVocabulary
from rootdex.indexer.threads import chunks, map_ahead

_STRETCHES = 2000
_RANGES_A_QUERY = 500

_Key = tuple[str, str | None]


class IndexCopy:
    def __init__(self, source: Store, target: Store) -> None:
        self._source, self._target = source, target
        self._labeller = Labeller(target.metadata, Spellings(), None)
        # The target goes by its draft alias, but the side index is the archive's.
        named = replace(target.metadata, name=source.metadata.name)
        self._vocabulary = StoredVocabulary(replace(target, metadata=named))
        self._vocabulary.create()
        self._copied: dict[_Key, tuple[int, int]] = {}
        self._checkpoint: int | None = None

    def __len__(self) -> int:
        return len(self._copied)

    def catch_up(self, on_done: Callable[[int], None]) -> int:
        """Gives the number of changes. Under a write block it leaves the two indexes equal."""
        source = self._source
        checkpoint = source.checkpoint()
        source.make_searchable()
        if self._checkpoint is None:
            pages = source.read()
        else:
            recent = source.read(query=written_after(self._checkpoint), _source=False)
            pages = (
                source.fetch([address_of(h) for h in page if self._is_new(h)]) for page in recent
            )
        changes = 0
        for written in map_ahead(self._write, map(self._actions, pages)):
            changes += written
            on_done(written)
        self._checkpoint = checkpoint
        # Everything in the source has been copied, so equal counts mean that nothing was deleted.
        if source.count() != len(self._copied):
            changes += self._follow_deletes()
        self._vocabulary.flush()
        return changes

    def _is_new(self, hit: Hit) -> bool:
        return self._copied.get(_key(hit)) != (hit["_seq_no"], hit["_primary_term"])

    def _actions(self, hits: list[Hit]) -> list[Action]:
        metadata = self._source.metadata
        sources = [hit["_source"] for hit in hits]
        articles = [article_of(metadata, hit) for hit in hits]
        self._vocabulary.count(articles)
        added = self._labeller.added_fields(articles, sources, [Answer()] * len(hits))
        # Labels are copied as they are, since a refresh or a rename may be changing them.
        anew = (metadata.fields.added("roots"), BOOKKEEPING)
        self._copied.update((_key(hit), (hit["_seq_no"], hit["_primary_term"])) for hit in hits)
        return [
            Action("index", hit["_id"], source | {n: fields[n] for n in anew}, routing_of(hit))
            for hit, source, fields in zip(hits, sources, added, strict=True)
        ]

    def _write(self, actions: list[Action]) -> int:
        require_accepted(self._target.write(actions))
        return len(actions)

    def _follow_deletes(self) -> int:
        """Lists only those stretches of sequence numbers whose count is off, which keeps the write
        block short. A document that is changed meanwhile looks deleted, and is copied again."""
        source = self._source
        width = 1 + max((number for number, _ in self._copied.values()), default=0) // _STRETCHES
        sizes = Counter(number // width for number, _ in self._copied.values())
        histogram = {"field": "_seq_no", "interval": width, "min_doc_count": 1}
        body = {
            "size": 0,
            "query": {"range": {"_seq_no": {"lt": width * _STRETCHES}}},
            "aggs": {"sizes": {"histogram": histogram}},
        }
        for bucket in source.ask("_search", body)["aggregations"]["sizes"]["buckets"]:
            sizes[int(bucket["key"]) // width] -= bucket["doc_count"]
        gone = {key for key, (number, _) in self._copied.items() if sizes[number // width] > 0}
        for chunk in chunks(list(+sizes), _RANGES_A_QUERY):
            bounds = ({"gte": at * width, "lt": (at + 1) * width} for at in chunk)
            query = any_of([{"range": {"_seq_no": each}} for each in bounds])
            for page in source.read(query=query, _source=False):
                gone.difference_update(map(_key, page))
        for key in gone:
            del self._copied[key]
        self._write([Action("delete", key[0], None, _routing(key)) for key in gone])
        # An id that came back under another routing may be on the same shard, and went too.
        ids = {name for name, _ in gone}
        moved = [{"_id": key[0]} | _routing(key) for key in self._copied if key[0] in ids]
        return len(gone) + self._write(self._actions(source.fetch(moved)))


def _routing(key: _Key) -> dict[str, str]:
    return {"routing": key[1]} if key[1] else {}


def _key(hit: Hit) -> _Key:
    return hit["_id"], hit.get("_routing")
