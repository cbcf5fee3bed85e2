"""Options that many commands share."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rootdex.analysis import LANGUAGES, RootdexError
from rootdex.cli.options.groups import option

if TYPE_CHECKING:
    from rootdex.analysis import WordLists

_LANGUAGE = typer.Option(
    "--language", "-l", metavar="|".join(LANGUAGES), help="The articles' language."
)
Language = Annotated[str, _LANGUAGE]
OptionalLanguage = Annotated[str | None, _LANGUAGE]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON for programs.")]

_INDEX = typer.Option("--index", "-i", metavar="NAME", help="The archive's name in the cluster.")
IndexName = Annotated[str, _INDEX]
OptionalIndexName = Annotated[str | None, _INDEX]


_list_option = partial(option, "FILE", panel="Word lists")


@dataclass
class WordListOptions:
    stop_words: Annotated[Path | None, _list_option("Words to drop, one a line.")] = None
    protected_words: Annotated[Path | None, _list_option("Words never to root, one a line.")] = None
    overrides: Annotated[Path | None, _list_option("Lines of `word => root`.")] = None

    def read(self, language: str) -> "WordLists | None":
        """The lists, or None where no file is given."""
        from rootdex.indexer.readers import read_word_lists

        files = (self.stop_words, self.protected_words, self.overrides)
        return read_word_lists(language, *files) if any(files) else None

    def emptied(self, lists: "WordLists | None") -> list[str]:
        """The lists whose file has no entry."""
        files = {
            "stop": self.stop_words,
            "protected": self.protected_words,
            "overrides": self.overrides,
        }
        return [name for name, path in files.items() if path and not getattr(lists, name)]


def check_output(output: Path, option_name: str, inputs: list[str]) -> None:
    if output.is_dir():
        raise RootdexError(f"{output} is a folder. Give {option_name} a file name.")
    if output.exists() and any(Path(path).exists() and output.samefile(path) for path in inputs):
        raise RootdexError(f"{output} is also an input. Give {option_name} another name.")
