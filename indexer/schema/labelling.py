"""Works out the fields that rootdex adds to articles."""

from collections.abc import Sequence
from functools import cached_property
from itertools import repeat
from typing import TYPE_CHECKING

from rootdex.analysis.detection.rule import other_languages_in
from rootdex.analysis.language import get_language
from rootdex.analysis.text.scanner import scan
from rootdex.indexer.article import Article
from rootdex.indexer.schema.answers import Answer, label_fields
from rootdex.indexer.schema.bookkeeping import bookkeeping, bookkeeping_in
from rootdex.indexer.schema.fields import BOOKKEEPING, Source
from rootdex.indexer.schema.metadata import Metadata
from rootdex.indexer.schema.roots import RootWriter
from rootdex.indexer.schema.spellings import Spellings

if TYPE_CHECKING:
    from rootdex.analysis.counts import WordCounts
    from rootdex.classifier import Model, Predictions
    from rootdex.indexer.storage.model_registry import State


def answers_of(model: "Model | None", counts: "WordCounts") -> list[Answer]:
    if model is None:
        return _without_model(counts.other_languages)
    return _answers(model, model.probabilities_of(counts))


def _answers(model: "Model", found: "Predictions") -> list[Answer]:
    version = repeat(model.version)
    return list(map(Answer, found.categories, found.confidences, version, found.other_languages))


def _without_model(other_languages: Sequence[str | None]) -> list[Answer]:
    return [Answer(other_language=code) for code in other_languages]


class Labeller:
    """For one thread."""

    def __init__(self, metadata: Metadata, spellings: Spellings, model: "Model | None") -> None:
        self.metadata = metadata
        self.spellings = spellings
        self.model = model

    @classmethod
    def of(cls, metadata: Metadata, state: "State", model: "Model | None") -> "Labeller":
        return cls(metadata, state.spellings, model)

    def answers(self, articles: Sequence[Article]) -> list[Answer]:
        texts, titles = [each.text for each in articles], [each.title for each in articles]
        if self.model is None:
            scanned = scan(get_language(self.metadata.language), [*titles, *texts])
            return _without_model(other_languages_in(self.metadata.language, scanned))
        return _answers(self.model, self.model.probabilities(texts, titles))

    def label_fields(self, article: Article, answer: Answer) -> Source:
        return label_fields(self.metadata, self.spellings, article.categories, answer)

    def agrees(self, stored: Source, wanted: Source) -> bool:
        """Whether two sources have the same prediction and topic."""
        names = map(self.metadata.fields.added, ("predicted_category", "topic"))
        return all(stored.get(name) == wanted[name] for name in names)

    def added_fields(
        self, articles: Sequence[Article], sources: Sequence[Source], answers: Sequence[Answer]
    ) -> list[Source]:
        """What to lay over each source: labels, roots and bookkeeping."""
        metadata = self.metadata
        added = [
            self.label_fields(article, answer)
            | {BOOKKEEPING: bookkeeping_in(source) | bookkeeping(metadata, article)}
            for article, source, answer in zip(articles, sources, answers, strict=True)
        ]
        if metadata.strategy:
            for fields, roots in zip(added, self._root_writer.roots(articles), strict=True):
                fields[metadata.fields.added("roots")] = roots
        return added

    @cached_property
    def _root_writer(self) -> RootWriter:
        return RootWriter(self.metadata)
