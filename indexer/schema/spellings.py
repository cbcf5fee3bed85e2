"""The one name under which each category appears in facets."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from rootdex.classifier.categories import (
    CategoryKeys,
    canonical_spellings,
    category_key,
    commonest_spellings,
    keys_meet,
)


@dataclass(frozen=True)
class Spellings:
    """Both tables are by `category_key`."""

    commonest: dict[str, str] = field(default_factory=dict)
    renames: dict[str, str] = field(default_factory=dict)
    """Kept after a rename, since files, other clients and older models still use the old name."""

    @classmethod
    def from_format_1(cls, commonest: dict[str, str], renames: dict[str, str]) -> "Spellings":
        """Its keys had i for ı too. A rule does not say which was meant, so it holds for both."""
        return cls(
            {category_key(name): name for name in commonest.values()},
            {key.replace("i", "I"): name for key, name in renames.items()},
        )

    def table(self) -> dict[str, str]:
        rules = CategoryKeys(self.renames)
        shown = {k: self.renames.get(rules.find(k), name) for k, name in self.commonest.items()}
        return shown | self.renames

    def of(self, label: str) -> str:
        return self._table.get(self._key(label), label)

    def knows(self, label: str) -> bool:
        return self._key(label) in self._table

    def topics(self, labels: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(self.of, labels)))

    def renamed(self, labels: Iterable[str]) -> tuple[str, ...]:
        """The labels as given, apart from those whose category has been renamed."""
        ruled = self._rules.meeting
        return tuple(dict.fromkeys(self.of(x) if ruled(self._key(x)) else x for x in labels))

    def widened(self, labels: Sequence[Sequence[str]]) -> "Spellings":
        """With the categories among `labels` that are new."""
        return replace(self, commonest=canonical_spellings(labels, self.commonest))

    def recounted(self, labels: Counter[str], listed: Sequence[str] = ()) -> "Spellings":
        """By the labels of the whole archive. A closed list's own spellings come first."""
        known = canonical_spellings([listed])
        return replace(self, commonest=commonest_spellings(labels, known))

    def with_rename(self, old_names: Iterable[str], new_name: str) -> "Spellings":
        keys = {self._narrowest_key(name) for name in (*old_names, new_name)}
        earlier = {
            key: new_name if any(keys_meet(self._narrowest_key(to), k) for k in keys) else to
            for key, to in self.renames.items()
        }
        return replace(self, renames=earlier | dict.fromkeys(keys, new_name))

    def _narrowest_key(self, name: str) -> str:
        """So that a rule for one of sınır and sinir leaves the other alone."""
        return min(self._key(name), category_key(name), key=lambda key: key.count("I"))

    @cached_property
    def _table(self) -> dict[str, str]:
        return self.table()

    @cached_property
    def _rules(self) -> CategoryKeys:
        return CategoryKeys(self.renames)

    @cached_property
    def _key(self) -> Callable[[str], str]:
        keys = CategoryKeys(self._table)
        return lru_cache(maxsize=4096)(lambda label: keys.find(category_key(label)))
