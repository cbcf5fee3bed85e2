"""The options of every command that reads articles, and its report of bad records."""

import pickle
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from io import BufferedRandom
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rootdex.analysis.errors import RootdexError
from rootdex.cli.console import show, show_json, tell
from rootdex.indexer.article import Article

if TYPE_CHECKING:
    from rootdex.indexer.readers import ReadOptions, Rejection
    from rootdex.indexer.readers.rejects_file import RejectsFile

SOME_REJECTED = 3
_REJECTIONS_SHOWN = 10
_ARTICLES_SHOWN = 3
_CATEGORIES_SHOWN = 30

Paths = Annotated[
    list[str],
    typer.Argument(metavar="PATH...", help="Files or folders of articles; - is standard input."),
]


class Articles(Iterator[Article]):
    """The articles that a command reads, and an account of those that went wrong."""

    def __init__(
        self, paths: Sequence[str | Path], options: "ReadOptions", saved: "RejectsFile | None"
    ) -> None:
        from rootdex.indexer.readers.reading import Reading

        self.rejected = 0
        self._paths, self._options, self._saved = paths, options, saved
        self._reading = Reading(paths, options, self._report)
        self.summary = self._reading.summary
        self._articles = iter(self._reading)
        self._refused: dict[str, str] = {}
        self._piped: BufferedRandom | None = None
        # The cluster may refuse an article long after it was read. Files can be read again to
        # find it, but what comes through a pipe has to be kept.
        again = all(str(p) != "-" and (Path(p).is_file() or Path(p).is_dir()) for p in paths)
        if saved and not again and not options.keep_repeats:
            self._piped = tempfile.TemporaryFile()  # noqa: SIM115

    def __next__(self) -> Article:
        article = next(self._articles)
        if self._piped:
            pickle.dump((article.id, self._reading.rejection("")), self._piped)
        return article

    def reject(self, article_id: str, reason: str) -> None:
        """For an article that the cluster refused. It is reported and saved at the end."""
        self._refused[article_id] = reason

    def finish(self) -> None:
        from rootdex.indexer.readers import Rejection

        if self._refused:
            with suppress(RootdexError):
                for article_id, place in self._read_again():
                    if article_id in self._refused:
                        self._report(replace(place, reason=self._refused.pop(article_id)))
                    if not self._refused:
                        break
        for article_id, reason in self._refused.items():
            self._report(Rejection(f"article {article_id}", None, reason))
        if self._piped:
            self._piped.close()
        summary = self.summary
        if summary.repeats:
            tell(f"Exact repeats, read only once: {summary.repeats:,}.")
        if summary.skipped:
            tell(f"Skipped as not articles: {summary.skipped:,}, such as {summary.first_skipped}.")
        if self.rejected:
            path = self._saved and self._saved.path
            remedy = f" Mend them in {path}, and give that file as the input." if path else ""
            tell(f"Rejected: {self.rejected:,}.{remedy}")

    def _read_again(self) -> Iterator[tuple[str, "Rejection"]]:
        from rootdex.indexer.readers.reading import Reading

        if self._piped:
            self._piped.seek(0)
            while self._piped.peek(1):
                yield pickle.load(self._piped)
        elif "-" not in map(str, self._paths):
            reading = Reading(self._paths, self._options, lambda rejection: None)
            for article in reading:
                yield article.id, reading.rejection("")

    def _report(self, rejection: "Rejection") -> None:
        self.rejected += 1
        if self.rejected <= _REJECTIONS_SHOWN:
            tell(str(rejection))
        elif self.rejected == _REJECTIONS_SHOWN + 1:
            tell("Further rejections are not shown.")
        if self._saved:
            self._saved.add(rejection)


def _as_record(article: Article) -> dict[str, Any]:
    fields = asdict(article)
    fields["category"] = fields.pop("categories")
    return {**fields.pop("extra"), **{name: value for name, value in fields.items() if value}}


def _option(metavar: str, help_text: str) -> Any:
    return typer.Option(metavar=metavar, help=help_text, rich_help_panel="Input")


def _column(holds: str) -> Any:
    return _option("NAME", f"The column with the {holds}.")


@dataclass
class InputOptions:
    format: Annotated[
        str | None,
        _option("FORMAT", "jsonl, json, csv, xlsx, parquet, feed, html, text, lines or fasttext."),
    ] = None
    encoding: Annotated[str | None, _option("NAME", "Such as utf-8 or cp1254.")] = None
    text_column: Annotated[str | None, _column("text")] = None
    title_column: Annotated[str | None, _column("title, or none")] = None
    category_column: Annotated[str | None, _column("category, or none")] = None
    date_column: Annotated[str | None, _column("date, or none")] = None
    id_column: Annotated[str | None, _column("id, or none")] = None
    url_column: Annotated[str | None, _column("URL, or none")] = None
    date_order: Annotated[str | None, _option("dmy|mdy|ymd", "How to read 01/02/2024.")] = None
    rejects: Annotated[
        Path | None, _option("FILE", "Save bad records here, not in rootdex-rejects.jsonl.")
    ] = None

    @contextmanager
    def read(
        self, paths: Sequence[str | Path], language: str | None, keep_repeats: bool = False
    ) -> Iterator[Articles]:
        """Do the command's work in the block. Leaving it exits with 3 if anything was rejected."""
        from rootdex.indexer.readers.rejects_file import RejectsFile

        options = self._read_options(language, keep_repeats)
        with closing(RejectsFile(self.rejects)) as saved, _reported(paths, options, saved) as found:
            yield found

    def preview(self, paths: Sequence[str | Path], language: str | None, as_json: bool) -> None:
        """Show how the input would be read, and write nothing."""
        first: list[dict[str, Any]] = []
        counts: Counter[str] = Counter()
        unlabelled = 0
        with _reported(paths, self._read_options(language), None) as articles:
            for article in articles:
                counts.update(article.categories)
                unlabelled += not article.categories
                if len(first) < _ARTICLES_SHOWN:
                    first.append(_as_record(article))
            findings = {
                "inputs": [asdict(kind) for kind in articles.summary.kinds.values()],
                "articles": articles.summary.articles,
                "rejected": articles.rejected,
                "repeats": articles.summary.repeats,
                "first_articles": first,
                "categories": dict(counts.most_common()),
                "without_category": unlabelled,
            }
            (show_json if as_json else _show_findings)(findings)

    def _read_options(self, language: str | None, keep_repeats: bool = False) -> "ReadOptions":
        from rootdex.indexer.readers import ReadOptions

        given = {name: value for name, value in asdict(self).items() if name != "rejects"}
        return ReadOptions(language, keep_repeats=keep_repeats, **given)


@contextmanager
def _reported(
    paths: Sequence[str | Path], options: "ReadOptions", saved: "RejectsFile | None"
) -> Iterator[Articles]:
    articles = Articles(paths, options, saved)
    try:
        yield articles
    finally:
        articles.finish()
    if articles.rejected:
        raise typer.Exit(SOME_REJECTED)


def _show_findings(findings: dict[str, Any]) -> None:
    for kind in findings["inputs"]:
        more = f" and {kind['files'] - 1:,} more" if kind["files"] > 1 else ""
        show(f"{kind['first_file']}{more}")
        show(f"  format    {kind['format']}")
        if kind["encoding"]:
            show(f"  encoding  {kind['encoding']}")
        roles = (
            name if name == role else f"{name} ({role})" for role, name in kind["columns"].items()
        )
        show(f"  columns   {', '.join([*roles, *kind['other_columns']])}")
    for record in findings["first_articles"]:
        show()
        for name, value in record.items():
            text = ", ".join(value) if name == "category" else str(value)
            line = " ".join(text[:1000].split())
            show(f"  {name:9} {line[:100]}{'...' if line[100:] else ''}")
    show(f"\nArticles: {findings['articles']:,}")
    counts = list(findings["categories"].items())
    for name, count in counts[:_CATEGORIES_SHOWN]:
        show(f"  {count:>9,}  {name}")
    if rest := counts[_CATEGORIES_SHOWN:]:
        show(f"  and {len(rest):,} more categories")
    if findings["without_category"]:
        show(f"  {findings['without_category']:>9,}  without a category")
