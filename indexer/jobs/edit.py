"""Renames of categories, and deletions of articles."""

from collections.abc import Sequence
from dataclasses import replace

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.article import Withdrawal
from rootdex.indexer.cluster import Action, BulkResult
from rootdex.indexer.ingest.pipelines import install_labelling
from rootdex.indexer.jobs.versions import content_id
from rootdex.indexer.jobs.write_back import repair
from rootdex.indexer.readers.limits import CATEGORY_CHARACTERS
from rootdex.indexer.schema.documents import article_of
from rootdex.indexer.schema.labelling import Labeller
from rootdex.indexer.search.facets import MAX_CATEGORIES
from rootdex.indexer.search.query import any_of
from rootdex.indexer.storage.history import History
from rootdex.indexer.storage.model_registry import ModelRegistry
from rootdex.indexer.storage.store import (
    Hit,
    Store,
    address_of,
    require_accepted,
    routing_of,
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


def delete(store: Store, ids: Sequence[str]) -> list[str]:
    """Gives the ids that were not there. No file brings the others back unless forced to."""
    store.require_writable()
    store.make_searchable()  # a routed document is found only by a search
    missing = []
    for chunk in chunks(list(dict.fromkeys(ids)), 1000):
        hits = store.find(chunk)
        articles = [article_of(store.metadata, hit) for hit in hits]
        # First, so that no kill leaves an article deleted but free to return. An edited text file
        # would come back under the id of its new text.
        files = (content_id(each) for each in articles if "file" in each.extra)
        History(store).withdraw(Withdrawal(i, "") for i in {*(a.id for a in articles), *files})
        require_accepted(store.write(Action("delete", h["_id"], None, routing_of(h)) for h in hits))
        found = {hit["_id"] for hit in hits}
        missing += [each for each in chunk if each not in found]
    store.make_searchable()
    return missing


def rename(store: Store, old_names: Sequence[str], new_name: str) -> int:
    """Gives the number of articles concerned."""
    new_name = checked_category(new_name)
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


def checked_category(name: str) -> str:
    name = name.strip()
    if not (0 < len(name) <= CATEGORY_CHARACTERS and name.isprintable()):
        raise BadEdit(
            f"A category needs a name of 1 to {CATEGORY_CHARACTERS} printable characters."
        )
    return name
