"""An archive in a cluster. The command line and the search page call only this."""

import os
import threading
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import Future, wait
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rootdex.analysis.analyzer import Analyzer, WordAnalysis
from rootdex.analysis.errors import RootdexError
from rootdex.analysis.strategies.steps import bases_of
from rootdex.analysis.word_lists import WordLists
from rootdex.indexer.archive_view import ArchiveView
from rootdex.indexer.cluster import Cluster
from rootdex.indexer.progress import Progress
from rootdex.indexer.schema.documents import StoredArticle
from rootdex.indexer.schema.mappings import Sizing
from rootdex.indexer.storage.model_registry import ModelRegistry
from rootdex.indexer.storage.store import Store
from rootdex.indexer.threads import in_background

if TYPE_CHECKING:
    from opensearchpy import OpenSearch

    from rootdex.analysis.counts import WordCounts
    from rootdex.classifier import Explanation, Model
    from rootdex.indexer.jobs.catalogue import ArchiveSummary
    from rootdex.indexer.jobs.index import IndexReport
    from rootdex.indexer.jobs.rebuild.rebuild import RebuildReport
    from rootdex.indexer.jobs.refresh import RefreshReport, WriteBack
    from rootdex.indexer.jobs.review import Doubt


class NoModel(RootdexError):  # noqa: N818
    """The archive has not learned its categories yet."""


class Archive(ArchiveView):
    """Safe to share by threads. Jobs are imported when called, so that a search starts quickly."""

    def __init__(
        self,
        name: str,
        cluster: "Cluster | OpenSearch | str | None" = None,
        progress: Progress | None = None,
    ) -> None:
        """`cluster` may be a URL or a client. With none, it is ROOTDEX_URL or the embedded node."""
        super().__init__(name, cluster, progress)
        self._model: Model | None = None
        self._doubts: tuple[str | None, Future[list[Doubt]]] | None = None
        self._loading, self._reviewing = threading.Lock(), threading.Lock()

    def index(
        self,
        articles: object,
        language: str | None = None,
        *,
        strategy: str | None = None,
        word_lists: WordLists | None = None,
        sizing: Sizing | None = None,
        config: Mapping[str, Any] | None = None,
        replace: bool = False,
        **settings: Any,
    ) -> "IndexReport":
        """Write each article once. They may also be dicts, a data frame's rows, or paths to read.

        `strategy` and `word_lists` are a new archive's, for search and for its first model.
        `config`, and `settings` over it, are those of `Settings`, for that model alone.
        `replace` writes what would be held back: older versions, deleted articles, clashing ids.
        """
        from rootdex.indexer.jobs.index import index_articles
        from rootdex.indexer.jobs.index_options import IndexOptions

        training = {**(config or {}), **settings}
        language = language or training.get("language")
        options = IndexOptions(
            language, strategy, word_lists, sizing or Sizing(), training, replace
        )
        try:
            return index_articles(self.cluster, self.name, self.progress, articles, options)
        finally:
            self._seen = None

    def refresh(
        self, *, force: bool = False, dry_run: bool = False, **settings: Any
    ) -> "RefreshReport":
        """Train on the editors' categories. `settings` change the live model's, and then last."""
        from rootdex.indexer.jobs.refresh import refresh

        return refresh(self._open() if dry_run else self._upgraded(), settings, force, dry_run)

    def article(self, article_id: str) -> StoredArticle:
        from rootdex.indexer.jobs.corrections import described
        from rootdex.indexer.jobs.edit import read_article

        store = self._recent()[0]
        return described(store, read_article(store, article_id))

    def correct(self, article_id: str, *categories: str, seen: str | None = None) -> StoredArticle:
        """Set an editor's label, or with none remove it. It wins over any later file's."""
        from rootdex.indexer.jobs.corrections import correct

        return correct(self._open(), article_id, categories, seen)

    def undo_correction(self, article_id: str, seen: str | None = None) -> StoredArticle:
        from rootdex.indexer.jobs.corrections import undo_correction

        return undo_correction(self._open(), article_id, seen)

    def corrections(self, article_id: str) -> list[dict[str, Any]]:
        """Each `category` that editors set, with `corrected_at`, the oldest first."""
        from rootdex.indexer.jobs.corrections import corrections_of

        return corrections_of(self._open(), article_id)

    def delete(self, ids: Sequence[str]) -> list[str]:
        """Gives the ids that were not in the archive. The others stay out until `replace`."""
        from rootdex.indexer.jobs.edit import delete

        return delete(self._open(), [ids] if isinstance(ids, str) else ids)

    def categories(self) -> dict[str, dict[str, int]]:
        """Each category's number of articles, by `editor` and by `model`."""
        counts = {
            source: self.search(size=0, labelled_by=source)["facets"]["topic"]
            for source in ("editor", "model")
        }
        names = self.search(size=0)["facets"]["topic"]
        return {name: {by: found.get(name, 0) for by, found in counts.items()} for name in names}

    def category_names(self) -> list[str]:
        """Those that an editor can choose from, the largest first."""
        model = self.model()
        learned = map(self.category_name, model.categories if model else ())
        return list(dict.fromkeys([*self.search(size=0)["facets"]["topic"], *learned]))

    def category_name(self, label: str) -> str:
        """The name under which a label, or a model's category, appears in facets."""
        return self._recent()[1].spellings.of(label)

    def rename_categories(self, old_names: Sequence[str], new_name: str) -> int:
        """Rename one category or merge several. Gives the number of articles concerned."""
        from rootdex.indexer.jobs.edit import rename

        return rename(self._open(), old_names, new_name)

    def model(self) -> "Model | None":
        """The live model, fetched again only when another is published."""
        store, state = self._recent()
        with self._loading:
            if state.live != (self._model and self._model.version):
                self._model = ModelRegistry(store).model(state.live) if state.live else None
            return self._model

    def require_model(self) -> "Model":
        if model := self.model():
            return model
        raise NoModel(
            f"{self.name} has no model. Give some articles a category, in at least two "
            f"categories, and then run `rootdex refresh --index {self.name}`."
        )

    def explain(self, text: str, title: str = "", terms: int = 10) -> "Explanation":
        """The live model's answer, under the categories' present names."""
        found, name_of = self.require_model().explain(text, title, terms), self.category_name
        runners_up = [(name_of(name), share) for name, share in found.runners_up]
        return replace(
            found, category=found.category and name_of(found.category), runners_up=runners_up
        )

    def analyzer(self, strategy: str | None = None) -> Analyzer:
        """With the archive's word lists, and by default its strategy."""
        return Analyzer(self.language, strategy or self.strategy, self.word_lists)

    def analyze(self, text: str, strategy: str = "") -> list[WordAnalysis]:
        """Under `strategy`, or else under every base and the archive's own."""
        own = self.analyzer()
        every = [*bases_of(own.language), *(each.name for each in own.strategies)]
        return self.analyzer(strategy.strip() or ",".join(every)).explain(text)

    def models(self) -> list[dict[str, Any]]:
        """The kept versions with their scores, the newest first."""
        state = ModelRegistry(self._open()).state()
        return [asdict(each) | {"live": each.version == state.live} for each in state.versions]

    def roll_back(self, version: str | None = None) -> "WriteBack":
        """Make an earlier model live, by default the one before, and relabel by it."""
        from rootdex.indexer.jobs.refresh import roll_back

        return roll_back(self._open(), version)

    def doubted_labels(
        self, size: int = 20, timeout: float | None = None
    ) -> list[StoredArticle] | None:
        """Articles whose label a model that never saw them doubts most, each with `_doubt`.

        The first call after a new model cross-validates the archive in the background. It gives
        None if that takes longer than `timeout` seconds.
        """
        from rootdex.indexer.jobs.review import find_doubts, still_doubted

        store, state = self._recent()
        with self._reviewing:
            if self._doubts is None or self._doubts[0] != state.live:
                self._doubts = state.live, in_background(lambda: find_doubts(store))
            found = self._doubts[1]
        if not wait([found], timeout).done:
            return None
        if found.exception():
            self._doubts = None
        return still_doubted(store, found.result(), size)

    def labelled_counts(self) -> "tuple[WordCounts, list[tuple[str, ...]]]":
        """What training takes: word counts from term vectors, and each row's categories."""
        from rootdex.indexer.jobs.archive_scan import scan_archive

        store = self._open()
        found, spellings = scan_archive(store), ModelRegistry(store).state().spellings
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
        config: Mapping[str, Any] | None = None,
        **settings: Any,
    ) -> "RefreshReport":
        """Take on an existing index whose fields have these paths, and refresh it."""
        from rootdex.classifier import Settings
        from rootdex.indexer.jobs.adopt import adopt

        settings = {**(config or {}), **settings}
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
        emptied: Collection[str] = (),
    ) -> "RebuildReport":
        """Analyse every article anew into another index, and swap it in.

        A list that is empty in `word_lists` stays as it is, unless it is named in `emptied`.
        """
        from rootdex.indexer.jobs.rebuild.rebuild import rebuild

        store = self._open()
        lists = (word_lists or WordLists()).over(store.metadata.word_lists)
        lists = replace(lists, **dict.fromkeys(emptied, ()))
        try:
            return rebuild(store, strategy, lists, sizing or Sizing(), replace_index)
        finally:
            self._seen = None

    def words(self) -> dict[str, list[str]]:
        """The lists `stop`, `protected`, `overrides` and `synonyms`."""
        from rootdex.indexer.jobs.words import listed_words

        return listed_words(self._open())

    def change_words(self, name: str, add: Sequence[str] = (), remove: Sequence[str] = ()) -> None:
        """Synonyms apply at once. A change to another list rebuilds the index."""
        from rootdex.indexer.jobs.words import change_synonyms, changed_lists

        store, (add, remove) = (
            self._open(),
            ([e] if isinstance(e, str) else e for e in (add, remove)),
        )
        if name == "synonyms":
            change_synonyms(store, add, remove)
        elif (lists := changed_lists(store, name, add, remove)) != store.metadata.word_lists:
            self.rebuild(word_lists=lists, emptied=() if getattr(lists, name) else (name,))

    def backup(self, path: str | os.PathLike[str]) -> int:
        """Save everything that the archive holds. Gives the number of articles."""
        from rootdex.indexer.jobs.backup import back_up

        return back_up(self._open(), Path(path))

    def restore(self, path: str | os.PathLike[str], sizing: Sizing | None = None) -> int:
        """Make this archive, which must not exist, from a backup. Gives the number of articles."""
        from rootdex.indexer.jobs.restore import restore

        return restore(self.cluster, self.name, self.progress, Path(path), sizing or Sizing())

    def summary(self) -> "ArchiveSummary":
        from rootdex.indexer.jobs.catalogue import summary_of

        return summary_of(self._open())

    def remove(self) -> None:
        """Delete the archive whole. An adopted index stays, and only loses rootdex's hold on it."""
        from rootdex.indexer.jobs.catalogue import remove

        self._seen = None
        remove(self.cluster, self.name, self.progress)

    def _upgraded(self) -> Store:
        from rootdex.indexer.jobs.upgrade import upgraded

        return upgraded(self._open())
