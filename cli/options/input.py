"""The options of every command that reads articles, and its report of bad records."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rootdex.cli.console import TerminalProgress, show, show_json
from rootdex.cli.options.groups import option
from rootdex.indexer import readers

if TYPE_CHECKING:
    from rootdex.indexer.readers import Preview, ReadOptions, TrackedReading

SOME_REJECTED = 3
_CATEGORIES_SHOWN = 30
_option = partial(option, panel="Input")

Paths = Annotated[
    list[str],
    typer.Argument(metavar="PATH...", help="Files or folders of articles; - is standard input."),
]


def _column(holds: str) -> Any:
    return _option("NAME", f"The column with the {holds}.")


@dataclass
class InputOptions:
    format: Annotated[
        str | None,
        _option(
            "FORMAT",
            "jsonl, json, csv, xlsx, parquet, feed, wordpress, ghost, newsml, nitf, html, "
            "text, lines or fasttext.",
        ),
    ] = None
    encoding: Annotated[str | None, _option("NAME", "Such as utf-8 or cp1254.")] = None
    text_column: Annotated[str | None, _column("text")] = None
    title_column: Annotated[str | None, _column("title, or none")] = None
    category_column: Annotated[str | None, _column("category, or none")] = None
    date_column: Annotated[str | None, _column("date, or none")] = None
    id_column: Annotated[str | None, _column("id, or none")] = None
    url_column: Annotated[str | None, _column("URL, or none")] = None
    summary_column: Annotated[str | None, _column("lead to search with the text, or none")] = None
    tags_column: Annotated[str | None, _column("tags")] = None
    unpublished: Annotated[
        bool,
        typer.Option(
            "--unpublished",
            help="Read drafts, private posts and the like too.",
            rich_help_panel="Input",
        ),
    ] = False
    id_prefix: Annotated[
        str | None, _option("TEXT", "Put this before each id that a file gives.")
    ] = None
    date_order: Annotated[str | None, _option("dmy|mdy|ymd", "How to read 01/02/2024.")] = None
    rejects: Annotated[
        Path | None, _option("FILE", "Save bad records here, not in rootdex-rejects.jsonl.")
    ] = None

    @contextmanager
    def read(
        self,
        paths: Sequence[str | Path],
        language: str | None,
        keep_repeats: bool = False,
        take_downs: bool = False,
    ) -> Iterator["TrackedReading"]:
        """Do the command's work in the block. Leaving it exits with 3 if anything was rejected."""
        options = replace(self._read_options(language, keep_repeats), take_downs=take_downs)
        articles = readers.TrackedReading(paths, options, TerminalProgress(), rejects=self.rejects)
        with closing(articles):
            yield articles
        if articles.rejected:
            raise typer.Exit(SOME_REJECTED)

    def preview(self, paths: Sequence[str | Path], language: str | None, as_json: bool) -> None:
        findings = readers.preview(paths, self._read_options(language), TerminalProgress())
        show_json(findings) if as_json else _show_findings(findings)
        if findings["rejected"]:
            raise typer.Exit(SOME_REJECTED)

    def _read_options(self, language: str | None, keep_repeats: bool = False) -> "ReadOptions":
        given = {name: value for name, value in asdict(self).items() if name != "rejects"}
        return readers.ReadOptions(language, keep_repeats=keep_repeats, **given)


def _show_findings(findings: "Preview") -> None:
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
    if findings["withdrawals"]:
        show(f"Notices that withdraw a story: {findings['withdrawals']:,}")
