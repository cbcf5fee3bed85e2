"""Keeps sections that were only guessed from becoming categories of an archive that has its own."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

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
        self._own: set[str] = set()
        self._allowed: dict[str, str] = {}

    def notice(self, articles: Iterable[Article]) -> None:
        for article in articles:
            (self.guessed if article.guessed_category else self._own).update(article.categories)

    def are_restricted(self, store: Store) -> bool:
        """An archive that feeds alone have filled has none of its own, and takes any."""
        if not self.guessed:
            return False
        known = ModelRegistry(store).state().spellings.table()
        guessed_before = read_note(SideIndex(store), _GUESSED)
        if self._own or any(fold(name) not in guessed_before for name in known.values()):
            # An address has `dunya` for Dünya, and a rule may have renamed that.
            self._allowed = {fold(name): name for name in (*sorted(self._own), *known.values())}
            self._allowed = {fold(key): name for key, name in known.items()} | self._allowed
        return bool(self._allowed)

    def vetted(self, article: Article) -> Article:
        """What is no category stays in the column `section`."""
        if not article.guessed_category:
            return article
        found = (self._allowed.get(fold(name)) for name in article.categories)
        others = [name for name in article.categories if fold(name) not in self._allowed]
        self.set_aside.update(others)
        column = {"section": others if others[1:] else others[0]} if others else {}
        categories = tuple(dict.fromkeys(filter(None, found)))
        return replace(article, categories=categories, extra=column | article.extra)

    def remember(self, store: Store) -> None:
        """Before they are written, or a killed run's would pass for the archive's own."""
        if self.guessed and not self._allowed:
            names = dict.fromkeys(map(fold, self.guessed), True)
            change_note(SideIndex(store), _GUESSED, lambda note: note | names)
