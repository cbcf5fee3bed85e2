"""Everything that a user can choose about training."""

import math
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from typing import Any

from rootdex.analysis.errors import RootdexError
from rootdex.analysis.language import get_language
from rootdex.analysis.word_lists import WordLists
from rootdex.classifier.algorithms import ALGORITHMS
from rootdex.classifier.category_list import checked_lines


@dataclass(frozen=True)
class Option:
    """What a setting takes. The commands' options and the estimator's parameters come from it."""

    kind: type
    wanted: str = ""
    """For errors."""
    metavar: str = "N"
    help: str = ""
    """With none, only a config file and Python can set it."""
    choices: Collection[str] = ()
    least: float = 1
    most: float = math.inf
    default: str | None = None

    def check(self, name: str, value: Any) -> None:
        if value is self.default:
            return
        if self.choices and value not in tuple(self.choices):
            raise RootdexError(f"Unknown {name} {value!r}. Use one of: {', '.join(self.choices)}.")
        fits = isinstance(value, int | float if self.kind is float else self.kind)
        if fits and self.kind is not str:
            fits = type(value) is not bool and self.least <= value <= min(self.most, 1e18)
        if not fits:
            raise RootdexError(f"{name} must be {self.wanted}, not {value!r}.")


def _option(*arguments: Any, **keywords: Any) -> Any:
    option = Option(*arguments, **keywords)
    return field(default=option.default, metadata={"option": option})


_COUNT = "a whole number from 1"
_FORMS = ("log", "raw")


@dataclass(frozen=True)
class Settings:
    """None leaves a choice to the language, the classifier or the size of the archive."""

    language: str
    strategy: str | None = _option(
        str, "text such as lemma", "S", "Such as lemma or longest+stop+first4. Commas join several."
    )
    classifier: str = _option(
        str,
        metavar="NAME",
        help=f"One of {', '.join(ALGORITHMS)}. The default is auto.",
        choices=ALGORITHMS,
        default="auto",
    )
    top_terms: float | None = _option(
        float,
        "a share above 0 and up to 1, like 0.2",
        "FRACTION",
        "Keep this share of each article's terms, such as 0.2.",
        least=1e-6,
        most=1,
    )
    tf: str | None = _option(str, choices=(*_FORMS, "binary"))
    idf: str | None = _option(
        str, "", "log|raw|none", "How much more rare terms weigh.", (*_FORMS, "none")
    )
    min_df: int | None = _option(int, _COUNT, help="Drop terms found in fewer articles.")
    max_df: float | None = _option(
        float,
        "a number of articles or a share",
        help="Drop terms found in more articles. Up to 1, it is a share.",
        least=1e-6,
    )
    max_categories: int | None = _option(int, _COUNT, help="Drop terms found in more categories.")
    max_terms: int | None = _option(int, _COUNT, help="Keep only the most useful terms.")
    title_weight: float | None = _option(float, "a number from 0 to 100", least=0, most=100)
    """A title always counts as text. Above 0, its words also give terms of their own."""
    max_unlabelled: int | None = _option(
        int,
        "a whole number from 0",
        help="Learn from up to so many unlabelled articles, where that helps. 0 is none.",
        least=0,
    )
    word_lists: WordLists = field(default_factory=WordLists)
    categories: tuple[str, ...] = ()
    """The closed list, as lines of `CategoryList`."""

    def __post_init__(self) -> None:
        # It loads numpy, which `--help` can do without.
        from rootdex.analysis.strategies.strategy import parse_strategies

        get_language(str(self.language))
        for name, option in TRAINING_OPTIONS.items():
            option.check(name, getattr(self, name))
        parse_strategies(self.effective_strategy)
        object.__setattr__(self, "categories", checked_lines(self.categories))
        if self.min_df and self.max_df and 1 < self.max_df < self.min_df:
            raise RootdexError(
                f"min_df ({self.min_df}) is above max_df ({self.max_df:g}), which leaves no term. "
                "Lower the one or raise the other."
            )

    @property
    def effective_strategy(self) -> str:
        usual = get_language(self.language).model_strategy
        return usual if self.strategy is None else self.strategy

    def to_dict(self) -> dict[str, Any]:
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        # Left out when empty, or a file of settings would lift an archive's list.
        listed = {"categories": list(lines)} if (lines := values.pop("categories")) else {}
        return values | {"word_lists": self.word_lists.to_dict()} | listed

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


TRAINING_OPTIONS: dict[str, Option] = {
    each.name: each.metadata["option"] for each in fields(Settings) if each.metadata
}


def _word_lists(stored: Any) -> WordLists:
    with suppress(AttributeError, KeyError, TypeError, ValueError):
        lists = WordLists.from_dict(stored)
        words = [*lists.stop, *lists.protected, *(w for pair in lists.overrides for w in pair)]
        are_lists = not any(isinstance(each, str) for each in stored.values())
        if are_lists and all(isinstance(word, str) for word in words):
            return lists
    raise RootdexError(
        "The setting word_lists must hold three lists of words: stop, protected and overrides."
    )
