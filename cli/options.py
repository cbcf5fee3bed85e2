"""Options that many commands share."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from rootdex.analysis.word_lists import WordLists

_LANGUAGE = typer.Option("--language", "-l", metavar="tr|eu", help="The articles' language.")
Language = Annotated[str, _LANGUAGE]
OptionalLanguage = Annotated[str | None, _LANGUAGE]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON for programs.")]

_INDEX = typer.Option("--index", "-i", metavar="NAME", help="The archive's name in the cluster.")
IndexName = Annotated[str, _INDEX]
OptionalIndexName = Annotated[str | None, _INDEX]


def _list_option(help_text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(
        metavar="FILE", help=help_text, rich_help_panel="Word lists"
    )
    return option


@dataclass
class WordListOptions:
    stop_words: Annotated[Path | None, _list_option("Words to drop, one a line.")] = None
    protected_words: Annotated[Path | None, _list_option("Words never to root, one a line.")] = None
    overrides: Annotated[Path | None, _list_option("Lines of `word => root`.")] = None

    def read(self, language: str) -> "WordLists | None":
        """The lists, or None where no file is given."""
        from rootdex.indexer.word_list_files import read_word_lists

        files = (self.stop_words, self.protected_words, self.overrides)
        return read_word_lists(language, *files) if any(files) else None
