"""`adopt`: add categories, in place, to an index that rootdex did not make."""

from dataclasses import replace
from typing import Any

from rootdex.analysis.errors import RootdexError
from rootdex.analysis.language import get_language
from rootdex.analysis.word_lists import WordLists
from rootdex.indexer.cluster import Cluster
from rootdex.indexer.ingest.pipelines import attach_pipelines
from rootdex.indexer.progress import Progress
from rootdex.indexer.schema.answers import ADDED_PROPERTIES
from rootdex.indexer.schema.fields import BOOKKEEPING, Fields
from rootdex.indexer.schema.mappings import added_properties, mapped_fields
from rootdex.indexer.schema.metadata import (
    RETIRED,
    Metadata,
    is_copy,
    read_mapping,
    stored_metadata,
    write_metadata,
)
from rootdex.indexer.storage.store import Store

_PREFIX = "rootdex_"
_REQUIRED = ("text", "category")
_WITHOUT_VALUES = ("alias", "object", "nested")
_SOURCE_SETTINGS = ("index.mapping.source.mode", "index.derived_source.enabled", "index.mode")
_WITHOUT_SOURCE = {"synthetic", "disabled", "true", "logsdb", "time_series"}


def adopt(
    cluster: Cluster,
    name: str,
    language: str,
    paths: dict[str, str | None],
    word_lists: WordLists,
    progress: Progress,
) -> Store:
    """`paths` says where title, text, category, date and url are; None tries the role's name."""
    get_language(language)
    index, mapping = read_mapping(cluster, name)
    earlier = stored_metadata(index, mapping)
    metadata = Metadata(name, index, language, None, word_lists, adopted=True)
    if earlier:
        metadata = _again(cluster, earlier, metadata)
    store = Store(cluster, metadata, progress)
    _require_whole_index(store, mapping)
    _require_whole_source(store, mapping)
    store.require_writable()

    fields = _fields(mapped_fields(mapping), paths, earlier.fields if earlier else None)
    prefix = earlier.fields.prefix if earlier else _free_prefix(store, mapping)
    metadata = replace(metadata, fields=replace(fields, prefix=prefix))
    write_metadata(cluster, metadata, added_properties(metadata.fields))
    store = attach_pipelines(replace(store, metadata=metadata))
    if prefix and not earlier:
        progress.note(f"The index has fields with rootdex's names, so the new ones start {prefix}.")
    return store


def _again(cluster: Cluster, earlier: Metadata, asked: Metadata) -> Metadata:
    """Adopting again finishes a killed run, names further fields, or takes on a copy."""
    name = asked.name
    if not earlier.adopted:
        raise RootdexError(f"rootdex made {name} itself. Run `rootdex refresh --index {name}`.")
    if earlier.language != asked.language:
        raise RootdexError(f"{name} was adopted as {earlier.language}. Give that language.")
    if asked.word_lists not in (WordLists(), earlier.word_lists):
        if earlier.strategy:
            raise RootdexError(f"Give new word lists to `rootdex rebuild --index {name}` instead.")
        earlier = replace(earlier, word_lists=asked.word_lists)
    if is_copy(cluster, earlier):
        return replace(earlier, name=name, uid=asked.uid, blocked_for=None)
    return earlier


def _require_whole_index(store: Store, mapping: dict[str, Any]) -> None:
    name, index = store.metadata.name, store.metadata.index
    if mapping.get("_data_stream_timestamp", {}).get("enabled"):
        raise RootdexError(
            f"{name} is a data stream, whose documents cannot be updated. Index the articles "
            "with `rootdex index` under another name instead."
        )
    alias = store.cluster.request("GET", index, "_alias")[index]["aliases"].get(name, {})
    # The pipeline would serve the whole index, and a rebuild would copy only the part.
    if alias.keys() & {"filter", "index_routing", "search_routing"}:
        raise RootdexError(f"The alias {name} shows only a part of {index}. Adopt {index} itself.")


def _require_whole_source(store: Store, mapping: dict[str, Any]) -> None:
    source = mapping.get("_source", {})
    modes = {source.get("mode"), *store.settings(*_SOURCE_SETTINGS).values()}
    if (
        source.get("enabled") is False
        or source.get("includes")
        or source.get("excludes")
        or {str(mode).lower() for mode in modes} & _WITHOUT_SOURCE
    ):
        raise RootdexError(
            f"{store.metadata.name} does not keep its whole _source, so adding a category to a "
            "document would erase some of its fields. Index the original articles with "
            "`rootdex index` under another name instead."
        )


def _free_prefix(store: Store, mapping: dict[str, Any]) -> str:
    """Under `dynamic: false` a field can be in the documents and not in the mapping."""
    if retired := mapping.get("_meta", {}).get(RETIRED):
        return str(retired["prefix"])
    names = [*ADDED_PROPERTIES, "roots"]
    wanted = [BOOKKEEPING, *names, *(_PREFIX + name for name in names)]
    taken = {*mapping.get("properties", ()), *mapping.get("runtime", ())}
    store.make_searchable()
    for page in store.read(_source=wanted):
        taken.update(key.partition(".")[0] for hit in page for key in hit.get("_source", ()))
    for prefix in ("", _PREFIX):
        if taken.isdisjoint([BOOKKEEPING, *(prefix + name for name in names)]):
            return prefix
    raise RootdexError(
        f"{store.metadata.name} already has fields named {BOOKKEEPING} or {_PREFIX}..., which "
        "rootdex would overwrite. Rename them, or index the articles under another name."
    )


def _fields(mapped: dict[str, Any], paths: dict[str, str | None], earlier: Fields | None) -> Fields:
    kinds = {path: each.get("type", "object") for path, each in mapped.items()}
    leaves = {path: kind for path, kind in kinds.items() if kind not in _WITHOUT_VALUES}
    nested = tuple(path for path, kind in kinds.items() if kind == "nested")
    found: dict[str, Any] = {}
    for role, given in paths.items():
        path = given or getattr(earlier, role, None) or role
        usable = path in leaves
        if role == "date":
            usable = leaves.get(path) == "date" and not path.startswith(
                tuple(f"{n}." for n in nested)
            )
        if not usable and (given or role in _REQUIRED):
            listed = ", ".join(f"{name} ({kind})" for name, kind in list(leaves.items())[:60])
            raise RootdexError(
                f"The index has no {role} field {path!r} that rootdex can use. Name one with "
                f"--{role}-field. Its fields are: {listed or 'none'}."
            )
        found[role] = path if usable else None
    return Fields(**found, nested=nested)
