"""The facets that are no column. Each is counted under every filter but its own."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rootdex.indexer.schema.fields import BOOKKEEPING
from rootdex.indexer.schema.metadata import Metadata
from rootdex.indexer.schema.spellings import Spellings
from rootdex.indexer.search.periods import MOST_PERIODS, periods_in
from rootdex.indexer.search.query import Clause, Query, day_range
from rootdex.indexer.search.topics import (
    in_categories,
    topic_aggregations,
    topics_in,
)


@dataclass(frozen=True)
class Facet:
    chosen: Callable[[Metadata, Query, Spellings], Clause | None]
    """The filter that the query puts on it, if any."""
    aggregations: Callable[[Metadata, bool], Clause | None]
    """For an archive, and whether it is searched alone. None where it cannot count this."""
    counts: Callable[[list[Any], Spellings], Any]
    """From each archive's aggregation named `counts`."""


def facet_filters(metadata: Metadata, query: Query, spellings: Spellings) -> dict[str, Clause]:
    chosen = ((name, facet.chosen(metadata, query, spellings)) for name, facet in FACETS.items())
    return {name: clause for name, clause in chosen if clause}


def label_sources(metadata: Metadata) -> dict[str, Clause]:
    fields = metadata.fields
    topic = {"exists": {"field": fields.added("topic")}}
    edited = {"term": {f"{BOOKKEEPING}.labelled": True}}
    return {"editor": edited, "model": {"bool": {"filter": topic, "must_not": edited}}}


def facets_in(replies: list[dict[str, Any]], spellings: Spellings) -> dict[str, Any]:
    """From each archive's aggregations."""
    found = defaultdict(list)
    for reply in replies:
        for name in filter(FACETS.__contains__, reply):
            found[name].append(reply[name]["counts"])
    return {name: FACETS[name].counts(each, spellings) for name, each in found.items()}


def _date_counts(metadata: Metadata, is_alone: bool) -> Clause | None:
    if not metadata.day_field:
        return None
    days = {"field": metadata.day_field, "format": "strict_date"}
    if is_alone:
        chosen = {"buckets": MOST_PERIODS, "minimum_interval": "day"}
        return {"counts": {"auto_date_histogram": days | chosen}}
    # Each index would choose periods of its own, which cannot be added up.
    return {"counts": {"date_histogram": days | {"calendar_interval": "day", "min_doc_count": 1}}}


FACETS = {
    "topic": Facet(
        lambda metadata, query, spellings: in_categories(metadata, spellings, query.categories),
        lambda metadata, _: topic_aggregations(metadata),
        topics_in,
    ),
    "labelled_by": Facet(
        lambda metadata, query, _: label_sources(metadata).get(query.labelled_by or ""),
        lambda metadata, _: {"counts": {"filters": {"filters": label_sources(metadata)}}},
        lambda found, _: {
            name: sum(each["buckets"][name]["doc_count"] for each in found)
            for name in found[0]["buckets"]
        },
    ),
    "date": Facet(
        lambda metadata, query, _: day_range(metadata, query),
        _date_counts,
        lambda found, _: periods_in(found),
    ),
    # The date filter is not its own, so its periods get finer as the range narrows.
    "date_within": Facet(lambda *_: None, _date_counts, lambda found, _: periods_in(found)),
}
