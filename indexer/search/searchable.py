"""What searches need to know of an archive, and may keep for a moment."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, cast

from rootdex.analysis.analyzer import Analyzer
from rootdex.indexer.schema.mappings import mapped_fields
from rootdex.indexer.schema.metadata import read_mapping
from rootdex.indexer.search.lookup import Lookup, Shared
from rootdex.indexer.search.query import Clause
from rootdex.indexer.search.recent_writes import RecentWrites, signature, unverified
from rootdex.indexer.search.synonyms import Synonyms
from rootdex.indexer.storage.notes import read_note
from rootdex.indexer.storage.side_index import SideIndex
from rootdex.indexer.storage.store import Store
from rootdex.indexer.storage.vocabulary import StoredVocabulary, has_vocabulary

SYNONYMS_NOTE = "synonyms"


Kept = TypeVar("Kept")


class Memory:
    """Results that stand until what they were made from changes."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[object, Any]] = {}

    def get(self, name: str, basis: object, make: Callable[[], Kept]) -> Kept:
        kept = self._kept.get(name)
        if kept is None or kept[0] != basis:
            kept = self._kept[name] = basis, make()
        return cast(Kept, kept[1])


@dataclass(frozen=True, eq=False)
class Searchable:
    store: Store
    analyzer: Analyzer
    synonyms: Synonyms
    by_forms: bool
    memory: Memory
    """It outlasts this."""

    @classmethod
    def of(cls, store: Store, memory: Memory | None = None) -> "Searchable":
        metadata = store.metadata
        analyzer = metadata.analyzer or Analyzer(metadata.language, None, metadata.word_lists)
        rules = tuple(read_note(SideIndex(store), SYNONYMS_NOTE))
        synonyms = Synonyms(analyzer, rules)
        return cls(store, analyzer, synonyms, has_vocabulary(store), memory or Memory())

    def keep(self, name: str, make: Callable[[], Kept]) -> Kept:
        """For as long as this is kept."""
        return self.memory.get(name, self, make)

    def recent_writes(self) -> RecentWrites:
        """As they are now, which takes one small request."""
        store, articles = self.store, self._unverified
        count, total = signature(store, articles)
        basis = store.metadata.uid, store.metadata.index, articles, count, total
        return self.memory.get(
            "writes", basis, lambda: RecentWrites(store, articles if count else None)
        )

    def lookup(self, recent: RecentWrites | None) -> Lookup:
        """With no `recent`, it knows only what it is given to learn."""
        if not (recent and self.by_forms):
            return Lookup(self.analyzer, None, Shared())
        return Lookup(self.analyzer, StoredVocabulary(self.store), recent.vocabulary)

    @cached_property
    def _unverified(self) -> Clause:
        return unverified(self.store)

    @cached_property
    def shards(self) -> int:
        return self.store.shards()

    @cached_property
    def mapped(self) -> dict[str, dict[str, Any]]:
        """Each field's mapping by its path, and the whole under ""."""
        mapping = read_mapping(self.store.cluster, self.store.metadata.name)[1]
        return {"": mapping} | mapped_fields(mapping)
