"""An archive in a cluster. The command line and the search page call only this."""

import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from rootdex.analysis.word_lists import WordLists
from rootdex.indexer import searching
from rootdex.indexer.article import Article
from rootdex.indexer.cluster import Cluster, connect
from rootdex.indexer.documents import shown
from rootdex.indexer.fields import Source
from rootdex.indexer.layout import check_name, read_layout
from rootdex.indexer.mappings import Sizing
from rootdex.indexer.progress import Progress
from rootdex.indexer.query import Query
from rootdex.indexer.registry import Registry, State
from rootdex.indexer.store import Store

if TYPE_CHECKING:
    from rootdex.analysis.counts import WordCounts
    from rootdex.classifier import Model
    from rootdex.indexer.indexing import IndexReport
    from rootdex.indexer.rebuilding import RebuildReport
    from rootdex.indexer.refreshing import RefreshReport, WriteBack
    from rootdex.indexer.review import Doubt

# Searches trust what they last saw of the index and its model for this long.
_RECHECK_SECONDS = 2.0


class Archive:
    """Safe to share by threads. Jobs are imported when called, so that a search starts quickly."""

    def __init__(
        self, name: str, cluster: Cluster | str | None = None, progress: Progress | None = None
    ) -> None:
        """`cluster` may be a URL. With none, it is ROOTDEX_URL or else the embedded node."""
        self.name = check_name(name)
        self.progress = progress or Progress()
        self.cluster = cluster if isinstance(cluster, Cluster) else connect(cluster, self.progress)
        self._seen: tuple[float, Store, State] | None = None
        self._model: Model | None = None
        self._doubts: tuple[str | None, list[Doubt]] | None = None
        self._loading, self._reviewing = threading.Lock(), threading.Lock()

    @property
    def language(self) -> str:
        return self._recent()[0].layout.language

    @property
    def strategy(self) -> str | None:
        """How the index analyses text. None for an adopted index that has not been rebuilt."""
        return self._recent()[0].layout.strategy

    @property
    def word_lists(self) -> WordLists:
        return self._recent()[0].layout.word_lists

    def index(
        self,
        articles: Iterable[Article],
        language: str | None = None,
        *,
        word_lists: WordLists | None = None,
        sizing: Sizing | None = None,
        **settings: Any,
    ) -> "IndexReport":
        """Write each article once. `settings` are those of `Settings`, for the first model."""
        from rootdex.indexer.indexing import index_articles
        from rootdex.indexer.opening import open_for_indexing

        store, training, create = open_for_indexing(
            self.cluster, self.name, self.progress, language, word_lists, sizing, settings
        )
        try:
            return index_articles(store, articles, training, create)
        finally:
            self._seen = None

    def refresh(
        self, *, force: bool = False, dry_run: bool = False, **settings: Any
    ) -> "RefreshReport":
        """Train on the editors' categories. `settings` change the live model's, and then last."""
        from rootdex.indexer.refreshing import refresh

        return refresh(self._open(), settings, force, dry_run)

    def search(self, query: Query | str = "", **options: Any) -> dict[str, Any]:
        """`total`, `hits` and `facets`. With a string, `options` are the rest of its `Query`."""
        store, state = self._recent()
        asked = query if isinstance(query, Query) else Query(query, **options)
        return searching.search(store, state.spellings, asked)

    def export(self, query: Query | None = None) -> Iterator[Source]:
        """Every article that the search finds, as records that `index` reads back."""
        store = self._open()
        store.make_searchable()
        clause = searching.matching(
            store.layout, Registry(store).state().spellings, query or Query()
        )
        with self.progress.task("Exporting", store.count(clause)) as advance:
            for page in store.read(query=clause):
                yield from (shown(store.layout, hit) for hit in page)
                advance(len(page))

    def article(self, article_id: str) -> Source:
        from rootdex.indexer.editing import described, read_article

        store = self._recent()[0]
        return described(store, read_article(store, article_id))

    def correct(self, article_id: str, *categories: str) -> Source:
        """Set an editor's label, or with none remove it. It wins over any later file's."""
        from rootdex.indexer.editing import correct

        return correct(self._open(), article_id, categories)

    def undo_correction(self, article_id: str) -> Source:
        from rootdex.indexer.editing import undo_correction

        return undo_correction(self._open(), article_id)

    def delete(self, ids: Sequence[str]) -> list[str]:
        """Gives the ids that were not in the archive."""
        from rootdex.indexer.editing import delete

        return delete(self._open(), ids)

    def categories(self) -> dict[str, dict[str, int]]:
        """Each category's number of articles, by `editor` and by `model`."""
        counts = {
            source: self.search(size=0, labelled_by=source)["facets"]["topic"]
            for source in ("editor", "model")
        }
        names = self.search(size=0)["facets"]["topic"]
        return {name: {by: found.get(name, 0) for by, found in counts.items()} for name in names}

    def category_name(self, label: str) -> str:
        """The name under which a label, or a model's category, appears in facets."""
        return self._recent()[1].spellings.of(label)

    def rename_categories(self, old_names: Sequence[str], new_name: str) -> int:
        """Rename one category or merge several. Gives the number of articles concerned."""
        from rootdex.indexer.editing import rename

        return rename(self._open(), old_names, new_name)

    def model(self) -> "Model | None":
        """The live model, fetched again only when another is published."""
        store, state = self._recent()
        with self._loading:
            if state.live != (self._model and self._model.version):
                self._model = Registry(store).model(state.live) if state.live else None
            return self._model

    def models(self) -> list[dict[str, Any]]:
        """The kept versions with their scores, the newest first."""
        state = Registry(self._open()).state()
        return [asdict(each) | {"live": each.version == state.live} for each in state.versions]

    def roll_back(self, version: str | None = None) -> "WriteBack":
        """Make an earlier model live, by default the one before, and relabel by it."""
        from rootdex.indexer.refreshing import roll_back

        return roll_back(self._open(), version)

    def doubted_labels(self, size: int = 20) -> list[Source]:
        """Articles whose label a model that never saw them doubts most, each with `_doubt`.

        The first call after a new model cross-validates the archive, which takes seconds.
        """
        from rootdex.indexer.review import find_doubts, still_doubted

        store, state = self._recent()
        with self._reviewing:
            if self._doubts is None or self._doubts[0] != state.live:
                self._doubts = state.live, find_doubts(store)
            doubts = self._doubts[1]
        return still_doubted(store, doubts, size)

    def labelled_counts(self) -> "tuple[WordCounts, list[tuple[str, ...]]]":
        """What training takes: word counts from term vectors, and each row's categories."""
        from rootdex.indexer.survey import survey

        store = self._open()
        found, spellings = survey(store), Registry(store).state().spellings
        rows = [row for row, entry in enumerate(found.entries) if entry.categories]
        return found.counts.take(rows), [
            spellings.topics(found.entries[r].categories) for r in rows
        ]

    def adopt(
        self,
        language: str,
        *,
        text: str | None = None,
        title: str | None = None,
        category: str | None = None,
        date: str | None = None,
        url: str | None = None,
        word_lists: WordLists | None = None,
        **settings: Any,
    ) -> "RefreshReport":
        """Take on an existing index whose fields have these paths, and refresh it."""
        from rootdex.classifier import Settings
        from rootdex.indexer.adoption import adopt

        Settings.from_dict({"language": language} | settings)  # refuse bad ones before any change
        paths = {"text": text, "title": title, "category": category, "date": date, "url": url}
        adopt(self.cluster, self.name, language, paths, word_lists or WordLists(), self.progress)
        return self.refresh(**settings)

    def rebuild(
        self,
        strategy: str | None = None,
        *,
        word_lists: WordLists | None = None,
        sizing: Sizing | None = None,
        replace_index: bool = False,
    ) -> "RebuildReport":
        """Analyse every article anew into another index, and swap it in."""
        from rootdex.indexer.rebuilding import rebuild

        try:
            return rebuild(self._open(), strategy, word_lists, sizing or Sizing(), replace_index)
        finally:
            self._seen = None

    def _open(self) -> Store:
        self._seen = None
        return Store(self.cluster, read_layout(self.cluster, self.name), self.progress)

    def _recent(self) -> tuple[Store, State]:
        seen = self._seen
        if seen is None or time.monotonic() - seen[0] > _RECHECK_SECONDS:
            store = self._open()
            seen = self._seen = time.monotonic(), store, Registry(store).state()
        return seen[1:]
