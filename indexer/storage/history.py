"""What an archive remembers apart from its articles, where no other client can overwrite it:
the versions that it has held, the articles that were withdrawn, and editors' corrections."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any
from uuid import uuid4

from xxhash import xxh3_64_hexdigest, xxh3_128_hexdigest

from rootdex.indexer import exact_json
from rootdex.indexer.article import Article, Withdrawal
from rootdex.indexer.cluster import Action, BulkResult, NotFound, scroll
from rootdex.indexer.storage.conflicts import retry_conflicts
from rootdex.indexer.storage.model_store import now
from rootdex.indexer.storage.side_index import SideIndex, replacing_action
from rootdex.indexer.storage.store import Store, require_accepted
from rootdex.indexer.threads import chunks

Label = dict[str, Any]
"""`category` as a list, `corrected_at`, and `undo`: the label that undoing it brings back."""

_VERSIONS = "article_versions"
_MAPPING = {"properties": {"corrections_of": {"type": "keyword"}, _VERSIONS: {"type": "keyword"}}}
_AT_ONCE = 1000


def version_of(article: Article) -> str:
    """Labels and other columns are no part of it, so a file can always set them back."""
    parts = "\0".join((article.id, article.title, article.text))
    return xxh3_64_hexdigest(parts.encode(errors="surrogatepass"))


class History:
    def __init__(self, store: Store) -> None:
        self._side, self._cluster = SideIndex(store), store.cluster

    def add_versions(self, versions: Sequence[str]) -> None:
        """Only once they are stored or beaten, or a killed run's would pass for replaced."""
        for some in chunks(versions, _AT_ONCE):
            self.write(
                [Action("index", f"{self._side.uid}-versions-{uuid4().hex}", {_VERSIONS: some})]
            )

    def known_versions(self, versions: Sequence[str]) -> set[str]:
        known: set[str] = set()
        if versions and self._is_searchable:
            for some in chunks(versions, _AT_ONCE):
                listed = {"field": _VERSIONS, "include": some, "size": len(some)}
                body = {
                    "size": 0,
                    "query": {"terms": {_VERSIONS: some}},
                    "aggs": {"found": {"terms": listed}},
                }
                reply = self._cluster.request("POST", self._side.name, "_search", body=body)
                known.update(each["key"] for each in reply["aggregations"]["found"]["buckets"])
        return known

    def withdraw(self, notices: Iterable[Withdrawal]) -> None:
        def action(notice: Withdrawal) -> Action:
            until = (
                None if notice.is_final else exact_json.dumps([notice.date, notice.extra]).decode()
            )
            return Action("index", self._key("withdrawn", notice.id), {"at": now(), "until": until})

        self.write(map(action, notices))

    def withdrawn(self, ids: Collection[str]) -> dict[str, Withdrawal]:
        keys, notices = {self._key("withdrawn", each): each for each in ids}, {}
        for key, hit in self._side.get(list(keys)).items():
            until = hit["_source"].get("until")
            date, extra = exact_json.loads(until) if until else (None, {})
            notices[keys[key]] = Withdrawal(
                keys[key], "", date=date, extra=extra, is_final=not until
            )
        return notices

    def forget(self, kind: str, ids: Collection[str]) -> None:
        """`kind` is `withdrawn` or `corrections`."""
        if ids:
            self.write(Action("delete", self._key(kind, each)) for each in ids)

    def corrections(self, ids: Collection[str]) -> dict[str, list[Label]]:
        """Each article's labels in the order that editors set them, with undoings."""
        found = self._side.get([self._key("corrections", each) for each in ids]).values()
        return {hit["_source"]["id"]: hit["_source"]["labels"] for hit in found}

    def corrected_ids(self) -> Iterator[list[str]]:
        if self._is_searchable:
            body = {"query": {"term": {"corrections_of": self._side.uid}}, "_source": ["id"]}
            for page in scroll(self._cluster, self._side.name, body):
                yield [hit["_source"]["id"] for hit in page]

    def add_corrections(self, labels: dict[str, Label]) -> None:
        ids = {self._key("corrections", each): each for each in labels}

        def attempt(keys: list[str]) -> BulkResult:
            found, actions = self._side.get(keys), []
            for key in keys:
                earlier = found[key]["_source"]["labels"] if key in found else []
                if earlier[-1:] != [labels[ids[key]]]:
                    source = {
                        "corrections_of": self._side.uid,
                        "id": ids[key],
                        "labels": [*earlier, labels[ids[key]]],
                    }
                    actions.append(replacing_action(key, source, found.get(key)))
            return self._mapped_side.write(actions)

        require_accepted(retry_conflicts(ids, attempt))

    def write(self, actions: Iterable[Action]) -> None:
        require_accepted(self._mapped_side.write(actions))

    @cached_property
    def _mapped_side(self) -> SideIndex:
        """One that an earlier release made lacks these fields."""
        self._side.create()
        self._cluster.request("PUT", self._side.name, "_mapping", body=_MAPPING)
        return self._side

    @cached_property
    def _is_searchable(self) -> bool:
        try:
            self._cluster.request("POST", self._side.name, "_refresh")
        except NotFound:
            return False
        return True

    def _key(self, kind: str, article_id: str) -> str:
        """An id may already be as long as the engine allows."""
        return f"{self._side.uid}-{kind}-{xxh3_128_hexdigest(article_id.encode(errors='replace'))}"
