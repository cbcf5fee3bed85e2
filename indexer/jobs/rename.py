"""Renames a category with its sub-sections, or merges several."""

from collections.abc import Sequence
from dataclasses import replace

from rootdex.classifier.categories import CategoryKeys, category_key, nearest, parents_of
from rootdex.classifier.category_list import CategoryList
from rootdex.indexer.cluster import BulkResult
from rootdex.indexer.ingest.pipelines import install_labelling
from rootdex.indexer.jobs.edit import BadEdit, checked_category, names_in
from rootdex.indexer.jobs.policy import Policy
from rootdex.indexer.jobs.refresh import relabel
from rootdex.indexer.jobs.write_back import repair
from rootdex.indexer.schema.labelling import Labeller
from rootdex.indexer.schema.spellings import Spellings
from rootdex.indexer.search.query import any_of
from rootdex.indexer.storage.model_registry import ModelRegistry
from rootdex.indexer.storage.store import Store, address_of, require_accepted


def rename(store: Store, old_names: Sequence[str], new_name: str) -> int:
    """Gives the number of articles concerned."""
    new_name = checked_category(new_name)
    registry, metadata = ModelRegistry(store), store.metadata
    store.require_writable()
    store.make_searchable()
    holders = [metadata.fields.added(name) for name in ("topic", "predicted_category")]
    # An adopted index's own field belongs to the program that writes it.
    holders += [] if metadata.adopted else [metadata.fields.category]
    topics = names_in(store, holders)
    rules = _rules(store, registry.state().spellings, topics, old_names, new_name)

    def ruled(spellings: Spellings) -> Spellings:
        for old, new in rules.items():
            spellings = spellings.with_rename([old], new)
        return spellings

    # The rules are stored first: from then on every write follows them, and a rerun does the rest.
    state = registry.change(lambda latest: replace(latest, spellings=ruled(latest.spellings)))
    spellings = state.spellings
    lines = (f"{spellings.of(n)}: {' '.join(h)}" for n, h in metadata.closed_list.hints.items())
    store = Policy(renamed if (renamed := CategoryList(lines).lines)[1:] else ()).stored(store)
    model = registry.model(state.live) if state.live else None
    install_labelling(store, model)
    moved = {name: now for name in topics if (now := spellings.of(name)) != name}
    outdated = [name for name, now in moved.items() if new_name in (now, *parents_of(now))]
    query = any_of([{"terms": {field: outdated}} for field in holders])
    labeller, concerned, result = Labeller.of(store.metadata, state, model), 0, BulkResult()
    with store.progress.task("Renaming", store.count(query)) as advance:
        for page in store.read(query=query, _source=False):
            addresses = list(map(address_of, page))
            result.add(
                repair(store, labeller, addresses, advance, rename_labels=not metadata.adopted)
            )
            concerned += len(page)
    store.make_searchable()
    require_accepted(result)
    if model and _changes_answers(model.categories, spellings):
        relabel(store)
    return concerned


def _rules(
    store: Store, spellings: Spellings, topics: set[str], old_names: Sequence[str], new_name: str
) -> dict[str, str]:
    listed = store.metadata.closed_list
    names = {*spellings.topics(topics), *spellings.table().values(), *listed.names}
    names |= {parent for name in names for parent in parents_of(name)}
    known = spellings.widened([sorted(names)])
    for name in old_names:
        if not known.knows(name):
            offer = f"Did you mean {near!r}? " if (near := nearest(name, names)) else ""
            raise BadEdit(f"There is no category {name!r}. {offer}`rootdex categories` lists them.")
    if len(old_names) > 1 or not listed.spelled(
        known.of(old_names[0])
    ):  # else its entry is renamed
        listed.require([new_name])
    old = CategoryKeys(map(category_key, old_names))
    # Sub-sections follow, unless the new name is itself one of them, as in `spor` to `spor/genel`.
    children = {
        name: checked_category(new_name + name[len(parent) :])
        for name in sorted(names)
        for parent in parents_of(name)
        if old.meeting(category_key(parent))
        if category_key(parent) not in map(category_key, parents_of(new_name))
    }
    return dict.fromkeys(old_names, new_name) | children


def _changes_answers(categories: Sequence[str], spellings: Spellings) -> bool:
    """Categories that are added together may outscore one that was not touched."""
    names = spellings.topics(categories)
    return len(names) < len(categories) or any(map(parents_of, [*categories, *names]))
