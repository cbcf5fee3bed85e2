"""The hidden index beside an archive, for all that is not an article."""

from collections.abc import Iterable, Sequence
from typing import Any

from rootdex.indexer.cluster import Action, BulkResult, NotFound, bulk
from rootdex.indexer.cluster.errors import error_from
from rootdex.indexer.schema.metadata import create_side_index
from rootdex.indexer.storage.store import IDS_A_REQUEST, Hit, Store, unless_changed
from rootdex.indexer.threads import chunks

_BODY = {
    "settings": {"number_of_shards": 1, "auto_expand_replicas": "0-1", "hidden": True},
    "mappings": {
        "dynamic": False,
        "_routing": {"required": False},
        "properties": {"stored_at": {"type": "date"}},
    },
}


class SideIndex:
    """A write makes it if need be. Ids start with `uid`, since the name may be used again."""

    def __init__(self, store: Store) -> None:
        self.cluster = store.cluster
        self.name, self.uid = store.metadata.models_index, store.metadata.uid

    def get(self, ids: Sequence[str]) -> dict[str, Hit]:
        """The documents that there are, as they are this instant."""
        bodies = ({"ids": chunk} for chunk in chunks(ids, IDS_A_REQUEST))
        replies = (self.cluster.request("POST", self.name, "_mget", body=each) for each in bodies)
        found = {}
        for each in (document for reply in replies for document in reply["docs"]):
            if "error" in each and not isinstance(
                error := error_from(None, each["error"]), NotFound
            ):
                raise error
            if each.get("found"):
                found[each["_id"]] = each
        return found

    def write(self, actions: Iterable[Action], **query: Any) -> BulkResult:
        self.create()
        return bulk(self.cluster, self.name, actions, **query)

    def create(self) -> None:
        if not self.cluster.exists(self.name):
            create_side_index(self.cluster, self.name, _BODY)


def replacing_action(identifier: str, source: dict[str, Any], read: Hit | None) -> Action:
    """Conflicts if anyone has written the document since it was `read`, or found missing."""
    if read is None:
        return Action("create", identifier, source)
    return Action("index", identifier, source, unless_changed(read))
