"""`adopt`: add categories, in place, to an index that rootdex did not make."""

from dataclasses import replace
from typing import Any

from rootdex.analysis.errors import RootdexError
from rootdex.analysis.language import get_language
from rootdex.analysis.word_lists import WordLists
from rootdex.indexer.cluster import Cluster
from rootdex.indexer.fields import BOOKKEEPING, Fields
from rootdex.indexer.layout import Layout, read_mapping, stored_layout, write_layout
from rootdex.indexer.mappings import ADDED_PROPERTIES, added_properties, mapped_fields
from rootdex.indexer.pipelines import install_labelling, install_outer
from rootdex.indexer.progress import Progress
from rootdex.indexer.store import Store

_PREFIX = "rootdex_"
_REQUIRED = ("text", "category")
_SOURCE_SETTINGS = ("index.mapping.source.mode", "index.derived_source.enabled")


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
    earlier = stored_layout(index, mapping)
    if earlier and earlier.strategy:
        raise RootdexError(f"rootdex made {name} itself. Run `rootdex refresh --index {name}`.")
    if earlier and earlier.language != language:
        raise RootdexError(f"{name} was adopted as {earlier.language}. Give that language.")
    mapped = mapped_fields(mapping)
    store = Store(cluster, earlier or Layout(name, index, language, None, adopted=True), progress)
    _require_whole_source(store, mapping)
    store.require_writable()

    prefix = earlier.fields.prefix if earlier else _free_prefix(store, mapped)
    layout = replace(store.layout, fields=_fields(mapped, paths, prefix), word_lists=word_lists)
    final = store.settings("index.final_pipeline").get("index.final_pipeline")
    if final not in (None, "_none", layout.pipeline):
        layout = replace(layout, earlier_pipeline=final)
    write_layout(cluster, layout, added_properties(layout.fields))
    store = replace(store, layout=layout)
    install_labelling(store)
    install_outer(store)
    # As the final pipeline it sees what the user's own pipelines make of a document.
    store.change_settings({"index.final_pipeline": layout.pipeline})
    if prefix and not earlier:
        progress.note(f"The index has fields with rootdex's names, so the new ones start {prefix}.")
    return store


def _require_whole_source(store: Store, mapping: dict[str, Any]) -> None:
    source = mapping.get("_source", {})
    rebuilt = {source.get("mode"), *store.settings(*_SOURCE_SETTINGS).values()}
    if (
        source.get("enabled") is False
        or source.get("includes")
        or source.get("excludes")
        or {str(value).lower() for value in rebuilt} & {"synthetic", "disabled", "true"}
    ):
        raise RootdexError(
            f"{store.layout.name} does not keep its whole _source, so adding a category to a "
            "document would erase some of its fields. Index the original articles with "
            "`rootdex index` under another name instead."
        )


def _free_prefix(store: Store, mapped: dict[str, Any]) -> str:
    """Under `dynamic: false` a field can be in the documents and not in the mapping."""
    names = [*ADDED_PROPERTIES, "roots"]
    wanted = [BOOKKEEPING, *names, *(_PREFIX + name for name in names)]
    taken = set(mapped)
    store.make_searchable()
    for page in store.read(_source=wanted):
        taken.update(key.partition(".")[0] for hit in page for key in hit.get("_source", ()))
    for prefix in ("", _PREFIX):
        if taken.isdisjoint([BOOKKEEPING, *(prefix + name for name in names)]):
            return prefix
    raise RootdexError(
        f"{store.layout.name} already has fields named {BOOKKEEPING} or {_PREFIX}..., which "
        "rootdex would overwrite. Rename them, or index the articles under another name."
    )


def _fields(mapped: dict[str, Any], paths: dict[str, str | None], prefix: str) -> Fields:
    leaves = {path: each.get("type") for path, each in mapped.items() if "properties" not in each}
    nested = tuple(path for path, each in mapped.items() if each.get("type") == "nested")
    found: dict[str, Any] = {}
    for role, given in paths.items():
        path = given or role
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
    return Fields(**found, prefix=prefix, nested=nested)
