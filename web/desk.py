"""What the pages and the API both ask of the archive."""

import threading
from concurrent.futures import Future, wait
from dataclasses import replace
from typing import Annotated

from fastapi import Depends, Request

from rootdex.analysis.analyzer import Analyzer, WordAnalysis
from rootdex.analysis.errors import RootdexError
from rootdex.analysis.steps import BASES
from rootdex.classifier import Model
from rootdex.classifier.explanation import Explanation
from rootdex.indexer import Archive
from rootdex.indexer.fields import Source
from rootdex.indexer.layout import DEFAULT_STRATEGY

_DOUBTS_WAIT_SECONDS = 1.5


class NoModel(RootdexError):  # noqa: N818
    """The archive has not learned its categories yet."""


def as_list(value: str | list[str] | None) -> list[str]:
    """An article's `category` or `topic`, which may be missing, one name or several."""
    return [] if value is None else value if isinstance(value, list) else [value]


class Desk:
    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self._checking: Future[object] | None = None
        self._lock = threading.Lock()

    def model(self) -> Model:
        if model := self.archive.model():
            return model
        raise NoModel(
            "Give some articles a category, in at least two categories, and then run "
            f"`rootdex refresh --index {self.archive.name}` to train the first model."
        )

    def explain(self, model: Model, text: str, title: str, terms: int = 10) -> Explanation:
        """Under the categories' present names, which a rename may have changed since training."""
        found, name_of = model.explain(text, title, terms), self.archive.category_name
        runners_up = [(name_of(name), share) for name, share in found.runners_up]
        category = found.category and name_of(found.category)
        return replace(found, category=category, runners_up=runners_up)

    def analyzer(self, strategy: str | None = None) -> Analyzer:
        archive = self.archive
        strategy = strategy or archive.strategy or DEFAULT_STRATEGY
        return Analyzer(archive.language, strategy, archive.word_lists)

    def analyze(self, text: str, strategy: str = "") -> list[WordAnalysis]:
        """Under `strategy`, or else every base and the archive's own."""
        every = ",".join([*BASES, self.archive.strategy or DEFAULT_STRATEGY])
        return self.analyzer(strategy.strip() or every).explain(text)

    def category_names(self) -> list[str]:
        """Those that an editor can choose from, the largest first."""
        model = self.archive.model()
        learned = map(self.archive.category_name, model.categories if model else ())
        return list(dict.fromkeys([*self.archive.search(size=0)["facets"]["topic"], *learned]))

    def doubted_labels(self, size: int) -> list[Source] | None:
        """None while the archive is being cross-validated, which goes on in the background."""
        with self._lock:
            if self._checking is None:
                self._checking = Future()
                threading.Thread(target=self._check, args=[self._checking], daemon=True).start()
            checking = self._checking
        if not wait([checking], _DOUBTS_WAIT_SECONDS).done:
            return None
        with self._lock:
            if self._checking is checking:
                self._checking = None
        checking.result()
        return self.archive.doubted_labels(size)

    def _check(self, outcome: Future[object]) -> None:
        try:
            outcome.set_result(self.archive.doubted_labels(0))
        except Exception as error:
            outcome.set_exception(error)


async def _desk_of(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


AtDesk = Annotated[Desk, Depends(_desk_of)]
