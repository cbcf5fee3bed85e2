"""What the experiment commands run on, how it is divided, and the grid to try."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, make_dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from rootdex.analysis import RootdexError, WordLists
from rootdex.classifier import TRAINING_OPTIONS
from rootdex.cli.console import TerminalProgress, tell
from rootdex.cli.options.cluster import ClusterOptions
from rootdex.cli.options.common import (
    OptionalIndexName,
    OptionalLanguage,
    WordListOptions,
    check_output,
)
from rootdex.cli.options.groups import option
from rootdex.cli.options.input import InputOptions
from rootdex.indexer import Article

if TYPE_CHECKING:
    from rootdex.analysis import WordCounts
    from rootdex.classifier.experiments import Study

_PATHS = typer.Argument(metavar="PATH", help="Files or folders of articles, or give --index.")


_scoring = partial(option, panel="What is scored")


class Material(NamedTuple):
    """Known before any article is read, so that a wrong option is refused at once."""

    language: str
    word_lists: WordLists | None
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
        check_output(output, option, [*(self.paths or []), *(self.test or [])])

    @contextmanager
    def open(
        self,
        source: InputOptions,
        cluster: ClusterOptions,
        lists: WordListOptions,
        usual_language: str | None = None,
    ) -> Iterator[Material]:
        """Do the command's work in the block, as with `InputOptions.read`."""
        from rootdex.classifier.experiments import check_division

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
            (lists.read(archive.language) or WordLists()).over(archive.word_lists),
            lambda share: self._divide(*archive.labelled_counts(), share),
        )

    def _from_files(
        self, language: str, train: Iterable[Article], test: Iterable[Article], share: float | None
    ) -> "Study":
        from rootdex.indexer import count_articles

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
        from rootdex.classifier.experiments import Study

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


def _axis(name: str) -> tuple[str, Any, None]:
    help_text = TRAINING_OPTIONS[name].help
    if name == "strategy":
        help_text = "Repeat this one: a comma joins strategies."
    described = option("VALUES", help_text, panel="Grid: values with commas between, or `default`")
    return name, Annotated[list[str] | None, described], None


# Experiments learn from labels alone.
_VARIED = [
    name for name, each in TRAINING_OPTIONS.items() if each.help and name != "max_unlabelled"
]
_Axes: Any = make_dataclass("_Axes", map(_axis, _VARIED))


class GridOptions(_Axes):  # type: ignore[misc]
    def axes(self) -> dict[str, list[Any]]:
        return {
            name: [
                _value(name, text.strip())
                for each in given
                for text in ([each] if name == "strategy" else each.split(","))
            ]
            for name, given in asdict(self).items()
            if given
        }


def _value(name: str, text: str) -> Any:
    kind = TRAINING_OPTIONS[name].kind
    try:
        return TRAINING_OPTIONS[name].default if text == "default" else kind(text)
    except ValueError:
        wanted = "whole numbers, like 2,5" if kind is int else "numbers, like 0.2,0.05"
        raise RootdexError(f"--{name.replace('_', '-')} takes {wanted}, not {text!r}.") from None
