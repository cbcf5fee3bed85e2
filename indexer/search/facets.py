"""A search's filters and facets. Each facet is counted under every filter but its own."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, cast

from rootdex.classifier.categories import MEETS, keys_meet, loose_key
from rootdex.indexer.schema.documents import ANSWER_FIELDS, filter_term, filter_terms
from rootdex.indexer.schema.fields import BOOKKEEPING
from rootdex.indexer.schema.metadata import Metadata
from rootdex.indexer.schema.spellings import Spellings
from rootdex.indexer.search.columns import RecentWrites
from rootdex.indexer.search.query import BadQuery, Clause, Query, any_of, day_range
from rootdex.indexer.search.results import Facets, Period
from rootdex.indexer.storage.store import Store

# A terms aggregation is exact only when it has room for every category.
MAX_CATEGORIES = 10_000
_DATE_BUCKETS = 48
_LONGEST_PATTERN = 1000  # the engine's limit
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Facet:
    chosen: Callable[[Metadata, Query, Spellings], Clause | None]
    """The filter that the query puts on it, if any."""
    aggregations: Callable[[Metadata], Clause | None]
    """None where the index cannot count it."""
    counts: Callable[[Any], Any]
    """From the reply's aggregation named `counts`."""


def facet_filters(metadata: Metadata, query: Query, spellings: Spellings) -> dict[str, Clause]:
    chosen = ((name, facet.chosen(metadata, query, spellings)) for name, facet in FACETS.items())
    return {name: clause for name, clause in chosen if clause}


def where_filters(store: Store, query: Query) -> list[Clause]:
    alternatives, recent = defaultdict(list), RecentWrites(store)
    for name, value in query.where:
        alternatives[name].append(_where(store.metadata, recent, name, value))
    return [any_of(clauses) for clauses in alternatives.values()]


def label_sources(metadata: Metadata) -> dict[str, Clause]:
    fields = metadata.fields
    topic = {"exists": {"field": fields.added("topic")}}
    edited = {"term": {f"{BOOKKEEPING}.labelled": True}}
    return {"editor": edited, "model": {"bool": {"filter": topic, "must_not": edited}}}


def aggregations(metadata: Metadata, query: Query, filters: dict[str, Clause]) -> dict[str, Any]:
    for name in set(query.facets).difference(FACETS):
        raise BadQuery(f"Unknown facet {name!r}. Use one of: {', '.join(FACETS)}.")
    return {
        name: {
            "filter": {"bool": {"filter": [c for other, c in filters.items() if other != name]}},
            "aggs": counted,
        }
        for name in query.facets
        if (counted := FACETS[name].aggregations(metadata))
    }


def facets_in(reply: dict[str, Any]) -> Facets:
    return cast(Facets, {name: FACETS[name].counts(each["counts"]) for name, each in reply.items()})


def _chosen_topics(metadata: Metadata, query: Query, spellings: Spellings) -> Clause | None:
    names = {*query.categories, *spellings.topics(query.categories)}
    return {"terms": {metadata.fields.added("topic"): sorted(names)}} if names else None


def _topic_counts(metadata: Metadata) -> Clause:
    topic = {"field": metadata.fields.added("topic")}
    return {"counts": {"terms": topic | {"size": MAX_CATEGORIES}}, "none": {"missing": topic}}


def _date_counts(metadata: Metadata) -> Clause | None:
    histogram = {"buckets": _DATE_BUCKETS, "minimum_interval": "day", "format": "strict_date"}
    field = metadata.day_field
    return {"counts": {"auto_date_histogram": histogram | {"field": field}}} if field else None


FACETS = {
    "topic": Facet(
        _chosen_topics,
        _topic_counts,
        lambda found: {bucket["key"]: bucket["doc_count"] for bucket in found["buckets"]},
    ),
    "labelled_by": Facet(
        lambda metadata, query, _: label_sources(metadata).get(query.labelled_by or ""),
        lambda metadata: {"counts": {"filters": {"filters": label_sources(metadata)}}},
        lambda found: {name: bucket["doc_count"] for name, bucket in found["buckets"].items()},
    ),
    "date": Facet(
        lambda metadata, query, _: day_range(metadata, query),
        _date_counts,
        lambda found: [_period(bucket, found["interval"]) for bucket in found["buckets"]],
    ),
}


def _period(bucket: dict[str, Any], interval: str) -> Period:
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


def _where(metadata: Metadata, recent: RecentWrites, name: str, value: str) -> Clause:
    fields = metadata.fields
    if name == "id":
        return {"ids": {"values": [value] if value else []}}
    if name in ANSWER_FIELDS:
        name = fields.added(name)
    elif not metadata.adopted and name not in ("title", "text", "category", "url", "date"):
        term = filter_term(name, value)
        return recent.corrected(
            _in_any_case(metadata, term),
            lambda article: any(keys_meet(term, each) for each in filter_terms(article)),
        )
    # This leniently matches nothing where the value does not suit the field's type.
    phrase = {"query": value, "fields": [name], "type": "phrase", "lenient": True}
    return fields.within(name, {"multi_match": phrase})


def _in_any_case(metadata: Metadata, term: str) -> Clause:
    """A capital I, in the term or in the article, meets both i and ı."""
    field = f"{BOOKKEEPING}.where"
    # An index of format 1 has i for all three, except in the articles written since.
    terms = [term, loose_key(term)] if metadata.analysis_version == 0 else [term]
    clauses: list[Clause] = [{"terms": {field: terms}}]
    escaped = re.sub(r'([.?+*|{}\[\]()"\\#@&<>~])', r"\\\1", term)
    pattern = "".join(f"[{MEETS[letter]}]" if letter in MEETS else letter for letter in escaped)
    if pattern != escaped and len(pattern.encode("utf-16-le", "replace")) <= 2 * _LONGEST_PATTERN:
        clauses.append({"regexp": {field: pattern}})
    return any_of(clauses)
