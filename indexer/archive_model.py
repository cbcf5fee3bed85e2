"""An archive's categories and model, as its editors see them."""

import threading
from collections.abc import Collection, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.archive_view import ArchiveView
from rootdex.indexer.cluster import Cluster
from rootdex.indexer.progress import Progress
from rootdex.indexer.schema.documents import StoredArticle
from rootdex.indexer.storage.model_registry import ModelRegistry
from rootdex.indexer.threads import Background

if TYPE_CHECKING:
    from opensearchpy import OpenSearch

    from rootdex.analysis.counts import WordCounts
    from rootdex.classifier import Explanation, Model, ModelReport
    from rootdex.indexer.jobs.review import Doubt


class NoModel(RootdexError):  # noqa: N818
    """The archive has not learned its categories yet."""


class ArchiveModel(ArchiveView):
    def __init__(
        self,
        name: str,
        cluster: "Cluster | OpenSearch | str | None" = None,
        progress: Progress | None = None,
    ) -> None:
        """`cluster` may be a URL or a client. With none, it is ROOTDEX_URL or the embedded node."""
        super().__init__(name, cluster, progress)
        self._model: Model | None = None
        self._loading = threading.Lock()
        self._doubts, self._queue = Background[list["Doubt"]](), Background[list[str]]()

    @property
    def min_confidence(self) -> float:
        """A prediction below it is stored, and does not become the article's topic."""
        return self._recent()[0].metadata.min_confidence

    def closed_list(self) -> list[str]:
        """The only names that editors may give, or none if they may give any."""
        return self._recent()[0].metadata.closed_list.names

    def new_categories(self, names: Sequence[str]) -> dict[str, str | None]:
        """The names that are no categories yet, each with the nearest that is."""
        from rootdex.indexer.jobs.corrections import new_categories

        return new_categories(self._recent()[0], names)

    def categories(self) -> dict[str, dict[str, int]]:
        """Each category's number of articles, by `editor` and by `model`."""
        counts = {
            source: self.search(size=0, labelled_by=source)["facets"]["topic"]
            for source in ("editor", "model")
        }
        names = [*self.search(size=0)["facets"]["topic"], *self.closed_list()]
        return {name: {by: found.get(name, 0) for by, found in counts.items()} for name in names}

    def category_names(self) -> list[str]:
        """Those that an editor can choose from, the largest first."""
        model = self.model()
        learned = map(self.category_name, model.categories if model else ())
        listed = self._recent()[0].metadata.closed_list
        names = [*self.search(size=0)["facets"]["topic"], *learned, *listed.names]
        return list(dict.fromkeys(filter(None, map(listed.spelled, names))))

    def category_name(self, label: str) -> str:
        """The name under which a label, or a model's category, appears in facets."""
        return self._recent()[1].spellings.of(label)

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
            f"categories, and then run `rootdex refresh --index {self.name}`. Or list the "
            "categories in a file, and give that to --categories."
        )

    def models(self) -> list[dict[str, Any]]:
        """The kept versions with their scores, the newest first."""
        state = ModelRegistry(self._open()).state()
        return [asdict(each) | {"live": each.version == state.live} for each in state.versions]

    def model_report(self) -> "ModelReport":
        """The live model's, under the categories' present names."""
        from rootdex.classifier.model.report import renamed_report

        return renamed_report(self.require_model().report, self.category_name)

    def leading_words(self, n: int = 10) -> dict[str, list[tuple[str, float]]]:
        """For each category, up to 15 words that speak for it most, with their weights."""
        from rootdex.classifier.model.report import renamed_words

        model = self.require_model()
        words = model.report["leading_words"] or {
            name: dict(terms) for name, terms in model.leading_terms(n).items()
        }
        merged = renamed_words(words, self.category_name)
        return {name: list(some.items())[:n] for name, some in merged.items()}

    def explain(self, text: str, title: str = "", terms: int = 10) -> "Explanation":
        """The live model's answer, under the categories' present names."""
        return self.require_model().explain(text, title, terms, self.category_name)

    def held_out(self, category: str, predicted: str, size: int = 100) -> list[StoredArticle]:
        """The articles behind a cell of the confusion matrix."""
        from rootdex.indexer.jobs.review import held_out_articles

        return held_out_articles(self._recent()[0], category, predicted, size)

    def review_queue(
        self, size: int = 20, skip: Collection[str] = (), timeout: float | None = None
    ) -> list[StoredArticle] | None:
        """The unlabelled articles that would teach the model most, less the ids in `skip`.

        The first call after a new model works out their order in the background. It gives None if
        that takes longer than `timeout` seconds.
        """
        from rootdex.indexer.jobs.review import next_to_label, teaching_order

        store, state = self._recent()
        key = store.metadata.uid, state.live
        order = self._queue.result(key, lambda: teaching_order(store, self.model()), timeout)
        return None if order is None else next_to_label(store, order, size, skip)

    def doubted_labels(
        self, size: int = 20, timeout: float | None = None
    ) -> list[StoredArticle] | None:
        """Articles whose label a model that never saw them doubts most, each with `_doubt`.

        It cross-validates the archive in the background, as `review_queue` works.
        """
        from rootdex.indexer.jobs.review import find_doubts, still_doubted

        store, state = self._recent()
        doubts = self._doubts.result(state.live, lambda: find_doubts(store), timeout)
        return None if doubts is None else still_doubted(store, doubts, size)

    def labelled_counts(self) -> "tuple[WordCounts, list[tuple[str, ...]]]":
        """What training takes: word counts from term vectors, and each row's categories."""
        from rootdex.indexer.jobs.archive_scan import sample_archive

        store = self._open()
        (counts, examples, *_), _ = sample_archive(store)
        spellings = ModelRegistry(store).state().spellings
        rows = [row for row, each in enumerate(examples) if each.categories]
        return counts.take(rows), [spellings.topics(examples[row].categories) for row in rows]
