"""What the experiment commands run on, how it is divided, and the grid to try."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from rootdex.analysis.errors import RootdexError
from rootdex.cli.connecting import ClusterOptions
from rootdex.cli.console import TerminalProgress, tell
from rootdex.cli.options import OptionalIndexName, OptionalLanguage, WordListOptions
from rootdex.cli.reading import InputOptions
from rootdex.indexer.article import Article

if TYPE_CHECKING:
    from rootdex.analysis.counts import WordCounts
    from rootdex.analysis.word_lists import WordLists
    from rootdex.classifier.experiments.study import Study

_PATHS = typer.Argument(metavar="PATH", help="Files or folders of articles, or give --index.")


def _scoring(metavar: str, help_text: str, **limits: Any) -> Any:
    return typer.Option(metavar=metavar, help=help_text, rich_help_panel="What is scored", **limits)


class Material(NamedTuple):
    """Known before any article is read, so that a wrong option is refused at once."""

    language: str
    word_lists: "WordLists | None"
    read: Callable[[float | None], "Study"]
    """Takes the share to hold out where the user chose no division."""


@dataclass
class StudyOptions:
    paths: Annotated[list[str] | None, _PATHS] = None
    language: OptionalLanguage = None
    index: OptionalIndexName = None
    test: Annotated[
        list[str] | None, _scoring("PATH", "Score these articles, and train on the others.")
    ] = None
    folds: Annotated[
        int | None, _scoring("K", "Cross-validate. The default is 10, up to 2,000 articles.")
    ] = None
    split: Annotated[
        float | None, _scoring("SHARE", "Hold out this share. Larger archives default to 0.25.")
    ] = None
    seed: Annotated[int, _scoring("N", "Another seed, another division.", min=0, max=10**9)] = 0

    @property
    def name(self) -> str:
        """With no folders, which a report that is passed on should not give away."""
        names = [Path(path).name or path for path in self.paths or []]
        return self.index or ", ".join(names[:3]) + (" and more" if names[3:] else "")

    def check_output(self, output: Path, option: str) -> None:
        if output.is_dir():
            raise RootdexError(f"{output} is a folder. Give {option} a file name.")
        inputs = map(Path, [*(self.paths or []), *(self.test or [])])
        if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
            raise RootdexError(f"{output} is also an input. Give {option} another name.")

    @contextmanager
    def open(
        self,
        source: InputOptions,
        cluster: ClusterOptions,
        lists: WordListOptions,
        usual_language: str | None = None,
    ) -> Iterator[Material]:
        """Do the command's work in the block, as with `InputOptions.read`."""
        from rootdex.classifier.experiments.study import check_division

        check_division(self.folds, self.split, bool(self.test))
        if bool(self.paths) == bool(self.index):
            raise RootdexError("Give either files of articles or --index NAME.")
        if self.index:
            yield self._from_index(self.index, cluster, lists)
            return
        if not (language := self.language or usual_language):
            raise RootdexError("Give the articles' language, as in --language tr.")
        with ExitStack() as readings:

            def labelled(paths: list[str] | None) -> Iterable[Article]:
                articles = readings.enter_context(source.read(paths, language)) if paths else ()
                return (article for article in articles if article.categories)

            def read(share: float | None) -> "Study":
                return self._from_files(language, labelled(self.paths), labelled(self.test), share)

            yield Material(language, lists.read(language), read)

    def _from_index(self, name: str, cluster: ClusterOptions, lists: WordListOptions) -> Material:
        from rootdex.indexer import Archive

        if self.test:
            raise RootdexError(
                "--test goes with files. Give --folds or --split, or `rootdex export` the index."
            )
        archive = Archive(name, cluster.connect(), TerminalProgress())
        if self.language not in (None, archive.language):
            raise RootdexError(
                f"The index {name} is in {archive.language!r}, not {self.language!r}. "
                "Leave out --language."
            )
        return Material(
            archive.language,
            lists.read(archive.language) or archive.word_lists,
            lambda share: self._divide(*archive.labelled_counts(), share),
        )

    def _from_files(
        self, language: str, train: Iterable[Article], test: Iterable[Article], share: float | None
    ) -> "Study":
        from rootdex.indexer.counting import count_articles

        train_size = 0

        def counted() -> Iterator[Article]:
            nonlocal train_size
            for article in train:
                train_size += 1
                yield article

        counts, labels = count_articles(language, chain(counted(), test), TerminalProgress())
        return self._divide(counts, labels, share, train_size if self.test else None)

    def _divide(
        self,
        counts: "WordCounts",
        labels: list[tuple[str, ...]],
        usual_share: float | None,
        first_test_row: int | None = None,
    ) -> "Study":
        from rootdex.classifier.experiments.study import Study

        share = self.split or (None if self.folds or self.test else usual_share)
        study = Study.of(
            counts,
            labels,
            folds=self.folds,
            test_share=share,
            first_test_row=first_test_row,
            seed=self.seed,
        )
        if study.corpus.left_out:
            tell(f"The {study.corpus.left_out:,} smallest categories were too many to score.")
        tell(study.describe())
        return study


def _axis(metavar: str, help_text: str) -> Any:
    panel = "Grid: values with commas between, or `default`"
    return typer.Option(metavar=metavar, help=help_text, rich_help_panel=panel)


Values = list[str] | None
_NUMBERS: dict[str, type] = {
    "top_terms": float,
    "min_df": int,
    "max_df": float,
    "max_categories": int,
    "max_terms": int,
}


@dataclass
class GridOptions:
    strategy: Annotated[Values, _axis("S", "Repeat this one: a comma joins strategies.")] = None
    classifier: Annotated[Values, _axis("NAMES", "Such as centroid,nb,winnow,svm,auto.")] = None
    top_terms: Annotated[Values, _axis("FRACTIONS", "Shares of each article's terms.")] = None
    idf: Annotated[Values, _axis("FORMS", "Any of log, raw and none.")] = None
    min_df: Annotated[Values, _axis("NUMBERS", "Drop terms found in fewer articles.")] = None
    max_df: Annotated[Values, _axis("NUMBERS", "Drop terms found in more articles.")] = None
    max_categories: Annotated[Values, _axis("NUMBERS", "Drop terms in more categories.")] = None
    max_terms: Annotated[Values, _axis("NUMBERS", "Keep only the most useful terms.")] = None

    def axes(self) -> dict[str, list[Any]]:
        return {
            name: [
                _value(name, text.strip())
                for option in given
                for text in ([option] if name == "strategy" else option.split(","))
            ]
            for name, given in asdict(self).items()
            if given
        }


def _value(name: str, text: str) -> Any:
    if text == "default":
        return "auto" if name == "classifier" else None
    try:
        return _NUMBERS.get(name, str)(text)
    except ValueError:
        wanted = "whole numbers, like 2,5" if _NUMBERS[name] is int else "numbers, like 0.2,0.05"
        raise RootdexError(f"--{name.replace('_', '-')} takes {wanted}, not {text!r}.") from None
