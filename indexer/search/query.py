"""A user's search."""

import calendar
import re
from dataclasses import dataclass
from typing import Any

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.readers.dates import readings
from rootdex.indexer.schema.metadata import Metadata

Clause = dict[str, Any]

SORTS = ("relevance", "newest", "oldest", "confidence")
MATCHES = ("all", "any")
LABEL_SOURCES = ("editor", "model")
MAX_QUERY_CHARACTERS = 2000
MAX_FILTERS = 100

_YEAR_OR_MONTH = re.compile(r"([1-9]\d{3})(?:-(0[1-9]|1[0-2]))?", re.ASCII)


class BadQuery(RootdexError):  # noqa: N818
    """The search itself is at fault, not the archive."""


@dataclass(frozen=True)
class Query:
    text: str = ""
    """Words, "phrases" and operators, as docs/search.md describes. Empty matches all."""
    categories: tuple[str, ...] = ()
    """Any of them."""
    date_from: str | None = None
    date_to: str | None = None
    """A day, a month (2025-07) or a year. Both ends are included."""
    where: tuple[tuple[str, str], ...] = ()
    """Field and value. Values for one field are alternatives."""
    labelled_by: str | None = None
    sort: str = "relevance"
    """`confidence` puts the least certain first. With no words, `relevance` is `newest`."""
    size: int = 10
    after: str | None = None
    before: str | None = None
    """A result's `next` and `previous`."""
    facets: tuple[str, ...] = ("topic",)
    match: str = "all"
    """`any` finds articles with any of the words."""

    def __post_init__(self) -> None:
        chosen: list[tuple[str, str, tuple[str, ...]]] = [
            ("sort", self.sort, SORTS),
            ("match", self.match, MATCHES),
        ]
        if self.labelled_by:
            chosen.append(("labelled_by", self.labelled_by, LABEL_SOURCES))
        for name, value, allowed in chosen:
            if value not in allowed:
                raise BadQuery(f"Unknown {name} {value!r}. Use one of: {', '.join(allowed)}.")
        if self.size < 0:
            raise BadQuery(f"The size cannot be {self.size}. Give 0 or more.")
        if len(self.categories) + len(self.where) > MAX_FILTERS:
            raise BadQuery(f"A search takes up to {MAX_FILTERS} filters. Give fewer.")
        values = [self.text, *self.categories, *(part for pair in self.where for part in pair)]
        if max(map(len, values)) > MAX_QUERY_CHARACTERS:
            raise BadQuery(f"A query can have {MAX_QUERY_CHARACTERS:,} characters. Shorten it.")
        if re.search("[\ud800-\udfff]", "".join(values)):
            raise BadQuery("The query is not valid UTF-8. Check the terminal's encoding.")

    @property
    def has_words(self) -> bool:
        return self.text.strip() not in ("", "*")


def parse_where(condition: str) -> tuple[str, str]:
    name, equals, value = condition.partition("=")
    if not (equals and name.strip()):
        raise BadQuery(f"Write the filter {condition!r} as FIELD=VALUE, such as author=Ajans.")
    return name.strip(), value.strip()


def any_of(clauses: list[Clause]) -> Clause:
    return {"bool": {"should": clauses, "minimum_should_match": 1}}


def day_range(metadata: Metadata, query: Query) -> Clause | None:
    if not (query.date_from or query.date_to):
        return None
    if metadata.day_field is None:
        raise BadQuery(f"{metadata.name} has no date field. Adopt it again with --date-field.")
    first = query.date_from and _days(query.date_from, metadata.language)[0]
    last = query.date_to and _days(query.date_to, metadata.language)[1]
    if first and last and first > last:
        raise BadQuery(f"The range starts on {first}, after its end on {last}. Swap the dates.")
    ends = {key: day for key, day in (("gte", first), ("lte", last)) if day}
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


def _days(written: str, language: str) -> tuple[str, str]:
    """The first and last day of a year, a month or a day."""
    if period := _YEAR_OR_MONTH.fullmatch(written.strip()):
        year, first, last = period[1], period[2] or "01", period[2] or "12"
        length = calendar.monthrange(int(year), int(last))[1]
        return f"{year}-{first}-01", f"{year}-{last}-{length}"
    try:
        days = {moment[:10] for moment in readings(written.strip(), language).values() if moment}
    except (ValueError, OverflowError):
        days = set()
    if len(days) != 1:
        fault = "could be more than one day" if days else "is not a date"
        raise BadQuery(f"{written[:40]!r} {fault}. Write it as 2025-07-23, 2025-07 or 2025.")
    day = days.pop()
    return day, day
