"""The options that narrow a search."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from rootdex.indexer import Query


@dataclass
class FilterOptions:
    category: Annotated[
        list[str] | None,
        typer.Option(
            "--category", "-c", help="Only this one, with its sub-sections. Repeat for more."
        ),
    ] = None
    date_from: Annotated[
        str | None, typer.Option("--from", metavar="DATE", help="2025-07-23, 2025-07 or 2025.")
    ] = None
    date_to: Annotated[
        str | None, typer.Option("--to", metavar="DATE", help="The last day, month or year.")
    ] = None
    where: Annotated[
        list[str] | None, typer.Option(metavar="FIELD=VALUE", help="Filter on any other column.")
    ] = None
    labelled_by: Annotated[
        str | None, typer.Option(metavar="editor|model", help="Who set the category.")
    ] = None
    copies_of: Annotated[
        str | None, typer.Option(metavar="ID", help="Only this article and its copies.")
    ] = None
    match: Annotated[
        str, typer.Option(metavar="all|any", help="Whether an article needs every word.")
    ] = "all"

    def conditions(self) -> list[str]:
        """The values that were given, apart from `match`, which selects nothing by itself."""
        single = self.date_from, self.date_to, self.labelled_by, self.copies_of
        return [*(self.category or ()), *(self.where or ()), *(v for v in single if v is not None)]

    def query(self, text: str) -> "Query":
        from rootdex.indexer import Query, parse_where

        where = tuple(map(parse_where, self.where or ()))
        categories = tuple(self.category or ())
        return Query(
            text,
            categories,
            self.date_from,
            self.date_to,
            where,
            self.labelled_by,
            match=self.match,
            copies_of=self.copies_of,
        )
