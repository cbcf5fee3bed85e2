"""The closed list of categories, each with the hint words that it may start from."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from rootdex.analysis.errors import RootdexError
from rootdex.classifier.categories import CategoryKeys, category_key, nearest, parents_of

MAX_CATEGORIES = 1000
"""A model learns only the largest categories, since each takes a weight for every term."""
_LONGEST_NAME, _LONGEST_LINE = 200, 2000
_BETWEEN_HINTS = re.compile(r"[\s,;]+")


class UnknownCategory(RootdexError):  # noqa: N818
    """The name is not on the closed list."""

    def __init__(self, name: str, nearest: str | None) -> None:
        offer = (
            f"Did you mean {nearest!r}? If not, add" if nearest else "Choose one that is, or add"
        )
        super().__init__(
            f"{name!r} is not on the list of categories. {offer} it to the file for --categories."
        )
        self.name, self.nearest = name, nearest


class CategoryList:
    """From lines such as `spor/futbol: maç gol`. With none, any name is allowed."""

    def __init__(self, lines: Iterable[str] = ()) -> None:
        self.hints: dict[str, list[str]] = {}
        self._names: dict[str, str] = {}
        for line in lines:
            name, hints = parse_line(line)
            name = self._names.setdefault(category_key(name), name)
            self.hints[name] = list(dict.fromkeys([*self.hints.get(name, ()), *hints]))
        for parent in [parent for name in self.hints for parent in parents_of(name)]:
            self._names.setdefault(category_key(parent), parent)
        self._keys = CategoryKeys(self._names)

    def __bool__(self) -> bool:
        return bool(self.hints)

    @property
    def names(self) -> list[str]:
        """Those listed, and then their parents."""
        return list(self._names.values())

    @property
    def lines(self) -> tuple[str, ...]:
        return tuple(
            f"{name}: {' '.join(hints)}".rstrip() if hints or re.search("[:,;]", name) else name
            for name, hints in self.hints.items()
        )

    def spelled(self, name: str) -> str | None:
        """As the list has it, or None if the list rules it out."""
        return self._names.get(self._keys.find(category_key(name))) if self else name

    def refusals(self, names: Iterable[str]) -> dict[str, str | None]:
        """The names that the list rules out, each with the nearest that it allows."""
        return {name: nearest(name, self.names) for name in names if not self.spelled(name)}

    def require(self, names: Iterable[str]) -> None:
        for name, offered in self.refusals(names).items():
            raise UnknownCategory(name, offered)


@lru_cache(maxsize=8)
def category_list(lines: tuple[str, ...]) -> CategoryList:
    return CategoryList(lines)


def parse_line(line: str) -> tuple[str, list[str]]:
    name, colon, hints = line.rpartition(":")
    name, hints = (name.strip(), hints) if colon else (hints.strip(), "")
    # Without a colon, it may as well be a name with its hints, or several names.
    is_plain = name.isprintable() and (colon or not re.search("[,;]", name))
    if not (0 < len(name) <= _LONGEST_NAME and is_plain and len(line) <= _LONGEST_LINE):
        raise RootdexError(
            f"{line[:60]!r} is no category. Write one name a line, of up to {_LONGEST_NAME} "
            "characters, and then a colon and any few hint words, as in `spor: maç gol`."
        )
    return name, list(filter(None, _BETWEEN_HINTS.split(hints)))


def checked_lines(given: Any) -> tuple[str, ...]:
    """From lines, or from a mapping of names to their hints."""
    if isinstance(given, Mapping):
        with suppress(TypeError):  # and then refused below
            given = [
                f"{name}: {hints if isinstance(hints, str) else ' '.join(hints or ())}"
                for name, hints in given.items()
            ]
    if not isinstance(given, list | tuple) or not all(isinstance(line, str) for line in given):
        raise RootdexError('categories must be a list, such as ["spor: maç gol", "ekonomi"].')
    lines = CategoryList(given).lines
    if len(lines) == 1 or len(lines) > MAX_CATEGORIES:
        raise RootdexError(
            f"The list of categories has {len(lines):,}. Give 2 to {MAX_CATEGORIES:,}, one a line."
        )
    return lines


def describe_names(refused: Mapping[str, str | None], most: int = 8) -> str:
    """Each may come with the name that was likely meant."""
    named = [
        f"{name!r} (did you mean {offered!r}?)" if offered else repr(name)
        for name, offered in list(refused.items())[:most]
    ]
    return ", ".join(named) + (f" and {len(refused) - most:,} more" if len(refused) > most else "")
