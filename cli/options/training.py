"""The options of every command that trains."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, make_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import orjson

from rootdex.analysis import LANGUAGES, RootdexError
from rootdex.classifier import TRAINING_OPTIONS, Settings
from rootdex.cli.options.groups import option

if TYPE_CHECKING:
    from rootdex.analysis import WordLists

_CONFIG = option(
    "FILE", "Settings as JSON, from `rootdex tune`. Options override it.", panel="Training"
)
_Choices: Any = make_dataclass(
    "_Choices",
    [
        (name, Annotated[each.kind | None, option(each.metavar, each.help, panel="Training")], None)
        for name, each in TRAINING_OPTIONS.items()
        if each.help
    ],
)


@dataclass
class TrainingOptions(_Choices):  # type: ignore[misc]
    config: Annotated[Path | None, _CONFIG] = None

    def changes(self) -> dict[str, Any]:
        """The settings that the user gave, for `Settings.from_dict` or `dataclasses.replace`."""
        given = {name: value for name, value in asdict(self).items() if value is not None}
        return (_read_config(given.pop("config")) if self.config else {}) | given

    def settings(self, language: str | None, word_lists: "WordLists | None" = None) -> Settings:
        """For a new model. With no language, that of the --config file is used."""
        values = self.changes()
        if language and values.setdefault("language", language) != language:
            raise RootdexError(
                f"{self.config} is for the language {values['language']!r}, not {language!r}. "
                "Tune again on these articles, or leave out --config."
            )
        return Settings.from_dict(values | ({"word_lists": word_lists} if word_lists else {}))


Categories = Annotated[
    Path | None,
    option(
        "FILE", "The only categories, one a line, as in `spor/futbol: maç gol`.", panel="Training"
    ),
]


@dataclass
class PolicyOptions:
    categories: Categories = None
    min_confidence: Annotated[
        float | None,
        option("P", "Below it, a prediction is stored but is no topic.", panel="Training"),
    ] = None

    def changes(self, language: Callable[[], str]) -> dict[str, Any]:
        """The language is asked for only to read the file."""
        from rootdex.indexer import read_categories

        lines = self.categories and read_categories(self.categories, language())
        given = {"categories": lines, "min_confidence": self.min_confidence}
        return {name: value for name, value in given.items() if value is not None}


def _read_config(path: Path) -> dict[str, Any]:
    try:
        stored = orjson.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise RootdexError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except ValueError:
        stored = None
    if not isinstance(stored, dict):
        raise RootdexError(f"{path} is not a JSON object. Give a file that `rootdex tune` wrote.")
    try:
        checked = Settings.from_dict({"language": next(iter(LANGUAGES))} | stored)
    except RootdexError as error:
        raise RootdexError(f"{path}: {error}") from error
    return {name: getattr(checked, name) for name in stored}
