"""`search` and `export`."""

import gzip
import sys
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from rootdex.analysis import RootdexError, replacing
from rootdex.cli.console import show, show_json, tell
from rootdex.cli.options.cluster import ClusterOptions, IndexNames, open_archives
from rootdex.cli.options.common import AsJson
from rootdex.cli.options.filters import FilterOptions
from rootdex.cli.search_results import show_articles, show_columns, show_lines, show_search
from rootdex.indexer import exact_json

Words = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="QUERY", help='Words, "phrases", -excluded, OR, word*. With none, all articles.'
    ),
]


def search(
    names: IndexNames,
    filters: FilterOptions,
    cluster: ClusterOptions,
    words: Words = None,
    size: Annotated[int, typer.Option(min=0, metavar="N", help="How many hits to show.")] = 10,
    sort: Annotated[
        str,
        typer.Option(metavar="ORDER", help="relevance, newest (or date), oldest or confidence."),
    ] = "relevance",
    facet: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="Count the hits by this column too. Repeat for more."),
    ] = None,
    facet_size: Annotated[
        int, typer.Option(min=0, metavar="N", help="How many of a column's values to list.")
    ] = 20,
    facet_search: Annotated[
        str | None, typer.Option(metavar="TEXT", help="List only the values that contain this.")
    ] = None,
    fold: Annotated[
        bool, typer.Option("--fold", help="Show the copies of a story as one hit.")
    ] = False,
    related: Annotated[
        str | None, typer.Option(metavar="ID", help="Print the articles most like this one.")
    ] = None,
    complete: Annotated[
        bool, typer.Option("--complete", help="Print ways to finish the query's last word.")
    ] = False,
    columns: Annotated[
        bool, typer.Option("--columns", help="Print the archive's columns and likely facets.")
    ] = False,
    engine_query: Annotated[
        bool, typer.Option("--engine-query", help="Print the request's body, and do not send it.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Search by root, with a count for each category. The query - reads one query a line.

    Example: rootdex search öğrenci --index news --category spor --from 2025
    """
    asked = replace(
        filters.query(" ".join(words or ())),
        size=size,
        sort="newest" if sort == "date" else sort,
        facets=("topic", *(facet or ())),
        facet_size=facet_size,
        facet_search=facet_search or "",
        fold=fold,
    )
    if (related is not None) + complete + columns + engine_query > 1:
        raise RootdexError("Give only one of --related, --complete, --columns and --engine-query.")
    if (related is not None or complete or columns) and (
        filters != FilterOptions() or (words and not complete)
    ):
        raise RootdexError(
            "That option looks at the whole archive. Leave out the search's filters and words."
        )
    archive = open_archives(names, cluster)

    from rootdex.indexer import Archive

    if columns:
        return (show_json if as_json else show_columns)(archive.columns())
    if complete:
        return (show_json if as_json else show_lines)(archive.complete(asked.text, size))
    if related is not None:
        if not isinstance(archive, Archive):
            raise RootdexError("--related takes one archive. Name the article's own with --index.")
        return (show_json if as_json else show_articles)(archive.related(related, size))
    if engine_query:
        return show_json(archive.engine_query(asked))
    if asked.text != "-":
        return (show_json if as_json else show_search)(archive.search(asked))

    from rootdex.indexer.readers import read_lines

    for line in read_lines("-", archive.language if isinstance(archive, Archive) else None):
        result = archive.search(replace(asked, text=line))
        if as_json:
            show_json(result)
        else:
            show(f"> {line.strip()}")
            show_search(result)
            show()
        sys.stdout.flush()
    return None


def export(
    names: IndexNames,
    filters: FilterOptions,
    cluster: ClusterOptions,
    words: Words = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Not standard output. May end in .gz."),
    ] = None,
) -> None:
    """Write all articles, or a search's, as JSON Lines that `index` reads back.

    Example: rootdex export --index news --output articles.jsonl.gz
    """
    query = filters.query(" ".join(words or ()))
    count = 0
    with ExitStack() as stack:
        stream = stack.enter_context(replacing(output)) if output else sys.stdout.buffer
        write = stream.write
        if output and output.suffix == ".gz":
            write = stack.enter_context(gzip.GzipFile("", "wb", 4, stream)).write
        for record in open_archives(names, cluster).export(query):
            write(exact_json.dumps(record) + b"\n")
            count += 1
    tell(f"Exported {count:,} articles.")


COMMANDS = [search, export]
