"""Everything that a user can choose about training."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from rootdex.analysis.errors import RootdexError
from rootdex.analysis.language import get_language
from rootdex.analysis.strategy import parse_strategies
from rootdex.analysis.word_lists import WordLists
from rootdex.classifier.algorithms import ALGORITHMS

DEFAULT_STRATEGIES = {
    "tr": "surface,surface+first5",
    "eu": "lemma,surface+first4,surface+first6,surface+first9",
}
TF_FORMS = ("log", "raw", "binary")
IDF_FORMS = ("log", "raw", "none")


@dataclass(frozen=True)
class Settings:
    """None leaves a choice to the language, the classifier or the size of the archive."""

    language: str
    strategy: str | None = None
    classifier: str = "auto"
    top_terms: float | None = None
    """The share of each article's distinct terms to keep, the most frequent first."""
    tf: str | None = None
    idf: str | None = None
    min_df: int | None = None
    max_df: float | None = None
    """A number of articles, or up to 1 a share of them."""
    max_categories: int | None = None
    """Terms found in more categories than this are dropped."""
    max_terms: int | None = None
    title_weight: float | None = None
    """A title always counts as text. Above 0, its words also give terms of their own."""
    word_lists: WordLists = field(default_factory=WordLists)

    def __post_init__(self) -> None:
        get_language(str(self.language))
        if not isinstance(self.strategy, str | None):
            raise RootdexError(f"The strategy must be text such as lemma, not {self.strategy!r}.")
        parse_strategies(self.effective_strategy)
        _check_choice("classifier", self.classifier or "", ALGORITHMS)
        _check_choice("tf", self.tf, TF_FORMS)
        _check_choice("idf", self.idf, IDF_FORMS)
        _check_number("top_terms", self.top_terms, 1e-6, 1, "a share above 0 and up to 1, like 0.2")
        _check_number("max_df", self.max_df, 1e-6, math.inf, "a number of articles or a share")
        _check_number("title_weight", self.title_weight, 0, 100, "a number from 0 to 100")
        for name in ("min_df", "max_categories", "max_terms"):
            _check_number(name, getattr(self, name), 1, math.inf, "a whole number from 1", int)
        if self.min_df and self.max_df and 1 < self.max_df < self.min_df:
            raise RootdexError(
                f"min_df ({self.min_df}) is above max_df ({self.max_df:g}), which leaves no term. "
                "Lower the one or raise the other."
            )

    @property
    def effective_strategy(self) -> str:
        if self.strategy is not None:
            return self.strategy
        return DEFAULT_STRATEGIES.get(self.language, "surface,lemma")

    def to_dict(self) -> dict[str, Any]:
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return values | {"word_lists": self.word_lists.to_dict()}

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Settings":
        names = [each.name for each in fields(cls)]
        if unknown := sorted(set(stored) - set(names)):
            raise RootdexError(f"Unknown setting {unknown[0]!r}. Use any of: {', '.join(names)}.")
        if "language" not in stored:
            raise RootdexError("The settings name no language. Give one, as in --language tr.")
        values = {name: value for name, value in stored.items() if value is not None}
        if not isinstance(lists := values.get("word_lists", WordLists()), WordLists):
            values["word_lists"] = _word_lists(lists)
        return cls(**values | {"language": stored["language"]})


def _word_lists(stored: Any) -> WordLists:
    try:
        return WordLists.from_dict(stored)
    except (KeyError, TypeError, ValueError) as error:
        raise RootdexError(
            "The setting word_lists must hold three lists: stop, protected and overrides."
        ) from error


def _check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if value is not None and value not in tuple(choices):
        raise RootdexError(f"Unknown {name} {value!r}. Use one of: {', '.join(choices)}.")


def _check_number(
    name: str, value: Any, least: float, most: float, wanted: str, kind: Any = int | float
) -> None:
    if value is None:
        return
    is_number = isinstance(value, kind) and not isinstance(value, bool)
    if not (is_number and math.isfinite(value) and least <= value <= most):
        raise RootdexError(f"{name} must be {wanted}, not {value!r}.")
