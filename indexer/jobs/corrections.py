"""Editors' corrections. Each is entered in the archive's history before it is written."""

from collections.abc import Callable, Sequence
from typing import cast

import orjson
from xxhash import xxh3_64_hexdigest

from rootdex.analysis.errors import RootdexError
from rootdex.classifier.categories import nearest, parents_of
from rootdex.indexer.cluster import Action, BulkResult
from rootdex.indexer.jobs.edit import BadEdit, checked_category, names_in, read_article
from rootdex.indexer.jobs.versions import is_later
from rootdex.indexer.schema.answers import answer_in, label_fields
from rootdex.indexer.schema.bookkeeping import bookkeeping_in
from rootdex.indexer.schema.documents import StoredArticle, article_of, shown
from rootdex.indexer.schema.fields import BOOKKEEPING, change_at, one_or_many, values_at
from rootdex.indexer.schema.spellings import Spellings
from rootdex.indexer.storage.conflicts import retry_conflicts
from rootdex.indexer.storage.history import History, Label
from rootdex.indexer.storage.model_registry import ModelRegistry
from rootdex.indexer.storage.model_store import now
from rootdex.indexer.storage.store import Hit, Store, require_accepted, unless_changed
from rootdex.indexer.threads import chunks


class StaleEdit(RootdexError):  # noqa: N818
    """Someone changed the label after the editor saw it. `article` is as it stands now."""

    def __init__(self, article: StoredArticle) -> None:
        super().__init__(
            f"Someone has changed the label of {article['id']!r} meanwhile. Look at it again."
        )
        self.article = article


def label_state(article: StoredArticle) -> str:
    """Differs once anyone has changed the article's label. A write can be made to depend on it."""
    return xxh3_64_hexdigest(orjson.dumps([article["category"], article["corrected_at"]]))


def described(store: Store, hit: Hit) -> StoredArticle:
    return shown(store.metadata, hit, _can_undo=bool(_label_in(store, hit)["undo"]))


def correct(
    store: Store, article_id: str, categories: Sequence[str], seen: str | None
) -> StoredArticle:
    names = [checked_category(name) for name in categories]
    hit = read_article(store, article_id)  # a mistyped id must not leave a new category behind
    registry, listed = ModelRegistry(store), store.metadata.closed_list
    listed.require(registry.state().spellings.topics(names))
    new = new_categories(store, names)
    # The name is noted before the write, which may yet be refused.
    if seen not in (None, label_state(article := described(store, hit))):
        raise StaleEdit(article)
    state = registry.learn_spellings([[listed.spelled(name) or name for name in names]])
    label = {"category": list(state.spellings.topics(names)), "corrected_at": now()}

    def edit(earlier: Label) -> Label:
        # A double click or a retry must not overwrite the label that undoing brings back.
        if earlier["corrected_at"] and earlier["category"] == label["category"]:
            return earlier
        return label | {"undo": {name: earlier[name] for name in label}}

    return cast(StoredArticle, {**_relabel(store, article_id, edit, seen), "_new_categories": new})


def new_categories(store: Store, names: Sequence[str]) -> dict[str, str | None]:
    """Those that no article has and no list names, each with the nearest that is in use."""
    spellings, listed = ModelRegistry(store).state().spellings, store.metadata.closed_list
    if listed:
        return listed.refusals(spellings.topics(names))
    known = set(spellings.topics(names_in(store, [store.metadata.fields.added("topic")])))
    known |= {parent for name in known for parent in parents_of(name)}
    in_use = Spellings().widened([sorted(known)])
    return {name: nearest(name, known) for name in names if not in_use.knows(spellings.of(name))}


def undo_correction(store: Store, article_id: str, seen: str | None) -> StoredArticle:
    hit = read_article(store, article_id)
    earlier = _standing(store, hit, History(store).corrections([article_id]))["undo"]
    if not earlier:
        raise BadEdit(f"The article {article_id!r} has no correction to undo.")
    return _relabel(store, article_id, lambda _: earlier | {"undo": None}, seen)


def corrections_of(store: Store, article_id: str) -> list[Label]:
    """The oldest first. An undoing is the label that it brought back."""
    read_article(store, article_id)
    labels = History(store).corrections([article_id]).get(article_id, [])
    return [{name: label[name] for name in ("category", "corrected_at")} for label in labels]


def reconcile_corrections(store: Store) -> int:
    """Put back the corrections that other clients have overwritten, and give their number. Those
    that only the articles have, from a file or another client, are entered in the history."""
    history, spellings = History(store), ModelRegistry(store).state().spellings
    store.make_searchable()
    corrected = {"exists": {"field": store.metadata.fields.added("corrected_at")}}
    ids = {hit["_id"] for page in store.read(query=corrected, _source=False) for hit in page}
    ids.update(each for page in history.corrected_ids() for each in page)

    def attempt(some: list[str]) -> BulkResult:
        hits = store.find(some)
        # After the articles, or an undoing made between the two reads would be taken for a loss.
        entered = history.corrections(some)
        changes, newer = [], {}
        for hit in hits:
            own, standing = _label_in(store, hit), _standing(store, hit, entered)
            if standing != own:
                if _topics(spellings, standing) != _topics(spellings, own):
                    changes.append(_change(store, spellings, hit, standing))
            elif own["corrected_at"] and own["corrected_at"] != entered.get(hit["_id"], [{}])[
                -1
            ].get("corrected_at"):
                newer[hit["_id"]] = own
        history.add_corrections(newer)
        return store.write(changes) if changes else BulkResult()

    results = (retry_conflicts(some, attempt) for some in chunks(sorted(ids), 500))
    return sum(require_accepted(result).written for result in results)


def _topics(spellings: Spellings, label: Label) -> tuple[object, ...]:
    return label["corrected_at"], *spellings.topics(map(str, label["category"]))


def _label_in(store: Store, hit: Hit) -> Label:
    fields, source = store.metadata.fields, hit["_source"]
    return {
        "category": values_at(source, fields.category),
        "corrected_at": source.get(fields.added("corrected_at")),
        "undo": bookkeeping_in(source).get("undo"),
    }


def _standing(store: Store, hit: Hit, entered: dict[str, list[Label]]) -> Label:
    """The last correction, unless it was undone or the article has a later one."""
    own, last = _label_in(store, hit), entered.get(hit["_id"], [{"corrected_at": None}])[-1]
    is_void = not last["corrected_at"] or is_later(str(own["corrected_at"]), last["corrected_at"])
    return own if is_void else last


def _relabel(
    store: Store, article_id: str, edit: Callable[[Label], Label], seen: str | None
) -> StoredArticle:
    history, spellings = History(store), ModelRegistry(store).state().spellings
    store.require_writable()  # or a correction that failed would be made by the next refresh

    entered: list[Label] = []

    def attempt(ids: list[str]) -> BulkResult:
        hit = read_article(store, article_id)
        if seen not in (None, label_state(shown(store.metadata, hit))):
            own = _label_in(store, hit)
            if entered and _topics(spellings, own) == _topics(spellings, entered[-1]):
                return BulkResult()  # it is this very write, whose reply was lost
            if entered:  # or the next refresh would put back what lost the race
                history.add_corrections({article_id: own})
            raise StaleEdit(described(store, hit))
        label = edit(_standing(store, hit, history.corrections(ids)))
        change = _change(store, spellings, hit, label)
        history.add_corrections({article_id: label})
        entered.append(label)
        return store.write([change], refresh=True)

    require_accepted(retry_conflicts([article_id], attempt))
    return described(store, read_article(store, article_id))


def _change(store: Store, spellings: Spellings, hit: Hit, label: Label) -> Action:
    metadata, source = store.metadata, hit["_source"]
    names = (
        label["category"] if metadata.adopted else spellings.renamed(map(str, label["category"]))
    )
    change = change_at(source, metadata.fields.category, one_or_many(names))
    categories = article_of(metadata, hit | {"_source": change}).categories
    change |= label_fields(metadata, spellings, categories, answer_in(metadata, source))
    change[metadata.fields.added("corrected_at")] = label["corrected_at"]
    change[BOOKKEEPING] = {"undo": label["undo"], "labelled": bool(categories)}
    return Action("update", hit["_id"], {"doc": change}, unless_changed(hit))
