"""An archive as its readers see it. `Archive` adds all that changes it."""

import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from rootdex.analysis.word_lists import WordLists
from rootdex.indexer.cluster import Cluster, connect
from rootdex.indexer.progress import Progress
from rootdex.indexer.schema.documents import StoredArticle, shown
from rootdex.indexer.schema.metadata import check_name, read_metadata
from rootdex.indexer.schema.spellings import Spellings
from rootdex.indexer.search import searching
from rootdex.indexer.search.column_list import summaries
from rootdex.indexer.search.completion import completions
from rootdex.indexer.search.marks import Marker, Span
from rootdex.indexer.search.matching import Matcher
from rootdex.indexer.search.query import Query
from rootdex.indexer.search.related import related
from rootdex.indexer.search.results import ColumnSummary, SearchResult
from rootdex.indexer.search.searchable import Memory, Searchable
from rootdex.indexer.storage.model_registry import ModelRegistry, State
from rootdex.indexer.storage.store import Store

if TYPE_CHECKING:
    from opensearchpy import OpenSearch


# Searches trust what they last saw of the index and its model for this long.
_RECHECK_SECONDS = 2.0


class ArchiveView:
    """Safe to share by threads."""

    def __init__(
        self,
        name: str,
        cluster: "Cluster | OpenSearch | str | None" = None,
        progress: Progress | None = None,
    ) -> None:
        """`cluster` may be a URL or a client. With none, it is ROOTDEX_URL or the embedded node."""
        self.name = check_name(name)
        self.progress = progress or Progress()
        self.cluster = cluster if isinstance(cluster, Cluster) else connect(cluster, self.progress)
        self._seen: tuple[float, Store, State] | None = None
        self._for_search: Searchable | None = None
        self._memory = Memory()

    @property
    def language(self) -> str:
        return self._recent()[0].metadata.language

    @property
    def strategy(self) -> str | None:
        """How the index analyses text. None for an adopted index that has not been rebuilt."""
        return self._recent()[0].metadata.strategy

    @property
    def word_lists(self) -> WordLists:
        return self._recent()[0].metadata.word_lists

    def search(self, query: Query | str = "", **options: Any) -> SearchResult:
        """`total`, `hits` and `facets`. `options` are fields of `Query`."""
        return searching.search(*self.search_state(), Query.of(query, **options))

    def columns(self) -> list[ColumnSummary]:
        """The articles' other columns, the likely facets first."""
        return summaries([self._searchable()])

    def complete(self, text: str, size: int = 8) -> list[str]:
        """Queries that finish the last word of `text`, the commonest first."""
        return completions([self._searchable()], text, size)

    def related(self, article_id: str, size: int = 5) -> list[StoredArticle]:
        """Articles on the same subject, the closest first, without copies."""
        from rootdex.indexer.jobs.edit import read_article

        store = self._recent()[0]
        return related(store, read_article(store, article_id), size)

    def search_state(self) -> tuple[Searchable, Spellings]:
        """What a search needs of this archive, for `Archives`."""
        return self._searchable(), self._recent()[1].spellings

    def engine_query(self, query: Query | str = "", **options: Any) -> dict[str, Any]:
        """The body that `search` sends, for a client that sends it itself."""
        return searching.engine_query(*self.search_state(), Query.of(query, **options))

    def matches(self, query: str, title: str, text: str) -> tuple[list[Span], list[Span]]:
        """Where a query matches in a title and in a text that have no markup."""
        searchable = self._searchable()
        meaning = Matcher(searchable, Query(query), searchable.recent_writes).meaning
        meaning.learn([title, text])
        marker = Marker(meaning)
        return marker.spans(title, is_title=True), marker.spans(text)

    def export(self, query: Query | str | None = None, **options: Any) -> Iterator[StoredArticle]:
        """Every article that the search finds, as records that `index` reads back."""
        store = self._open()
        store.make_searchable()
        clause = searching.matching(
            Searchable.of(store),
            ModelRegistry(store).state().spellings,
            Query.of(query, **options),
        )
        with self.progress.task("Exporting", store.count(clause)) as advance:
            for page in store.read(query=clause):
                yield from (shown(store.metadata, hit) for hit in page)
                advance(len(page))

    def _open(self) -> Store:
        self._seen = None
        return Store(self.cluster, read_metadata(self.cluster, self.name), self.progress)

    def _searchable(self) -> Searchable:
        store, kept = self._recent()[0], self._for_search
        if kept is None or kept.store is not store:
            kept = self._for_search = Searchable.of(store, self._memory)
        return kept

    def _recent(self) -> tuple[Store, State]:
        seen = self._seen
        if seen is None or time.monotonic() - seen[0] > _RECHECK_SECONDS:
            store = self._open()
            seen = self._seen = time.monotonic(), store, ModelRegistry(store).state()
        return seen[1:]
