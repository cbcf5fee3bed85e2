"""An archive in a cluster. The command line and the search page call only this."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rootdex.analysis.analyzer import Analyzer, WordAnalysis
from rootdex.analysis.strategies.steps import bases_of
from rootdex.analysis.word_lists import WordLists
from rootdex.indexer.archive_model import ArchiveModel
from rootdex.indexer.schema.documents import StoredArticle
from rootdex.indexer.schema.mappings import Sizing
from rootdex.indexer.storage.model_registry import ModelRegistry

if TYPE_CHECKING:
    from rootdex.indexer.jobs.catalogue import ArchiveSummary
    from rootdex.indexer.jobs.index import IndexReport
    from rootdex.indexer.jobs.rebuild.rebuild import RebuildReport
    from rootdex.indexer.jobs.refresh_report import RefreshReport, WriteBack


class Archive(ArchiveModel):
    """Safe to share by threads. Jobs are imported when called, so that a search starts quickly."""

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
        `config`, and `settings` over it, are those of `Settings`, for that model alone. But
        `categories`, the closed list, and `min_confidence` are the archive's from now on.
        `replace` writes what would be held back: older versions, deleted articles, clashing ids.
        """
        from rootdex.indexer.jobs.index import index_articles
        from rootdex.indexer.jobs.index_options import IndexOptions
        from rootdex.indexer.jobs.policy import Policy
        from rootdex.indexer.jobs.settled import settle_first_load

        training = {**(config or {}), **settings}
        policy, language = Policy.taken_from(training), language or training.get("language")
        options = IndexOptions(
            language, strategy, word_lists, sizing or Sizing(), training, replace, policy
        )
        try:
            is_new = not options.apply_policy(self.cluster, self.name, self.progress)
            report = index_articles(self.cluster, self.name, self.progress, articles, options)
            if is_new:
                settle_first_load(self._open(), report)
            return report
        finally:
            self._seen = None

    def refresh(
        self, *, force: bool = False, dry_run: bool = False, **settings: Any
    ) -> "RefreshReport":
        """Train on the editors' categories and tags.

        `settings` change the live model's, and then last. So do `categories`, the closed list, and
        `min_confidence`.
        """
        from rootdex.indexer.jobs.policy import Policy
        from rootdex.indexer.jobs.settled import unchanged_report

        policy, store = Policy.taken_from(settings), self._open()
        wanted = replace(store, metadata=policy.over(store.metadata))
        if not force and (report := unchanged_report(wanted, settings)):
            return replace(report, dry_run=dry_run)

        from rootdex.indexer.jobs.refresh import refresh, training_settings
        from rootdex.indexer.jobs.upgrade import upgraded

        # Bad ones are refused before any change.
        training_settings(store.metadata, ModelRegistry(store).state(), settings)
        try:
            return refresh(
                wanted if dry_run else policy.stored(upgraded(store)), settings, force, dry_run
            )
        finally:
            self._seen = None

    def article(self, article_id: str) -> StoredArticle:
        from rootdex.indexer.jobs.corrections import described
        from rootdex.indexer.jobs.edit import read_article

        store = self._recent()[0]
        return described(store, read_article(store, article_id))

    def correct(self, article_id: str, *categories: str, seen: str | None = None) -> StoredArticle:
        """Set an editor's label, or with none remove it. It wins over any later file's.

        `seen` is the `label_state` that the editor saw: a later change then raises `StaleEdit`.
        The article has `_new_categories`, as `new_categories` would have given them.
        """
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

    def rename_categories(self, old_names: Sequence[str], new_name: str) -> int:
        """Rename one category or merge several. Gives the number of articles concerned."""
        from rootdex.indexer.jobs.rename import rename

        return rename(self._open(), old_names, new_name)

    def analyzer(self, strategy: str | None = None) -> Analyzer:
        """With the archive's word lists, and by default its strategy."""
        return Analyzer(self.language, strategy or self.strategy, self.word_lists)

    def analyze(self, text: str, strategy: str = "") -> list[WordAnalysis]:
        """Under `strategy`, or else under every base and the archive's own."""
        own = self.analyzer()
        every = [*bases_of(own.language), *(each.name for each in own.strategies)]
        return self.analyzer(strategy.strip() or ",".join(every)).explain(text)

    def roll_back(self, version: str | None = None) -> "WriteBack":
        """Make an earlier model live, by default the one before, and relabel by it."""
        from rootdex.indexer.jobs.refresh import roll_back

        return roll_back(self._open(), version)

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
        from rootdex.indexer.jobs.policy import Policy

        settings = {**(config or {}), **settings}
        # Bad ones are refused before any change.
        Policy.taken_from(training := {"language": language} | settings)
        Settings.from_dict(training)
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
