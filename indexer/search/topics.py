"""The filter and the counts of categories. A section includes its sub-sections, at any depth."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any

from rootdex.classifier.categories import (
    SEPARATOR,
    CategoryKeys,
    category_key,
    commonest_spellings,
    parents_of,
)
from rootdex.indexer.schema.metadata import Metadata
from rootdex.indexer.schema.spellings import Spellings
from rootdex.indexer.search.any_case import with_spelling
from rootdex.indexer.search.column_counts import by_count, merged
from rootdex.indexer.search.query import Clause, any_of

# A terms aggregation is exact only when it has room for every category.
MAX_CATEGORIES = 10_000


def in_categories(metadata: Metadata, spellings: Spellings, given: Iterable[str]) -> Clause | None:
    field, given = metadata.fields.added("topic"), tuple(given)
    names = sorted({*given, *spellings.topics(given)})
    # A known category has one spelling in the index. One that another client brought may have any.
    rests = {
        name: f"{SEPARATOR}.*" if spellings.knows(name) else f"({SEPARATOR}.*)?" for name in names
    }
    below = [each for name in names for each in with_spelling(field, name, rests[name])]
    return any_of([{"terms": {field: names}}, *below]) if names else None


def topic_aggregations(metadata: Metadata) -> Clause:
    topic = {"field": metadata.fields.added("topic")}
    return {"counts": {"terms": topic | {"size": MAX_CATEGORIES}}, "none": {"missing": topic}}


def topics_in(found: list[Any], spellings: Spellings) -> dict[str, int]:
    """From each archive's aggregation. `with_sections` finishes them."""
    counts: Counter[str] = Counter()
    for bucket in (bucket for each in found for bucket in each["buckets"]):
        counts[spellings.of(bucket["key"])] += bucket["doc_count"]
    return counts


def with_sections(own: dict[str, int], recount: Callable[[list[str]], list[int]]) -> dict[str, int]:
    """An article may be in two sub-sections, so a section's count is asked for, not added up."""
    counts, doubtful = merged([own])
    again = sorted({*sections_of(counts), *doubtful})
    counts.update(zip(again, recount(again), strict=True))
    return dict(sorted(counts.items(), key=by_count))


def sections_of(names: Iterable[str]) -> list[str]:
    """Those that the names lie in, spelled as among the names if they are there."""
    names = list(names)
    parents = Counter(parent for name in names if SEPARATOR in name for parent in parents_of(name))
    if not parents:
        return []
    keys = CategoryKeys(map(category_key, parents))
    own = [name for name in names if keys.meeting(category_key(name))]
    spelled = commonest_spellings(parents, {category_key(name): name for name in own})
    return list(dict.fromkeys([*own, *spelled.values()]))


def category_tree(counts: Mapping[str, int]) -> list[tuple[str, int, int]]:
    """Each name of a topic facet with its depth and count, and sub-sections after their parent."""
    names = {category_key(name): name for name in counts}
    keys, children = CategoryKeys(names), defaultdict(list)
    for name in counts:
        above = (names.get(keys.find(category_key(each))) for each in reversed(parents_of(name)))
        children[next(filter(None, above), None)].append(name)
    found, waiting = [], [(name, 0) for name in reversed(children[None])]
    while waiting:
        name, depth = waiting.pop()
        found.append((name, depth, counts[name]))
        waiting += [(child, depth + 1) for child in reversed(children[name])]
    return found


def shared_spellings(archives: Iterable[Spellings]) -> Spellings:
    """Names that differ only in case are one category, spelled as the first archive spells it."""
    return _shared(tuple(tuple(each.table().values()) for each in archives))


@lru_cache(maxsize=8)
def _shared(archives: tuple[tuple[str, ...], ...]) -> Spellings:
    shared = Spellings()
    for names in archives:
        shared = shared.widened([names])
    return shared
