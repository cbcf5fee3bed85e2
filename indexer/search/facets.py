"""A search's filters and facets. Each facet is counted under every filter but its own."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, cast

from rootdex.classifier.categories import MEETS, keys_meet, loose_key
from rootdex.indexer.schema.answers import ANSWER_FIELDS
from rootdex.indexer.schema.columns import filter_term, filter_terms
from rootdex.indexer.schema.fields import BOOKKEEPING
from rootdex.indexer.schema.metadata import Metadata
from rootdex.indexer.schema.spellings import Spellings
from rootdex.indexer.search.columns import RecentWrites
from rootdex.indexer.search.periods import MOST_PERIODS, periods_in
from rootdex.indexer.search.query import BadQuery, Clause, Query, any_of, day_range
from rootdex.indexer.search.results import Facets
from rootdex.indexer.storage.store import Store

# A terms aggregation is exact only when it has room for every category.
MAX_CATEGORIES = 10_000
_LONGEST_PATTERN = 1000  # the engine's limit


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


def aggregations(
    metadata: Metadata, query: Query, filters: dict[str, Clause], is_alone: bool
) -> dict[str, Any]:
    for name in set(query.facets).difference(FACETS):
        raise BadQuery(f"Unknown facet {name!r}. Use one of: {', '.join(FACETS)}.")
    return {
        name: {
            "filter": {"bool": {"filter": [c for other, c in filters.items() if other != name]}},
            "aggs": counted,
        }
        for name in query.facets
        if (counted := FACETS[name].aggregations(metadata, is_alone))
    }


def facets_in(replies: list[dict[str, Any]], spellings: Spellings) -> Facets:
    """From each archive's aggregations."""
    found = defaultdict(list)
    for reply in replies:
        for name, each in reply.items():
            found[name].append(each["counts"])
    return cast(
        Facets, {name: FACETS[name].counts(each, spellings) for name, each in found.items()}
    )


def shared_spellings(archives: Iterable[Spellings]) -> Spellings:
    """Names that differ only in case are one category, spelled as the first archive spells it."""
    return _shared(tuple(tuple(each.table().values()) for each in archives))


@lru_cache(maxsize=8)
def _shared(archives: tuple[tuple[str, ...], ...]) -> Spellings:
    shared = Spellings()
    for names in archives:
        shared = shared.widened([names])
    return shared


def _chosen_topics(metadata: Metadata, query: Query, spellings: Spellings) -> Clause | None:
    names = {*query.categories, *spellings.topics(query.categories)}
    return {"terms": {metadata.fields.added("topic"): sorted(names)}} if names else None


def _topic_counts(metadata: Metadata, _is_alone: bool) -> Clause:
    topic = {"field": metadata.fields.added("topic")}
    return {"counts": {"terms": topic | {"size": MAX_CATEGORIES}}, "none": {"missing": topic}}


def _topics_in(found: list[Any], spellings: Spellings) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for bucket in (bucket for each in found for bucket in each["buckets"]):
        counts[spellings.of(bucket["key"])] += bucket["doc_count"]
    return dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])))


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
    "topic": Facet(_chosen_topics, _topic_counts, _topics_in),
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
}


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
