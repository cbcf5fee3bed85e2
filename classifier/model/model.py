"""A trained classifier."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import is_dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from rootdex.analysis.errors import RootdexError
from rootdex.analysis.runtime.files import replacing
from rootdex.classifier.features.arrays import Doubles
from rootdex.classifier.features.weighting import Weighting
from rootdex.classifier.model import explanation, model_file
from rootdex.classifier.model.predictions import Predictions
from rootdex.classifier.model.record import TrainingRecord
from rootdex.classifier.model.report import ModelReport, completed, empty_report
from rootdex.classifier.model.scorer import Scorer
from rootdex.classifier.model.word_lookup import WordLookup
from rootdex.classifier.settings import Settings
from rootdex.classifier.tags.tagger import Tagger

if TYPE_CHECKING:
    from rootdex.analysis.counts import WordCounts

_VERSION_LENGTH = 12
# Enough text that every kernel counts the job as worth compiling for.
_WARM_UP = "a " * 40_000


_MISSING = ("nan", "<NA>", "NaT")


class Model:
    """Made by `train` or read from a file. It never changes, so threads can share it."""

    def __init__(
        self,
        settings: Settings,
        categories: list[str],
        report: ModelReport,
        scorer: Scorer,
        record: TrainingRecord | None = None,
    ) -> None:
        self.settings = settings
        self.categories = categories
        self.report = report
        self.scorer = scorer
        self.record = record
        """Only of a model just trained. It is not in the file."""
        self.tagger: Tagger | None = None
        self._header: dict[str, Any] = {}

    @classmethod
    def of_tags_alone(cls, settings: Settings, tagger: Tagger) -> "Model":
        """For an archive with tags and no sections. It gives no article a category."""
        return cls(settings, [], empty_report(), _empty_scorer(settings.language)).with_tagger(
            tagger
        )

    def with_tagger(self, tagger: Tagger | None) -> "Model":
        """The same model of categories, with this tagger in place of any that it had."""
        model = copy(self)
        vars(model).pop("_bytes", None)
        model.tagger, model.report = tagger, self.report.copy()
        model.report.pop("tags", None)
        if tagger:
            model.report["tags"] = tagger.report
        return model

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, warm: bool = True) -> "Model":
        """With `warm`, compiled code is loaded now. Without, only once a job is large."""
        try:
            with Path(path).open("rb") as stream:
                data = stream.read(len(model_file.MARK))
                if data == model_file.MARK:  # a wrong file may be huge
                    data += stream.read()
        except OSError as error:
            raise RootdexError(
                f"Cannot read the model {path}: {error.strerror}. "
                "Check the path, or make one with `rootdex train`."
            ) from error
        model = cls.from_bytes(data, str(path))
        if warm:
            model.predict([_WARM_UP])
        return model

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "The model") -> "Model":
        header, scorer, tagger = model_file.unpack(data, name)
        settings = Settings.from_dict(header["settings"])
        model = cls(settings, header["categories"], completed(header["report"]), scorer)
        model.tagger, model._header, model._bytes = tagger, header, data
        return model

    def save(self, path: str | os.PathLike[str]) -> None:
        with replacing(Path(path)) as stream:
            stream.write(self._bytes)

    def to_bytes(self) -> bytes:
        return self._bytes

    @cached_property
    def _bytes(self) -> bytes:
        header = self._header | {
            "settings": self.settings.to_dict(),
            "categories": self.categories,
            "report": self.report,
        }
        return model_file.pack(header, self.scorer, self.tagger)

    @property
    def version(self) -> str:
        """A short hash of the model's bytes."""
        return model_file.checksum(self._bytes)[:_VERSION_LENGTH]

    @property
    def dimensions(self) -> int:
        return len(self.scorer.steps)

    def predict(
        self, texts: Iterable[str], titles: Iterable[str] | None = None
    ) -> list[str | None]:
        """Each article's category, or None where it has no known term or is in another language."""
        return self.probabilities(texts, titles).categories

    def probabilities(
        self, texts: Iterable[str], titles: Iterable[str] | None = None
    ) -> Predictions:
        """`texts` may be a data frame with the column `text`, and perhaps `title`."""
        if "text" in (columns := list(getattr(texts, "columns", ()))):
            frame = cast(Any, texts)
            texts = frame["text"]
            titles = frame["title"] if titles is None and "title" in columns else titles
        bodies = as_strings(texts, "texts")
        headings = [""] * len(bodies) if titles is None else as_strings(titles, "titles")
        if len(headings) != len(bodies):
            raise ValueError(f"{len(headings)} titles were given for {len(bodies)} texts")
        if self.tagger is None:
            return self._predictions(*self.scorer.of_texts(bodies, headings))
        # One scan serves both. This loads scipy, which other models can do without.
        from rootdex.analysis.counts import count_words

        return self.probabilities_of(count_words(self.settings.language, bodies, headings))

    def probabilities_of(self, counts: "WordCounts") -> Predictions:
        shares = self.scorer.of_counts(counts) if self.categories else np.zeros((len(counts), 0))
        tags = self.tagger.tags_of(counts) if self.tagger else None
        return self._predictions(shares, counts.other_languages, tags)

    def _predictions(
        self,
        shares: Doubles,
        other_languages: list[str | None],
        tags: list[list[str]] | None = None,
    ) -> Predictions:
        shares[[row for row, code in enumerate(other_languages) if code]] = 0
        return Predictions(self.categories, shares, other_languages, tags)

    def explain(
        self, text: str, title: str = "", terms: int = 10, name_of: Callable[[str], str] = str
    ) -> explanation.Explanation:
        """The article's category, with up to so many terms for it and as many against.

        `name_of` gives the categories' present names, where some have been merged.
        """
        predictions = self.probabilities([text], [title])
        return explanation.explain(self.scorer, predictions, name_of, text, title, terms)

    def leading_terms(self, n: int = 10) -> dict[str, list[tuple[str, float]]]:
        """For each category, the terms that speak for it most, with their weights."""
        return dict(zip(self.categories, explanation.leading_terms(self.scorer, n), strict=True))


def _empty_scorer(language: str) -> Scorer:
    lookup, none = WordLookup.of([], [], np.empty((0, 1), np.int32)), np.empty(0, np.float32)
    weighting, levels = Weighting("log", none, True, None), np.empty((0, 0), np.int8)
    return Scorer(language, lookup, np.empty(0, np.int32), weighting, levels, none, none, 0.0, "")


def as_strings(values: Iterable[str], name: str) -> Sequence[str]:
    """A missing value, as a data frame gives it, is an empty text."""
    if isinstance(values, str):
        raise TypeError(f"{name} must be a list of strings; put a single one in a list")
    if isinstance(values, Mapping) or len(getattr(values, "shape", ())) > 1:
        raise TypeError(f"{name} must be one column of strings, such as frame['text']")
    return [value if type(value) is str else _as_string(value, name) for value in values]


def _as_string(value: object, name: str) -> str:
    if not isinstance(value, str) and (isinstance(value, Iterable) or is_dataclass(value)):
        raise TypeError(
            f"{name} must be strings, and one is a {type(value).__name__}; give its text"
        )
    return (
        ""
        if value is None or (not isinstance(value, str) and str(value) in _MISSING)
        else str(value)
    )
