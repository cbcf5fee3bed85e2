"""The categories and columns that a search names and no archive has, each with the nearest."""

from collections.abc import Iterable, Sequence

from rootdex.classifier.categories import nearest
from rootdex.indexer.search.column_kinds import TAGS
from rootdex.indexer.search.column_list import column_names
from rootdex.indexer.search.facets import FACETS
from rootdex.indexer.search.query import NOTHING, BadQuery
from rootdex.indexer.search.results import UnknownName
from rootdex.indexer.search.selection import Selection
from rootdex.indexer.search.topics import in_categories, sections_of, topic_aggregations

_ALWAYS = ("id", "title", "text", "category", "date", "url", TAGS, "topic", "predicted_category")
_MOST_LISTED = 12


def unknown_categories(archives: Sequence[Selection], names: Iterable[str]) -> list[UnknownName]:
    unknown = [name for name in names if not any(_has_category(each, name) for each in archives)]
    known = [topic for each in archives for topic in _topics(each)] if unknown else []
    known += sections_of(known)
    return [_unknown("category", name, known) for name in dict.fromkeys(unknown)]


def unknown_columns(archives: Sequence[Selection], names: Iterable[str]) -> list[UnknownName]:
    unknown = [name for name in names if not any(_has_column(each, name) for each in archives)]
    known = [*_columns(archives), *_ALWAYS] if unknown else []
    return [_unknown("column", name, known) for name in dict.fromkeys(unknown)]


def require_columns(archives: Sequence[Selection], facet: str) -> None:
    if any(_has_column(each, facet) for each in archives):
        return
    known = list(dict.fromkeys([*FACETS, TAGS, *_columns(archives)]))
    meant = nearest(facet, known)
    remedy = (
        f"Did you mean {meant!r}?" if meant else f"Use one of: {', '.join(known[:_MOST_LISTED])}."
    )
    raise BadQuery(f"Unknown facet {facet[:80]!r}: no article has that column. {remedy}")


def describe_unknown(unknown: UnknownName, archive: str = "The archive") -> str:
    meant = f" Did you mean {unknown['nearest']!r}?" if unknown["nearest"] else ""
    return f"{archive} has no {unknown['kind']} {unknown['name'][:80]!r}.{meant}"


def _unknown(kind: str, name: str, known: list[str]) -> UnknownName:
    return {"kind": kind, "name": name, "nearest": nearest(name, known)}


def _has_category(archive: Selection, name: str) -> bool:
    """A section may have only sub-sections, and another client may have brought a new one."""
    store, spellings = archive.store, archive.spellings
    listed = store.metadata.closed_list
    if spellings.knows(name) or (listed and listed.spelled(name)):
        return True
    return store.count(in_categories(store.metadata, spellings, [name]) or NOTHING) > 0


def _has_column(archive: Selection, name: str) -> bool:
    mapped = archive.searchable.mapped.get(name and archive.store.metadata.fields.added(name))
    if name in _ALWAYS or (mapped and "type" in mapped):
        return True
    return archive.store.count(archive.columns[name].filled()) > 0


def _topics(archive: Selection) -> list[str]:
    body = {"size": 0, "aggs": topic_aggregations(archive.store.metadata)}
    buckets = archive.store.ask("_search", body)["aggregations"]["counts"]["buckets"]
    return [*(bucket["key"] for bucket in buckets), *archive.store.metadata.closed_list.names]


def _columns(archives: Sequence[Selection]) -> list[str]:
    return [name for each in archives for name in column_names(each.searchable)]
