"""An archive's columns, and which of them would make good facets."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log
from typing import NamedTuple

from rootdex.classifier.categories import category_key, commonest_spellings
from rootdex.indexer.schema.answers import ADDED_PROPERTIES
from rootdex.indexer.schema.columns import column_values
from rootdex.indexer.schema.documents import article_of
from rootdex.indexer.schema.fields import BOOKKEEPING
from rootdex.indexer.search.column_kinds import NAMES, PREDICTED_TAGS, TAGS
from rootdex.indexer.search.facets import FACETS
from rootdex.indexer.search.query import EVERYTHING
from rootdex.indexer.search.recent_writes import without_text
from rootdex.indexer.search.results import ColumnSummary
from rootdex.indexer.search.searchable import Searchable

_SAMPLE = 500
_MOST_COLUMNS = 1000
_MOST_FACETS = 5
_LEAST_FILLED, _MOST_DISTINCT, _LONGEST = 0.05, 0.8, 60
_GROWTH = 1.05  # a sample stands until the archive has grown by this much
# Numbers, dates, addresses and paths.
_NO_NAME = re.compile(r"[\d\W_TZ]+|\w+://.*|/.*")


class Survey(NamedTuple):
    names: list[str]
    sampled: int
    values: dict[str, Counter[str]]
    """Those of the sample, by column."""


def column_names(searchable: Searchable) -> list[str]:
    return _survey(searchable).names


def summaries(archives: Sequence[Searchable]) -> list[ColumnSummary]:
    """The likely facets first, the most used at their head."""
    surveys = list(map(_survey, archives))
    names = list(dict.fromkeys(name for each in surveys for name in each.names))
    if not any(each.store.metadata.adopted for each in archives):  # where names have no case
        names = list(commonest_spellings(Counter(names)).values())
    values: dict[str, Counter[str]] = defaultdict(Counter)
    for name, counts in (pair for each in surveys for pair in each.values.items()):
        values[category_key(name)].update(counts)
    sampled = sum(each.sampled for each in surveys)
    used = {name: values[category_key(name)] for name in names if name not in FACETS}
    likely = [n for n in used if category_key(n) == TAGS or _is_facet(used[n], sampled)]
    likely.sort(key=lambda name: (category_key(name) != TAGS, -used[name].total(), name))
    del likely[_MOST_FACETS:]
    ordered = [*likely, *sorted(set(names).difference(likely, FACETS))]
    return [{"name": name, "is_facet": name in likely} for name in ordered]


def _is_facet(values: Counter[str], sampled: int) -> bool:
    total = values.total()
    names = sum(n for v, n in values.items() if len(v) <= _LONGEST and not _NO_NAME.fullmatch(v))
    is_filled = total >= _LEAST_FILLED * sampled
    return is_filled and 1 < len(values) <= _MOST_DISTINCT * total and names > total / 2


def _survey(searchable: Searchable) -> Survey:
    return searchable.keep("columns", lambda: _surveyed(searchable))


def _surveyed(searchable: Searchable) -> Survey:
    store, fields = searchable.store, searchable.store.metadata.fields
    counted = {
        "names": {"terms": {"field": NAMES, "size": _MOST_COLUMNS}},
        "tagged": {"filter": {"exists": {"field": fields.added(PREDICTED_TAGS)}}},
    }
    reply = store.ask("_search", {"size": 0, "track_total_hits": True, "aggs": counted})
    names = [bucket["key"] for bucket in reply["aggregations"]["names"]["buckets"]]
    names += [
        name for each in searchable.recent_writes().outdated for name, _ in column_values(each)
    ]
    names += _mapped_columns(searchable)
    if reply["aggregations"]["tagged"]["doc_count"]:
        names.append(TAGS)
    size = round(log(1 + reply["hits"]["total"]["value"], _GROWTH))
    sampled, values = searchable.memory.get(
        "sample", (store.metadata.index, size, frozenset(names)), lambda: _sample(searchable)
    )
    return Survey(list(dict.fromkeys([*names, *values]))[:_MOST_COLUMNS], sampled, values)


def _sample(searchable: Searchable) -> tuple[int, dict[str, Counter[str]]]:
    store, metadata = searchable.store, searchable.store.metadata
    shuffled = {"query": EVERYTHING, "random_score": {"seed": 0, "field": "_seq_no"}}
    body = {
        "query": {"function_score": shuffled},
        "size": _SAMPLE,
        "_source": without_text(metadata),
    }
    hits = store.ask("_search", body)["hits"]["hits"]
    values: dict[str, Counter[str]] = defaultdict(Counter)
    for name, value in (pair for hit in hits for pair in column_values(article_of(metadata, hit))):
        # An adopted index's own `id` is shown under a name that no field has.
        is_renamed = metadata.adopted and name.startswith("original_")
        if value and not is_renamed and name not in vars(metadata.fields).values():
            values[name][value] += 1
    return len(hits), dict(values)


def _mapped_columns(searchable: Searchable) -> list[str]:
    fields = searchable.store.metadata.fields
    added = {BOOKKEEPING, *map(fields.added, (*ADDED_PROPERTIES, "roots"))}
    roles = {"", fields.title, fields.text, fields.category, fields.date, fields.url}
    return [
        path
        for path, mapped in searchable.mapped.items()
        if "properties" not in mapped and path not in roles and path.split(".")[0] not in added
    ]
