"""A user's search."""

import calendar
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from datetime import date
from typing import Any, Never

from rootdex.indexer.readers.dates import readings
from rootdex.indexer.schema.metadata import Metadata
from rootdex.indexer.search.arguments import (
    BadQuery as BadQuery,
    as_choice,
    as_conditions,
    as_date,
    as_flag,
    as_size,
    as_string,
    as_strings,
)
from rootdex.indexer.threads import chunks

Clause = dict[str, Any]

SORTS = ("relevance", "newest", "oldest", "confidence")
MATCHES = ("all", "any")
LABEL_SOURCES = ("editor", "model")
MAX_QUERY_CHARACTERS = 2000
MAX_FILTERS = 100
MAX_FACETS = 20
MAX_FACET_SIZE = 10_000
EVERYTHING: Clause = {"match_all": {}}
NOTHING: Clause = {"match_none": {}}

_LONGEST_FACET_NAME = 300  # it goes into a pattern, and the engine limits those
_IDS_A_QUERY = 10_000  # Elasticsearch refuses more
_YEAR_OR_MONTH = re.compile(r"([1-9]\d{3})(?:-(0[1-9]|1[0-2]))?", re.ASCII)


@dataclass(frozen=True, init=False)
class Query:
    """docs/search.md describes the fields, and what each may be given as."""

    text: str
    categories: tuple[str, ...]
    date_from: str | None
    date_to: str | None
    where: tuple[tuple[str, str], ...]
    labelled_by: str | None
    sort: str
    size: int
    after: str | None
    before: str | None
    facets: tuple[str, ...]
    match: str
    facet_size: int
    facet_search: str
    fold: bool
    copies_of: str | None

    def __init__(
        self,
        text: str | None = "",
        categories: str | Iterable[str] | None = (),
        date_from: str | date | int | None = None,
        date_to: str | date | int | None = None,
        where: Mapping[str, Any] | str | Iterable[str | tuple[str, Any]] | None = (),
        labelled_by: str | None = None,
        sort: str = "relevance",
        size: int = 10,
        after: str | None = None,
        before: str | None = None,
        facets: str | Iterable[str] | None = ("topic",),
        match: str = "all",
        facet_size: int = 20,
        facet_search: str | None = "",
        fold: bool = False,
        copies_of: str | None = None,
        **unknown: Never,
    ) -> None:
        for name in unknown:
            as_choice("search option", name, tuple(each.name for each in fields(self)))
        source = as_string("labelled_by", labelled_by)
        vars(self).update(
            text=as_string("text", text),
            categories=as_strings("categories", categories),
            date_from=as_date("date_from", date_from),
            date_to=as_date("date_to", date_to),
            where=as_conditions(where),
            labelled_by=as_choice("labelled_by", source, LABEL_SOURCES) if source else None,
            sort=as_choice("sort", sort, SORTS),
            size=as_size("size", size),
            after=as_string("after", after) or None,
            before=as_string("before", before) or None,
            facets=tuple(dict.fromkeys(as_strings("facets", facets))),
            match=as_choice("match", match, MATCHES),
            facet_size=as_size("facet size", facet_size),
            facet_search=as_string("facet_search", facet_search).strip(),
            fold=as_flag("fold", fold) and not copies_of,
            copies_of=as_string("copies_of", copies_of) or None,
        )
        if len(self.facets) > MAX_FACETS:
            raise BadQuery(f"A search takes up to {MAX_FACETS} facets. Give fewer.")
        if any(len(name) > _LONGEST_FACET_NAME for name in self.facets):
            raise BadQuery(f"A facet's name has up to {_LONGEST_FACET_NAME} characters. Check it.")
        if self.facet_size > MAX_FACET_SIZE:
            raise BadQuery(f"A facet lists up to {MAX_FACET_SIZE:,} values. Ask for fewer.")
        if self.after and self.before:
            raise BadQuery("A page cannot be both after one cursor and before another. Give one.")
        if len(self.categories) + len(self.where) > MAX_FILTERS:
            raise BadQuery(f"A search takes up to {MAX_FILTERS} filters. Give fewer.")
        values = [self.text, *self.categories, *(part for pair in self.where for part in pair)]
        values += [*self.facets, self.facet_search, self.copies_of or ""]
        if max(map(len, values)) > MAX_QUERY_CHARACTERS:
            raise BadQuery(f"A query can have {MAX_QUERY_CHARACTERS:,} characters. Shorten it.")
        if re.search("[\ud800-\udfff]", "".join(values)):
            raise BadQuery("The query is not valid UTF-8. Check the terminal's encoding.")

    @classmethod
    def of(cls, query: "Query | str | None" = "", **options: Any) -> "Query":
        """From its text or from another query, with `options` over it."""
        given = vars(query) if isinstance(query, Query) else {"text": query}
        return cls(**given | options)

    @property
    def has_words(self) -> bool:
        return self.text.strip() not in ("", "*")

    @property
    def has_dates(self) -> bool:
        return bool(self.date_from or self.date_to)


def any_of(clauses: list[Clause]) -> Clause:
    return {"bool": {"should": clauses, "minimum_should_match": 1}}


def all_of(*clauses: Clause) -> Clause:
    return {"bool": {"filter": list(clauses)}}


def none_of(*clauses: Clause) -> Clause:
    return {"bool": {"must_not": list(clauses)}}


def with_ids(ids: Sequence[str]) -> Clause:
    each = [{"ids": {"values": some}} for some in chunks(ids, _IDS_A_QUERY)]
    return any_of(each) if each else NOTHING


def no_date_field(metadata: Metadata) -> BadQuery:
    return BadQuery(f"{metadata.name} has no date field. Adopt it again with --date-field.")


def with_plain_dates(query: Query, archives: Collection[Metadata]) -> Query:
    """With its range as two ISO days. A month may be named in any of the archives' languages."""
    if not query.has_dates:
        return query
    if not any(each.day_field for each in archives):
        raise no_date_field(next(iter(archives)))
    languages = {each.language for each in archives}
    first = query.date_from and _days(query.date_from, languages)[0]
    last = query.date_to and _days(query.date_to, languages)[1]
    if first and last and first > last:
        raise BadQuery(f"The range starts on {first}, after its end on {last}. Swap the dates.")
    return replace(query, date_from=first, date_to=last)


def day_range(metadata: Metadata, query: Query) -> Clause | None:
    """The query's dates must be plain."""
    if not query.has_dates:
        return None
    if metadata.day_field is None:
        return NOTHING
    ends = {key: day for key, day in (("gte", query.date_from), ("lte", query.date_to)) if day}
    bounds = {key: f"{day}||/d" for key, day in ends.items()}
    in_range = {"range": {metadata.day_field: bounds | {"format": "strict_date"}}}
    if metadata.adopted:
        return in_range
    # A partial update changes the date but not the stored day. The engine's own day for the date
    # is never more than one from the written day, so it settles all but the edges.
    inner, outer = (
        {
            "range": {
                "date": {"format": "strict_date"} | {k: f"{d}||{s[k]}1d/d" for k, d in ends.items()}
            }
        }
        for s in ({"gte": "+", "lte": "-"}, {"gte": "-", "lte": "+"})
    )
    return any_of([inner, {"bool": {"filter": [in_range, outer]}}])


def _days(written: str, languages: Iterable[str]) -> tuple[str, str]:
    """The first and last day of a year, a month or a day."""
    if period := _YEAR_OR_MONTH.fullmatch(written.strip()):
        year, first, last = period[1], period[2] or "01", period[2] or "12"
        length = calendar.monthrange(int(year), int(last))[1]
        return f"{year}-{first}-01", f"{year}-{last}-{length}"
    with suppress(ValueError):
        if (day := date.fromisoformat(written).isoformat()) == written and day >= "1000":
            return day, day
    try:
        found = (readings(written.strip(), language) for language in languages)
        days = {moment[:10] for each in found for moment in each.values() if moment}
    except (ValueError, OverflowError):
        days = set()
    if len(days) != 1:
        fault = "could be more than one day" if days else "is not a date"
        raise BadQuery(f"{written[:40]!r} {fault}. Write it as 2025-07-23, 2025-07 or 2025.")
    day = days.pop()
    return day, day
