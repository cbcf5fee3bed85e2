"""Works out the fields that rootdex adds to articles."""

from collections.abc import Iterable, Sequence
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
from rootdex.indexer.schema.tags import tags_of

if TYPE_CHECKING:
    from rootdex.analysis.counts import WordCounts
    from rootdex.classifier import Model, Predictions
    from rootdex.indexer.storage.model_registry import State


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
        found = self.model.probabilities(texts, titles)
        return self._answers(self.model.version, found, map(tags_of, articles))

    def answers_of(self, counts: "WordCounts", tags: Iterable[Sequence[str]]) -> list[Answer]:
        """`tags` are the editors', for each row."""
        if self.model is None:
            return _without_model(counts.other_languages)
        return self._answers(self.model.version, self.model.probabilities_of(counts), tags)

    def label_fields(self, article: Article, answer: Answer) -> Source:
        return label_fields(self.metadata, self.spellings, article.categories, answer)

    def agrees(self, stored: Source, wanted: Source) -> bool:
        """Whether two sources have the same predictions and topic."""
        names = map(self.metadata.fields.added, ("predicted_category", "topic", "predicted_tags"))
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

    def _answers(
        self, version: str, found: "Predictions", given_tags: Iterable[Sequence[str]]
    ) -> list[Answer]:
        found = found.renamed(self.spellings.of)
        tags: Iterable[tuple[str, ...]] = repeat(())
        if found.given_tags is not None:
            tags = (
                () if own else tuple(new) for own, new in zip(given_tags, found.tags, strict=True)
            )
        scored = found.categories, found.confidences, repeat(version), found.other_languages
        return list(map(Answer, *scored, tags))

    @cached_property
    def _root_writer(self) -> RootWriter:
        return RootWriter(self.metadata)


def _without_model(other_languages: Sequence[str | None]) -> list[Answer]:
    return [Answer(other_language=code) for code in other_languages]
