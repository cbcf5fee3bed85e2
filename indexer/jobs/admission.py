"""Decides, before `index` writes anything, which of the input's articles may be written."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from rootdex.analysis.errors import RootdexError
from rootdex.analysis.language import get_language
from rootdex.indexer.article import Article, Withdrawal
from rootdex.indexer.counting import batches
from rootdex.indexer.jobs.repeated_ids import RepeatedIds
from rootdex.indexer.jobs.sections import Sections
from rootdex.indexer.jobs.spool import Spool
from rootdex.indexer.jobs.versions import (
    Relation,
    content_id,
    is_older,
    is_similar,
    outlasts,
    relation,
    revision_order,
)
from rootdex.indexer.readers.repeats import SeenKeys
from rootdex.indexer.schema.columns import filter_term
from rootdex.indexer.schema.documents import article_of
from rootdex.indexer.schema.fields import BOOKKEEPING
from rootdex.indexer.storage.history import History, version_of
from rootdex.indexer.storage.store import Store
from rootdex.indexer.threads import map_ahead

_KEEP_BOTH = "To keep both, give --id-prefix or --id-column none."
_MANY_RETITLED = 10


class Admitted(NamedTuple):
    article: Article
    is_stored: bool = False
    has_new_text: bool = True
    is_other_story: bool = False
    """It takes the stored article's place, and nothing of that is kept."""


@dataclass
class Verdicts:
    """On the articles that are not admitted, and what to remember of the rest."""

    superseded: int = 0
    withdrawn: int = 0
    clashes: list[tuple[str, str]] = field(default_factory=list)
    """Id and reason."""
    beaten: Spool[str] = field(default_factory=Spool)
    """The versions that this run's articles take the place of."""
    returning: Spool[str] = field(default_factory=Spool)
    """Withdrawn ids that are written all the same."""
    overwritten: Spool[str] = field(default_factory=Spool)
    """The ids that another story takes."""
    notices: Spool[Withdrawal] = field(default_factory=Spool)
    sections: Sections = field(default_factory=Sections)


class Admission:
    """With `forced`, the input's articles win over whatever the archive has or had."""

    def __init__(self, store: Store, exists: bool, forced: bool) -> None:
        self._store, self._exists, self._forced = store, exists, forced
        self._language, self._history = get_language(store.metadata.language), History(store)
        self.verdicts = Verdicts()
        self._changes: Counter[Relation] = Counter()
        self._suspect = ""

    def admit(self, articles: Iterable[Article]) -> Spool[Admitted]:
        spool, seen, repeated = Spool[Admitted](), SeenKeys(), RepeatedIds()
        sections, has_notices = self.verdicts.sections, False
        with self._store.progress.task("Reading") as advance:
            for batch in batches(articles):
                repeated.notice([article.id for article in batch if seen.add(article.id)])
                spool.add(list(map(Admitted, batch)))
                sections.notice(batch)
                has_notices |= Withdrawal in map(type, batch)
                advance(len(batch))
        if repeated:
            spool = self._latest_versions(spool, repeated)
        if has_notices:
            spool = _changed(spool, self._without_notices)
        if sections.are_restricted(self._store):
            spool = _changed(spool, partial(map, sections.vetted))
        if self._exists:
            spool = self._against_archive(spool)
        return spool

    def _without_notices(self, batch: list[Article]) -> list[Article]:
        self.verdicts.notices.add([each for each in batch if isinstance(each, Withdrawal)])
        return [each for each in batch if not isinstance(each, Withdrawal)]

    def _latest_versions(self, spool: Spool[Admitted], repeated: RepeatedIds) -> Spool[Admitted]:
        """One article for each id: the one with the latest date, and then the last."""
        kept = _changed(spool, partial(repeated.set_aside, choose=self._later))
        for group in batches(repeated.chosen()):
            kept.add(list(map(Admitted, group)))
        for versions in repeated.beaten():
            self.verdicts.beaten.add(versions)
        return kept

    def _later(self, old: Article, new: Article) -> tuple[Article, Article | None]:
        """Of two with one id in the input: the one to keep, and the version that it beats."""
        if not self._forced and relation(self._language, old, new) == "other story":
            reason = f"Another story in the input has the id {new.id!r}. {_KEEP_BOTH}"
            self.verdicts.clashes.append((new.id, reason))
            return old, None
        winner, loser = (old, new) if outlasts(old, new) else (_over(new, old), old)
        if winner.is_partial:  # laid over a whole article it is whole, and takes its labels too
            labels = winner.categories or old.categories
            winner = replace(winner, categories=labels, is_partial=old.is_partial)
        self.verdicts.superseded += not isinstance(loser, Withdrawal)
        return winner, loser

    def _against_archive(self, spool: Spool[Admitted]) -> Spool[Admitted]:
        kept, changes = Spool[Admitted](), self._changes
        self._store.make_searchable()
        with self._store.progress.task("Comparing", spool.size) as advance:
            for articles, stored in map_ahead(self._with_stored, spool.batches()):
                kept.add(self._judged(articles, stored))
                advance(len(articles))
        spool.close()
        # The few that pass for versions are then most likely other stories too.
        suspects = changes["other story"] + changes["unknown"]
        is_clear = changes["other story"] > 1 or suspects >= _MANY_RETITLED
        if is_clear and suspects > changes["same story"] and not self._forced:
            kept.close()
            raise RootdexError(
                f"{suspects:,} of these articles have the ids of other stories in "
                f"{self._store.metadata.name}, such as {self._suspect!r}, so nothing was written. "
                f"{_KEEP_BOTH} To overwrite the stored ones, give --replace."
            )
        return kept

    def _with_stored(self, batch: Sequence[Admitted]) -> tuple[list[Article], dict[str, Article]]:
        store, articles = self._store, [each.article for each in batch]
        hits = store.fetch([{"_id": each.id} for each in articles])
        stored = {hit["_id"]: article_of(store.metadata, hit) for hit in hits}
        files = [
            a
            for a in articles
            if a.id not in stored and "file" in a.extra and a.id == content_id(a)
        ]
        earlier = self._earlier_versions(files, taken=set(stored))
        stored |= {each.id: each for each in earlier.values()}
        return [replace(a, id=earlier[a.id].id) if a.id in earlier else a for a in articles], stored

    def _earlier_versions(self, files: list[Article], taken: set[str]) -> dict[str, Article]:
        """A text file's id comes from its text, so an edited one is known by its path."""
        terms = {each.id: filter_term("file", str(each.extra["file"])) for each in files}
        namesakes = defaultdict(list)
        query = {"terms": {f"{BOOKKEEPING}.where": list(terms.values())}}
        for page in self._store.read(query=query) if files else ():
            for old in (article_of(self._store.metadata, hit) for hit in page):
                namesakes[filter_term("file", str(old.extra.get("file")))].append(old)
        found = {}
        for new in files:
            for old in namesakes[terms[new.id]]:
                if old.id not in taken and is_similar(self._language, old, new):
                    found[new.id] = old
                    taken.add(old.id)
                    break
        return found

    def _judged(self, articles: list[Article], stored: dict[str, Article]) -> list[Admitted]:
        verdicts, admitted = self.verdicts, []
        withdrawn = self._history.withdrawn([a.id for a in articles if a.id not in stored])
        merged = [_over(a, stored[a.id]) if a.id in stored else a for a in articles]
        changed = {
            a.id for a in merged if a.id in stored and version_of(a) != version_of(stored[a.id])
        }
        replaced = self._history.known_versions(
            [version_of(a) for a in merged if a.id in changed or a.id in withdrawn]
        )
        for given, new in zip(articles, merged, strict=True):
            if new.id in withdrawn and not (self._forced or outlasts(new, withdrawn[new.id])):
                verdicts.withdrawn += 1
            elif new.id not in changed:
                # Only a deleted article's versions are known, so another text is another story.
                is_other = self._forced and new.id in withdrawn and version_of(new) not in replaced
                admitted.append(Admitted(new, new.id in stored, new.id not in stored, is_other))
            elif each := self._as_change(given, new, stored[new.id], version_of(new) in replaced):
                admitted.append(each)
        ids = [each.article.id for each in admitted]
        verdicts.returning.add([each for each in ids if each in withdrawn])
        verdicts.beaten.add([version_of(stored[each]) for each in ids if each in changed])
        verdicts.overwritten.add([each.article.id for each in admitted if each.is_other_story])
        return admitted

    def _as_change(
        self, given: Article, new: Article, old: Article, was_replaced: bool
    ) -> Admitted | None:
        verdicts, related = self.verdicts, relation(self._language, old, given)
        was_replaced = was_replaced and revision_order(new, old) <= 0
        if not self._forced and (was_replaced or (related == "same story" and is_older(new, old))):
            verdicts.superseded += 1
            return None
        self._changes[related] += 1
        if related != "same story":
            self._suspect = self._suspect or new.id
        if related == "other story" and not self._forced:
            reason = f"The archive has another story with the id {new.id!r}. "
            reason += f"{_KEEP_BOTH} To overwrite it, give --replace."
            verdicts.clashes.append((new.id, reason))
            return None
        return Admitted(new, True, True, related == "other story")


def _changed(
    spool: Spool[Admitted], change: Callable[[list[Article]], Iterable[Article]]
) -> Spool[Admitted]:
    changed = Spool[Admitted]()
    with closing(spool):
        for batch in spool.batches():
            changed.add(list(map(Admitted, change([each.article for each in batch]))))
    return changed


def _over(new: Article, old: Article) -> Article:
    """A record that is partial or has no text changes what it gives, and erases nothing."""
    has_text = bool(new.text.strip())
    if (has_text and not new.is_partial) or isinstance(new, Withdrawal):
        return new
    return replace(
        new,
        text=new.text if has_text else old.text,
        title=new.title or old.title,
        date=new.date or old.date,
        url=new.url or old.url,
        extra=old.extra | new.extra,
    )
