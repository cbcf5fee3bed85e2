"""The options of every command that trains."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import orjson
import typer

from rootdex.analysis.errors import RootdexError
from rootdex.classifier.algorithms import ALGORITHMS

if TYPE_CHECKING:
    from rootdex.analysis.word_lists import WordLists
    from rootdex.classifier import Settings


def _option(metavar: str, help_text: str) -> Any:
    return typer.Option(metavar=metavar, help=help_text, rich_help_panel="Training")


@dataclass
class TrainingOptions:
    strategy: Annotated[
        str | None, _option("S", "Such as lemma or longest+stop+first4. Commas join several.")
    ] = None
    classifier: Annotated[
        str | None, _option("NAME", f"One of {', '.join(ALGORITHMS)}. The default is auto.")
    ] = None
    top_terms: Annotated[
        float | None, _option("FRACTION", "Keep this share of each article's terms, such as 0.2.")
    ] = None
    idf: Annotated[str | None, _option("log|raw|none", "How much more rare terms weigh.")] = None
    min_df: Annotated[int | None, _option("N", "Drop terms found in fewer articles.")] = None
    max_df: Annotated[
        float | None, _option("N", "Drop terms found in more articles. Up to 1, it is a share.")
    ] = None
    max_categories: Annotated[int | None, _option("N", "Drop terms found in more categories.")] = (
        None
    )
    max_terms: Annotated[int | None, _option("N", "Keep only the most useful terms.")] = None
    config: Annotated[
        Path | None, _option("FILE", "Settings as JSON, from `rootdex tune`. Options override it.")
    ] = None

    def changes(self) -> dict[str, Any]:
        """The settings that the user gave, for `Settings.from_dict` or `dataclasses.replace`."""
        given = {each.name: getattr(self, each.name) for each in fields(self)}
        stored = _read_config(given.pop("config")) if self.config else {}
        return stored | {name: value for name, value in given.items() if value is not None}

    def settings(self, language: str | None, word_lists: "WordLists | None" = None) -> "Settings":
        """For a new model. With no language, that of the --config file is used."""
        from rootdex.classifier import Settings

        values = self.changes()
        if language and values.setdefault("language", language) != language:
            raise RootdexError(
                f"{self.config} is for the language {values['language']!r}, not {language!r}. "
                "Tune again on these articles, or leave out --config."
            )
        return Settings.from_dict(values | ({"word_lists": word_lists} if word_lists else {}))


def _read_config(path: Path) -> dict[str, Any]:
    from rootdex.analysis.language import LANGUAGES
    from rootdex.classifier import Settings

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
