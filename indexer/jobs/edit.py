"""Changes that editors make: corrections, renames and deletions."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.cluster import Action, BulkResult
from rootdex.indexer.ingest.pipelines import install_labelling
from rootdex.indexer.jobs.write_back import repair
from rootdex.indexer.readers.limits import CATEGORY_CHARACTERS
from rootdex.indexer.schema.documents import (
    StoredArticle,
    answer_in,
    article_of,
    bookkeeping_in,
    label_fields,
    one_or_many,
    shown,
)
from rootdex.indexer.schema.fields import BOOKKEEPING, Source, change_at, values_at
from rootdex.indexer.schema.labelling import Labeller
from rootdex.indexer.search.facets import MAX_CATEGORIES
from rootdex.indexer.search.query import any_of
from rootdex.indexer.storage.conflicts import retry_conflicts
from rootdex.indexer.storage.model_registry import ModelRegistry
from rootdex.indexer.storage.model_store import now
from rootdex.indexer.storage.store import (
    Hit,
    Store,
    address_of,
    require_accepted,
    routing_of,
    unless_changed,
)
from rootdex.indexer.threads import chunks


class NoSuchArticle(RootdexError):  # noqa: N818
    """The archive has no article with that id."""


class BadEdit(RootdexError):  # noqa: N818
    """The change that was asked for makes no sense."""


def read_article(store: Store, article_id: str) -> Hit:
    for hit in store.find([article_id]):
        return hit
    raise NoSuchArticle(f"{store.metadata.name} has no article {article_id!r}. Check the id.")


def described(store: Store, hit: Hit) -> StoredArticle:
    return shown(store.metadata, hit, _can_undo=bool(bookkeeping_in(hit["_source"]).get("undo")))


def correct(store: Store, article_id: str, categories: Sequence[str]) -> StoredArticle:
    names = [_checked(name) for name in categories]
    fields = store.metadata.fields
    read_article(store, article_id)  # a mistyped id must not leave a new category behind
    spellings = (
        ModelRegistry(store)
        .change(lambda state: replace(state, spellings=state.spellings.widened([names])))
        .spellings
    )
    label = {"category": list(spellings.topics(names)), "corrected_at": now()}

    def edit(source: Source) -> tuple[Source, Source | None]:
        earlier = {
            "category": values_at(source, fields.category),
            "corrected_at": source.get(fields.added("corrected_at")),
        }
        # A double click or a retry must not overwrite the label that undoing brings back.
        if earlier["corrected_at"] and earlier["category"] == label["category"]:
            return earlier, bookkeeping_in(source).get("undo")
        return label, earlier

    return _relabel(store, article_id, edit)


def undo_correction(store: Store, article_id: str) -> StoredArticle:
    earlier = bookkeeping_in(read_article(store, article_id)["_source"]).get("undo")
    if not earlier:
        raise BadEdit(f"The article {article_id!r} has no correction to undo.")
    return _relabel(store, article_id, lambda source: (earlier, None))


def delete(store: Store, ids: Sequence[str]) -> list[str]:
    """Gives the ids that were not there."""
    store.require_writable()
    store.make_searchable()  # a routed document is found only by a search
    missing = []
    for chunk in chunks(list(dict.fromkeys(ids)), 1000):
        hits = store.find(chunk)
        require_accepted(store.write(Action("delete", h["_id"], None, routing_of(h)) for h in hits))
        found = {hit["_id"] for hit in hits}
        missing += [each for each in chunk if each not in found]
    store.make_searchable()
    return missing


def rename(store: Store, old_names: Sequence[str], new_name: str) -> int:
    """Gives the number of articles concerned."""
    new_name = _checked(new_name)
    registry, metadata = ModelRegistry(store), store.metadata
    store.require_writable()
    store.make_searchable()
    holders = [metadata.fields.added(name) for name in ("topic", "predicted_category")]
    # An adopted index's own field belongs to the program that writes it.
    holders += [] if metadata.adopted else [metadata.fields.category]
    listing = {
        "size": 0,
        "aggs": {f: {"terms": {"field": f, "size": MAX_CATEGORIES}} for f in holders},
    }
    listed = store.ask("_search", listing)["aggregations"]
    topics = {bucket["key"] for found in listed.values() for bucket in found["buckets"]}
    known = registry.state().spellings.widened([list(topics)])
    for name in old_names:
        if not known.knows(name):
            raise BadEdit(f"There is no category {name!r}. `rootdex categories` lists them.")
    # The rule is stored first: from then on every write follows it, and a rerun finishes the rest.
    state = registry.change(
        lambda latest: replace(latest, spellings=latest.spellings.with_rename(old_names, new_name))
    )
    model = registry.model(state.live) if state.live else None
    install_labelling(store, model)
    spellings = state.spellings
    outdated = [name for name in topics if spellings.of(name) == new_name and name != new_name]
    query = any_of([{"terms": {field: outdated}} for field in holders])
    labeller, concerned, result = Labeller(metadata, spellings, model), 0, BulkResult()
    with store.progress.task("Renaming", store.count(query)) as advance:
        for page in store.read(query=query, _source=False):
            addresses = list(map(address_of, page))
            result.add(
                repair(store, labeller, addresses, advance, rename_labels=not metadata.adopted)
            )
            concerned += len(page)
    store.make_searchable()
    require_accepted(result)
    return concerned


def _checked(name: str) -> str:
    name = name.strip()
    if not (0 < len(name) <= CATEGORY_CHARACTERS and name.isprintable()):
        raise BadEdit(
            f"A category needs a name of 1 to {CATEGORY_CHARACTERS} printable characters."
        )
    return name


def _relabel(
    store: Store, article_id: str, edit: Callable[[Source], tuple[Source, Source | None]]
) -> StoredArticle:
    """`edit` gives the new label, and what undoing it should restore."""
    metadata = store.metadata
    spellings = ModelRegistry(store).state().spellings

    def attempt(ids: list[str]) -> BulkResult:
        hit = read_article(store, article_id)
        source = hit["_source"]
        label, undo = edit(source)
        change = change_at(source, metadata.fields.category, one_or_many(label["category"]))
        categories = article_of(metadata, hit | {"_source": change}).categories
        change |= label_fields(metadata, spellings, categories, answer_in(metadata, source))
        change[metadata.fields.added("corrected_at")] = label["corrected_at"]
        change[BOOKKEEPING] = {"undo": undo, "labelled": bool(categories)}
        action = Action("update", article_id, {"doc": change}, unless_changed(hit))
        return store.write([action], refresh=True)

    require_accepted(retry_conflicts([article_id], attempt))
    return described(store, read_article(store, article_id))
