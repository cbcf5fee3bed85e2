"""Where an archive keeps a column, and so how to filter on it and where to count its values."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from rootdex.classifier.categories import category_key, keys_meet, loose_key
from rootdex.indexer.article import Article
from rootdex.indexer.schema.answers import ANSWER_FIELDS
from rootdex.indexer.schema.columns import LONGEST_VALUE, column_values, filter_term, value_prefix
from rootdex.indexer.schema.documents import article_of
from rootdex.indexer.schema.fields import BOOKKEEPING, as_text, values_at
from rootdex.indexer.search.any_case import with_key, with_spelling
from rootdex.indexer.search.query import (
    EVERYTHING,
    NOTHING,
    Clause,
    all_of,
    any_of,
    none_of,
    with_ids,
)
from rootdex.indexer.search.recent_writes import RecentWrites, without_text
from rootdex.indexer.search.searchable import Searchable
from rootdex.indexer.storage.store import Hit

TAGS, PREDICTED_TAGS = "tags", "predicted_tags"
WHERE, VALUES, NAMES = (f"{BOOKKEEPING}.{name}" for name in ("where", "values", "columns"))
_OWN_FIELDS = ("title", "text", "category", "url", "date")

# An aggregation gives back the values of these types as they were written.
_COUNTABLE = ("keyword", "long", "integer", "short", "byte", "boolean")


@dataclass(frozen=True)
class Indexed:
    """Values that the engine can count: the terms of `field` that start with `prefix`."""

    field: str
    prefix: str = ""
    only: Clause | None = None
    """The articles for which this holds."""


@dataclass(frozen=True)
class Stored:
    """Values that must be read from each article's `source`."""

    source: Clause
    read: Callable[[Hit], list[str]]
    only: Clause | None = None


@dataclass(frozen=True)
class Column:
    equal_to: Callable[[str], Clause]
    filled: Callable[[], Clause]
    """The articles that have any value."""
    places: Sequence[Indexed | Stored]
    """No article is in two of them."""


class Columns:
    """Those of one archive, for one search."""

    def __init__(self, searchable: Searchable, recent_writes: Callable[[], RecentWrites]) -> None:
        self._searchable, self._store = searchable, searchable.store
        self._metadata = searchable.store.metadata
        self._recent_writes = recent_writes
        self._found: dict[str, Column] = {}

    def key(self, name: str) -> str:
        """Equal for the names of one column. Only the engine's own fields have a case."""
        return category_key(name) if self._is_listed(name) else name

    def __getitem__(self, name: str) -> Column:
        if name not in self._found:
            column = self._column(name)
            self._found[name] = self._with_predicted(column) if self.key(name) == TAGS else column
        return self._found[name]

    def _column(self, name: str) -> Column:
        if name == "id":
            own = Stored({"includes": ["id"]}, lambda hit: [hit["_id"]])
            return Column(
                lambda value: with_ids([value] if value else []), lambda: EVERYTHING, [own]
            )
        if self._is_listed(name):
            return self._listed(name)
        fields = self._metadata.fields
        if name in ANSWER_FIELDS:
            return self._field(fields.added(name))
        # Hits show an adopted index's fields under the standard names.
        is_role = name in _OWN_FIELDS and name not in self._searchable.mapped
        return self._field((is_role and getattr(fields, name)) or name)

    def _is_listed(self, name: str) -> bool:
        return not (self._metadata.adopted or name in ("id", *_OWN_FIELDS, *ANSWER_FIELDS))

    def _listed(self, name: str) -> Column:
        """One that is not mapped, and is found by its terms in the bookkeeping."""
        metadata, recent, key = self._metadata, self._recent_writes(), category_key(name)

        def values(article: Article) -> list[str]:
            return [v for n, v in column_values(article) if keys_meet(key, category_key(n))]

        def equal_to(value: str) -> Clause:
            term, wanted = filter_term(name, value), category_key(value)
            clauses = with_key(WHERE, term)
            if metadata.analysis_version == 0:
                # Format 1 has i for all three kinds, except in the articles written since.
                clauses.append({"term": {WHERE: loose_key(term)}})
            return recent.corrected(
                any_of(clauses),
                lambda article: any(keys_meet(wanted, category_key(v)) for v in values(article)),
            )

        def filled() -> Clause:
            if metadata.is_current:
                clauses = with_spelling(NAMES, name) or [{"term": {NAMES: name}}]
            else:
                clauses = [{"prefix": {WHERE: each}} for each in (f"{key}=", value_prefix(name))]
            return recent.corrected(any_of(clauses), lambda article: any(values(article)))

        stored = Stored(without_text(metadata), lambda hit: values(article_of(metadata, hit)))
        indexed = Indexed(VALUES, value_prefix(name))
        if not metadata.is_current:
            return Column(equal_to, filled, [stored])
        if not recent.outdated:
            return Column(equal_to, filled, [indexed])
        both = replace(indexed, only=none_of(recent.ids)), replace(stored, only=recent.ids)
        return Column(equal_to, filled, both)

    def _field(self, path: str) -> Column:
        mapped, fields = self._searchable.mapped, self._metadata.fields
        within = partial(fields.within, path)
        stored = Stored({"includes": [path]}, partial(_values_at, path))
        if self._is_unindexed(path):
            return self._unindexed(stored)
        if not path or (path not in mapped and {*path} & {"*", "^"}):  # the engine's own syntax
            return Column(lambda _: NOTHING, lambda: NOTHING, [])
        parent, _, last = path.rpartition(".")
        own = mapped.get(path) or mapped.get(parent, {}).get("fields", {}).get(last, {})
        subfields = {f"{path}.{name}": each for name, each in own.get("fields", {}).items()}
        exact = (pair for pair in ({path: own} | subfields).items() if _is_countable(pair[1]))
        field, kind = next(exact, (None, {}))

        def equal_to(value: str) -> Clause:
            if field and kind["type"] == "keyword" and len(value) <= kind.get("ignore_above", 9999):
                return within(any_of([{"term": {field: value}}, *with_spelling(field, value)]))
            # This leniently matches nothing where the value does not suit the field's type.
            phrase = {
                "query": value,
                "fields": [field if kind.get("type") in _COUNTABLE[1:] else path],
            }
            return within({"multi_match": phrase | {"type": "phrase", "lenient": True}})

        is_nested = within(EVERYTHING) != EVERYTHING
        filled = within({"exists": {"field": path}})
        if field and not is_nested:
            return Column(equal_to, lambda: filled, [Indexed(field)])
        if path.partition(".")[0] not in mapped or "properties" in own:
            return Column(equal_to, lambda: NOTHING, [])
        return Column(equal_to, lambda: filled, [replace(stored, only=filled)])

    def _is_unindexed(self, path: str) -> bool:
        """Whether an adopted index's documents may have it, though no query can find it."""
        mapped = self._searchable.mapped
        if not self._metadata.adopted:
            return False
        if path in mapped:
            return mapped[path].get("index") is False
        parents = [each for each in mapped if not each or path.startswith(f"{each}.")]
        return not any("fields" in mapped[each] for each in parents) and any(
            str(mapped[each].get(option)).lower() == "false"
            for each in parents
            for option in ("dynamic", "enabled")
        )

    def _unindexed(self, stored: Stored) -> Column:
        @cache
        def articles() -> list[tuple[str, set[str]]]:
            hits = (hit for page in self._store.read(_source=stored.source) for hit in page)
            found = ((hit["_id"], stored.read(hit)) for hit in hits)
            return [(each, set(map(category_key, values))) for each, values in found if values]

        def equal_to(value: str) -> Clause:
            key = category_key(value)
            return with_ids([i for i, keys in articles() if any(keys_meet(key, k) for k in keys)])

        return Column(
            equal_to, lambda: with_ids([i for i, keys in articles() if any(keys)]), [stored]
        )

    def _with_predicted(self, given: Column) -> Column:
        """The model's tags count only for articles that have none of an editor's."""
        if self._metadata.fields.added(PREDICTED_TAGS) not in self._searchable.mapped:
            return given
        predicted, untagged = self[PREDICTED_TAGS], none_of(given.filled())
        return Column(
            lambda tag: any_of([given.equal_to(tag), all_of(predicted.equal_to(tag), untagged)]),
            lambda: any_of([given.filled(), predicted.filled()]),
            [*given.places, *(replace(each, only=untagged) for each in predicted.places)],
        )


def _is_countable(mapped: Clause) -> bool:
    is_whole = mapped.get("doc_values", True) and mapped.get("index", True)
    return mapped.get("type") in _COUNTABLE and is_whole and "normalizer" not in mapped


def _values_at(path: str, hit: Hit) -> list[str]:
    values = map(as_text, values_at(hit.get("_source"), path))
    return [value.strip() for value in values if len(value) <= LONGEST_VALUE]
