"""The one name under which each category appears in facets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from rootdex.classifier.categories import canonical_spellings, category_key

_key = lru_cache(maxsize=4096)(category_key)


@dataclass(frozen=True)
class Spellings:
    """Both tables are by `category_key`."""

    commonest: dict[str, str] = field(default_factory=dict)
    renames: dict[str, str] = field(default_factory=dict)
    """Kept after a rename, since files, other clients and older models still use the old name."""

    def table(self) -> dict[str, str]:
        return self.commonest | self.renames

    def of(self, label: str) -> str:
        key = _key(label)
        return self.renames.get(key) or self.commonest.get(key, label)

    def topics(self, labels: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(self.of, labels)))

    def renamed(self, labels: Iterable[str]) -> tuple[str, ...]:
        """The labels as given, apart from those whose category has been renamed."""
        return tuple(dict.fromkeys(self.renames.get(_key(label), label) for label in labels))

    def widened(self, labels: Sequence[Sequence[str]]) -> "Spellings":
        """With the categories among `labels` that are new."""
        return replace(self, commonest=canonical_spellings(labels) | self.commonest)

    def recounted(self, labels: Sequence[Sequence[str]]) -> "Spellings":
        """By the labels of the whole archive."""
        return replace(self, commonest=canonical_spellings(labels))

    def with_rename(self, old_names: Iterable[str], new_name: str) -> "Spellings":
        keys = {*map(_key, old_names), _key(new_name)}
        earlier = {key: new_name if _key(to) in keys else to for key, to in self.renames.items()}
        return replace(self, renames=earlier | dict.fromkeys(keys, new_name))
