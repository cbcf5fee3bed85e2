"""A search's filters and facets. Each facet is counted under every filter but its own."""

from collections import defaultdict
from datetime import date, timedelta
from typing import Any

from rootdex.indexer.documents import ANSWER_FIELDS, filter_term
from rootdex.indexer.fields import BOOKKEEPING
from rootdex.indexer.layout import Layout
from rootdex.indexer.query import Clause, Query, any_of, day_range
from rootdex.indexer.spellings import Spellings

# A terms aggregation is exact only when it has room for every category.
MAX_CATEGORIES = 10_000
_DATE_BUCKETS = 48
_DAY = timedelta(days=1)


def facet_filters(layout: Layout, query: Query, spellings: Spellings) -> dict[str, Clause]:
    filters = {}
    if query.categories:
        names = {*query.categories, *spellings.topics(query.categories)}
        filters["topic"] = {"terms": {layout.fields.added("topic"): sorted(names)}}
    if query.labelled_by:
        filters["labelled_by"] = label_sources(layout)[query.labelled_by]
    if query.date_from or query.date_to:
        filters["date"] = day_range(layout, query)
    return filters


def where_filters(layout: Layout, query: Query) -> list[Clause]:
    alternatives = defaultdict(list)
    for name, value in query.where:
        alternatives[name].append(_where(layout, name, value))
    return [any_of(clauses) for clauses in alternatives.values()]


def label_sources(layout: Layout) -> dict[str, Clause]:
    fields = layout.fields
    topic = {"exists": {"field": fields.added("topic")}}
    edited = {"term": {f"{BOOKKEEPING}.labelled": True}}
    return {"editor": edited, "model": {"bool": {"filter": topic, "must_not": edited}}}


def aggregations(layout: Layout, query: Query, filters: dict[str, Clause]) -> dict[str, Any]:
    topic = layout.fields.added("topic")
    histogram = {"field": layout.day_field, "buckets": _DATE_BUCKETS, "minimum_interval": "day"}
    counted: dict[str, Any] = {
        "topic": {
            "counts": {"terms": {"field": topic, "size": MAX_CATEGORIES}},
            "none": {"missing": {"field": topic}},
        },
        "labelled_by": {"counts": {"filters": {"filters": label_sources(layout)}}},
        "date": {"counts": {"auto_date_histogram": histogram | {"format": "strict_date"}}},
    }
    return {
        name: {
            "filter": {"bool": {"filter": [c for other, c in filters.items() if other != name]}},
            "aggs": counted[name],
        }
        for name in query.facets
        if name != "date" or layout.day_field
    }


def facets_in(reply: dict[str, Any]) -> dict[str, Any]:
    facets: dict[str, Any] = {}
    for name, found in reply.items():
        buckets = found["counts"]["buckets"]
        if name == "topic":
            facets[name] = {bucket["key"]: bucket["doc_count"] for bucket in buckets}
        elif name == "labelled_by":
            facets[name] = {source: bucket["doc_count"] for source, bucket in buckets.items()}
        else:
            facets[name] = [_period(bucket, found["counts"]["interval"]) for bucket in buckets]
    return facets


def _period(bucket: dict[str, Any], interval: str) -> dict[str, Any]:
    """`interval` is such as 7d, 3M or 1y."""
    first, length, unit = bucket["key_as_string"], int(interval[:-1]), interval[-1]
    try:
        start = date.fromisoformat(first)
        year, month = divmod(start.month - 1 + length * (12 if unit == "y" else 1), 12)
        following = start + length * _DAY if unit == "d" else date(start.year + year, month + 1, 1)
        last = (following - _DAY).isoformat()
    except (ValueError, OverflowError):  # another client wrote a year that Python has not
        last = first
    return {"from": first, "to": last, "count": bucket["doc_count"]}


def _where(layout: Layout, name: str, value: str) -> Clause:
    fields = layout.fields
    if name == "id":
        return {"ids": {"values": [value] if value else []}}
    if name in ANSWER_FIELDS:
        name = fields.added(name)
    elif not layout.adopted and name not in ("title", "text", "category", "url", "date"):
        return {"term": {f"{BOOKKEEPING}.where": filter_term(name, value)}}
    # This leniently matches nothing where the value does not suit the field's type.
    phrase = {"query": value, "fields": [name], "type": "phrase", "lenient": True}
    return fields.within(name, {"multi_match": phrase})
