"""A column's facet: each value's count is the total that a filter on it would give."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from heapq import nsmallest
from typing import Any, NamedTuple

from rootdex.classifier.categories import (
    category_key,
    commonest_spellings,
    keys_meet,
    loose_key,
    without_accents,
)
from rootdex.indexer.schema.columns import LONGEST_VALUE
from rootdex.indexer.search.any_case import escaped
from rootdex.indexer.search.column_kinds import Column, Indexed, Stored
from rootdex.indexer.search.query import EVERYTHING, Clause, Query, all_of
from rootdex.indexer.storage.store import Store

_PAGE = 10_000


class Tally(NamedTuple):
    counts: Counter[str]
    """Articles, by each spelling of each value."""
    is_exact: bool
    """Whether the engine counted the very terms that a filter reads."""


def value_aggregations(column: Column, room: int) -> Clause:
    """`room` is the number of values that the reply may hold."""
    found = {}
    for number, place in enumerate(column.places):
        if isinstance(place, Indexed):
            terms: Clause = {"field": place.field, "size": room}
            if place.prefix:
                # With `.*`, OpenSearch 2.19 fails where the prefix sorts after a shard's last term.
                terms["include"] = f"{escaped(place.prefix)}.+"
            found[str(number)] = {
                "filter": place.only or EVERYTHING,
                "aggs": {"counts": {"terms": terms}},
            }
    return found


def tally(store: Store, column: Column, articles: Clause, aggregated: Clause) -> Tally:
    """`aggregated` is the reply to `value_aggregations` over those articles."""
    counts: Counter[str] = Counter()
    for number, place in enumerate(column.places):
        chosen = all_of(articles, place.only or EVERYTHING)
        if isinstance(place, Stored):
            for page in store.read(query=chosen, _source=place.source):
                counts.update(value for hit in page for value in set(place.read(hit)))
            continue
        terms = aggregated[str(number)]["counts"]
        # With values left out, even the counts of those that are there may lack a shard's share.
        buckets = _paged(store, place, chosen) if terms["sum_other_doc_count"] else terms["buckets"]
        for each in buckets:
            value = str(each.get("key_as_string", each["key"]))[len(place.prefix) :]
            if len(value) <= LONGEST_VALUE:
                counts[value] += each["doc_count"]
    return Tally(counts, all(isinstance(place, Indexed) for place in column.places))


def listed(
    tallies: Sequence[Tally],
    query: Query,
    chosen: Sequence[str],
    recount: Callable[[list[str]], list[int]],
) -> tuple[dict[str, int], int]:
    """The commonest values with those that are `chosen`, and how many more there are."""
    counts, doubtful = merged(each.counts for each in tallies)
    if wanted := _searched(query.facet_search):
        counts = {value: count for value, count in counts.items() if wanted in _searched(value)}
    shown = dict(nsmallest(query.facet_size, counts.items(), key=by_count))
    kept = set()
    for value in (each.strip() for each in chosen if wanted in _searched(each)):
        name = next((each for each in counts if _meet(value, each)), value)
        shown[name] = counts.get(name, 0)
        kept.add(name)
    more = len(counts.keys() - shown.keys())
    is_exact = all(each.is_exact for each in tallies)
    again = [name for name in shown if not is_exact or name in doubtful or name not in counts]
    shown.update(zip(again, recount(again), strict=True))
    found = ((name, count) for name, count in shown.items() if count or name in kept)
    return dict(sorted(found, key=by_count)), more


def by_count(pair: tuple[str, int]) -> tuple[int, str]:
    return -pair[1], pair[0]


def merged(counted: Iterable[Mapping[str, int]]) -> tuple[dict[str, int], set[str]]:
    """Each value under its commonest spelling, and those whose sum may count an article twice."""
    alike: dict[str, dict[str, int]] = defaultdict(dict)
    for spelling, count in (pair for each in counted for pair in each.items()):
        spellings = alike[_loose_key(spelling)]
        spellings[spelling] = spellings.get(spelling, 0) + count
    alike.pop("", None)
    counts: dict[str, int] = {}
    doubtful = set()
    for spellings in alike.values():
        if len(spellings) == 1:
            ((name, count),) = spellings.items()
            counts[name.strip()] = count
            continue
        for name in commonest_spellings(Counter(spellings)).values():
            counts[name] = sum(n for s, n in spellings.items() if _meet(name, s))
            doubtful.add(name)
    return counts, doubtful


def _paged(store: Store, place: Indexed, articles: Clause) -> Iterator[dict[str, Any]]:
    """Every value's bucket, however many there are."""
    composite: Clause = {"size": _PAGE, "sources": [{"value": {"terms": {"field": place.field}}}]}
    after = {"after": {"value": place.prefix}} if place.prefix else {}
    while True:
        body = {"query": articles, "size": 0, "aggs": {"page": {"composite": composite | after}}}
        buckets = store.ask("_search", body)["aggregations"]["page"]["buckets"]
        for bucket in buckets:
            if not str(bucket["key"]["value"]).startswith(place.prefix):
                return
            yield bucket | {"key": bucket["key"]["value"]}
        if len(buckets) < _PAGE:
            return
        after = {"after": buckets[-1]["key"]}


@lru_cache(maxsize=2**16)
def _loose_key(spelling: str) -> str:
    return loose_key(category_key(spelling))


def _meet(one: str, other: str) -> bool:
    return _loose_key(one) == _loose_key(other) and keys_meet(
        category_key(one), category_key(other)
    )


def _searched(text: str) -> str:
    return without_accents(_loose_key(text))
