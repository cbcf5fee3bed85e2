"""Where a document keeps each part of an article."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rootdex.analysis.errors import RootdexError

Source = dict[str, Any]

BOOKKEEPING = "rootdex"
"""The object in each document that holds what only rootdex reads."""
OWN_WRITE = "rootdex_own_write"
"""Tells an adopted index's final pipeline, which removes it, to leave the document alone."""
AS_WRITTEN = "as_written"
"""The subfield of the title and of the text that holds their words untouched."""

# The engine rejects a whole document for one keyword over 32,766 bytes.
KEYWORD = {"type": "keyword", "ignore_above": 8000}
DATE = {"type": "date", "ignore_malformed": True}


@dataclass(frozen=True)
class Fields:
    """Dotted paths. They differ from the defaults only in an adopted index."""

    title: str | None = "title"
    text: str = "text"
    category: str = "category"
    date: str | None = "date"
    url: str | None = "url"
    prefix: str = ""
    """Put before the fields that rootdex adds, where the index already had one of their names."""
    nested: tuple[str, ...] = ()
    """The paths that are mapped as `nested`."""

    def added(self, name: str) -> str:
        return self.prefix + name

    def within(self, path: str, query: dict[str, Any]) -> dict[str, Any]:
        """A query on the field `path`, made to work from the top of the document."""
        for parent in sorted(self.nested, reverse=True):
            if path.startswith(f"{parent}."):
                query = {"nested": {"path": parent, "query": query}}
        return query


def values_at(value: Any, path: str | None) -> list[Any]:
    """The scalars under a path, read as the engine does: through arrays and dotted keys."""
    if path is None or value is None:
        return []
    if isinstance(value, list):
        return [found for item in value for found in values_at(item, path)]
    if not isinstance(value, dict):
        return [] if path else [value]
    if "." not in path:
        return values_at(value.get(path), "")
    return [
        found
        for key, item in value.items()
        if path == key or path.startswith(f"{key}.")
        for found in values_at(item, path[len(key) + 1 :])
    ]


def as_text(scalar: Any) -> str:
    return str(scalar).lower() if isinstance(scalar, bool) else str(scalar)


def text_at(source: Source, path: str | None) -> str:
    return "\n".join(map(as_text, values_at(source, path)))


def change_at(source: Source, path: str, value: Any) -> Source:
    """A partial document that sets `path`, spelled the way `source` already spells it."""
    if path in source or "." not in path:
        if isinstance(source.get(path), list) and not isinstance(value, list):
            value = [] if value is None else [value]  # the program that wrote it expects a list
        return {path: value}
    parents = [key for key in source if path.startswith(f"{key}.")]
    parent = max(parents, key=len, default=path.partition(".")[0])
    inside = source.get(parent) or {}
    if not isinstance(inside, dict):
        raise RootdexError(
            f"{path} lies inside a list in this article, so rootdex cannot tell which entry to "
            "change. Change it with the program that writes the index."
        )
    return {parent: change_at(inside, path[len(parent) + 1 :], value)}


def one_or_many(values: Sequence[str]) -> str | list[str] | None:
    return None if not values else values[0] if len(values) == 1 else list(values)
