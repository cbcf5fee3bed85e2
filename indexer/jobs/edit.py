"""Single articles: reading one, deleting some, and checking what an editor typed."""

from collections.abc import Sequence

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.article import Withdrawal
from rootdex.indexer.cluster import Action
from rootdex.indexer.jobs.versions import content_id
from rootdex.indexer.readers.limits import CATEGORY_CHARACTERS
from rootdex.indexer.schema.documents import article_of
from rootdex.indexer.search.topics import MAX_CATEGORIES
from rootdex.indexer.storage.history import History, version_of
from rootdex.indexer.storage.store import (
    Hit,
    Store,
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
    missing, history = [], History(store)
    for chunk in chunks(list(dict.fromkeys(ids)), 1000):
        hits = store.find(chunk)
        articles = [article_of(store.metadata, hit) for hit in hits]
        # First, so that no kill leaves an article deleted but free to return. An edited text file
        # would come back under the id of its new text.
        files = (content_id(each) for each in articles if "file" in each.extra)
        history.withdraw(Withdrawal(i, "") for i in {*(a.id for a in articles), *files})
        history.add_versions(list(map(version_of, articles)))
        require_accepted(store.write(Action("delete", h["_id"], None, routing_of(h)) for h in hits))
        found = {hit["_id"] for hit in hits}
        missing += [each for each in chunk if each not in found]
    store.make_searchable()
    return missing


def names_in(store: Store, fields: Sequence[str]) -> set[str]:
    """The categories that these fields hold now, whoever wrote them."""
    counted = {field: {"terms": {"field": field, "size": MAX_CATEGORIES}} for field in fields}
    listed = store.ask("_search", {"size": 0, "aggs": counted})["aggregations"]
    return {bucket["key"] for found in listed.values() for bucket in found["buckets"]}


def checked_category(name: str) -> str:
    name = name.strip()
    if not (0 < len(name) <= CATEGORY_CHARACTERS and name.isprintable()):
        raise BadEdit(
            f"A category needs a name of 1 to {CATEGORY_CHARACTERS} printable characters."
        )
    return name
