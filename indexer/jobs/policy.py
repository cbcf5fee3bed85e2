"""What an archive shows its readers: its closed list of categories, and its least confidence."""

from dataclasses import dataclass, replace
from typing import Any

from rootdex.analysis.errors import RootdexError
from rootdex.classifier.category_list import checked_lines
from rootdex.indexer.schema.metadata import Metadata, write_metadata
from rootdex.indexer.storage.store import Store


@dataclass(frozen=True)
class Policy:
    """None leaves either as it is."""

    categories: tuple[str, ...] | None = None
    min_confidence: float | None = None

    @classmethod
    def taken_from(cls, settings: dict[str, Any]) -> "Policy":
        """Removes its own from among the training settings."""
        lines, least = settings.pop("categories", None), settings.pop("min_confidence", None)
        if least is not None and not (type(least) in (int, float) and 0 <= least <= 1):
            raise RootdexError(f"min_confidence must be from 0 to 1, such as 0.6, not {least!r}.")
        return cls(None if lines is None else checked_lines(lines), least and float(least))

    def over(self, metadata: Metadata) -> Metadata:
        return replace(metadata, **{k: v for k, v in vars(self).items() if v is not None})

    def stored(self, store: Store) -> Store:
        if (metadata := self.over(store.metadata)) == store.metadata:
            return store
        store.require_writable()
        write_metadata(store.cluster, metadata)
        if store.metadata.categories and not metadata.categories:
            store.progress.note("The list of categories is empty, so any name is allowed again.")
        return replace(store, metadata=metadata)
