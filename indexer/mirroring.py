"""Copies an archive into a new index, round by round, while clients go on writing to it."""

from collections.abc import Callable

from rootdex.indexer.cluster import Action
from rootdex.indexer.documents import answer_in, article_of
from rootdex.indexer.labelling import Labeller
from rootdex.indexer.registry import Registry
from rootdex.indexer.store import Hit, Store, address_of, require_accepted, routing_of
from rootdex.indexer.threads import map_ahead

_Key = tuple[str, str | None]


class Mirror:
    def __init__(self, source: Store, target: Store) -> None:
        self._source, self._target = source, target
        self._labeller = Labeller(target.layout, Registry(source).state().spellings, None)
        self._copied: dict[_Key, tuple[int, int]] = {}
        self._checkpoint: int | None = None

    def __len__(self) -> int:
        return len(self._copied)

    def catch_up(self, on_done: Callable[[int], None]) -> int:
        """Gives the number of changes. Under a write block it leaves the two indexes equal."""
        source = self._source
        checkpoint = self._read_checkpoint()
        source.make_searchable()
        if self._checkpoint is None:
            pages = source.read()
        else:
            recent = source.read(
                query={"range": {"_seq_no": {"gt": self._checkpoint}}}, _source=False
            )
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
        return changes

    def _read_checkpoint(self) -> int:
        """A sequence number up to which every copy of every shard has taken all writes."""
        source = self._source
        stats = source.cluster.request("GET", source.layout.index, "_stats", "docs", level="shards")
        shards = stats["indices"].get(source.layout.index, {}).get("shards", {})
        marks = [copy.get("seq_no", {}) for copies in shards.values() for copy in copies]
        if len(shards) < source.shards():
            return -1
        return int(min(mark.get("global_checkpoint", -1) for mark in marks))

    def _is_new(self, hit: Hit) -> bool:
        return self._copied.get(_key(hit)) != (hit["_seq_no"], hit["_primary_term"])

    def _actions(self, hits: list[Hit]) -> list[Action]:
        layout = self._source.layout
        sources = [hit["_source"] for hit in hits]
        articles = [article_of(layout, hit) for hit in hits]
        answers = [answer_in(layout, source) for source in sources]
        added = self._labeller.added_fields(articles, sources, answers)
        self._copied.update((_key(hit), (hit["_seq_no"], hit["_primary_term"])) for hit in hits)
        return [
            Action("index", hit["_id"], hit["_source"] | fields, routing_of(hit))
            for hit, fields in zip(hits, added, strict=True)
        ]

    def _write(self, actions: list[Action]) -> int:
        require_accepted(self._target.write(actions))
        return len(actions)

    def _follow_deletes(self) -> int:
        gone = set(self._copied)
        for page in self._source.read(_source=False):
            gone.difference_update(map(_key, page))
        for key in gone:
            del self._copied[key]
        return self._write(
            [Action("delete", name, None, {"routing": at} if at else None) for name, at in gone]
        )


def _key(hit: Hit) -> _Key:
    return hit["_id"], hit.get("_routing")
