"""Keeps names from becoming categories: those off a closed list, and those that were only guessed
where an archive has its own."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from rootdex.classifier.categories import category_key
from rootdex.indexer.article import Article
from rootdex.indexer.readers.columns import fold
from rootdex.indexer.storage.model_registry import ModelRegistry
from rootdex.indexer.storage.notes import change_note, read_note
from rootdex.indexer.storage.side_index import SideIndex
from rootdex.indexer.storage.store import Store

_GUESSED = "guessed-categories"


class Sections:
    """`notice` the whole input first, and then `vetted` gives each article to write."""

    def __init__(self) -> None:
        self.guessed: set[str] = set()
        self.set_aside: Counter[str] = Counter()
        """Guessed names."""
        self.refused: dict[str, str | None] = {}
        """Editors' names that are not on the closed list, each with the nearest that is."""
        self._own: set[str] = set()
        self._allowed: dict[str, str] = {}

    def notice(self, articles: Iterable[Article]) -> None:
        for article in articles:
            (self.guessed if article.guessed_category else self._own).update(article.categories)

    def are_restricted(self, store: Store) -> bool:
        """An archive that feeds alone have filled has none of its own, and takes any."""
        listed = store.metadata.closed_list
        if not (self.guessed or listed):
            return False
        spellings = ModelRegistry(store).state().spellings
        known = spellings.table()
        if listed:
            unlisted = (name for name in self._own if not listed.spelled(spellings.of(name)))
            self.refused = listed.refusals(sorted(unlisted))
            known = {key: name for key, name in known.items() if listed.spelled(name)}
            self._allow(known, listed.names)
            return bool(self.guessed or self.refused)
        guessed_before = read_note(SideIndex(store), _GUESSED)
        if self._own or any(fold(name) not in guessed_before for name in known.values()):
            self._allow(known, sorted(self._own))
        return bool(self._allowed)

    def vetted(self, article: Article) -> Article:
        """What is no category stays in the column `section`."""
        names, is_guessed = article.categories, article.guessed_category
        found = [self._match(n) if is_guessed else None if n in self.refused else n for n in names]
        others = [name for name, category in zip(names, found, strict=True) if not category]
        self.set_aside.update(others if is_guessed else ())
        column = {"section": others if others[1:] else others[0]} if others else {}
        categories = tuple(dict.fromkeys(filter(None, found)))
        # A refused correction must not pass for one that removes the label.
        corrected_at = article.corrected_at if categories or not others else None
        return replace(
            article, categories=categories, corrected_at=corrected_at, extra=column | article.extra
        )

    def remember(self, store: Store) -> None:
        """Before they are written, or a killed run's would pass for the archive's own."""
        if self.guessed and not self._allowed:
            names = dict.fromkeys(map(fold, self.guessed), True)
            change_note(SideIndex(store), _GUESSED, lambda note: note | names)

    def _allow(self, known: dict[str, str], names: Iterable[str]) -> None:
        """An address has `dunya` for Dünya, and a rule may have renamed that."""
        exact = {category_key(name): name for name in names} | known
        self._allowed = {fold(key): name for key, name in exact.items()} | exact

    def _match(self, name: str) -> str | None:
        return self._allowed.get(category_key(name)) or self._allowed.get(fold(name))
