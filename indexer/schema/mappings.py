"""The body that creates an archive's index."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from rootdex.analysis.errors import RootdexError
from rootdex.analysis.strategies.token_filters import (
    ANALYZER_NAME,
    FORMS_ANALYZER,
    analysis_settings,
    with_form_analyzers,
)
from rootdex.indexer.schema.answers import ADDED_PROPERTIES
from rootdex.indexer.schema.bookkeeping import BOOKKEEPING_MAPPING
from rootdex.indexer.schema.fields import AS_WRITTEN, BOOKKEEPING, DATE, KEYWORD, Fields
from rootdex.indexer.schema.metadata import Metadata
from rootdex.indexer.schema.roots import SURFACE, root_field_names

Json = dict[str, Any]

_PLAIN_INDEX: Json = {
    "settings": {"auto_expand_replicas": "0-1", "highlight": {"max_analyzed_offset": 2**31 - 1}},
    "mappings": {
        # Other columns stay in _source and cannot clash. Filters read them from `rootdex.where`.
        "dynamic": False,
        "properties": {
            "title": {"type": "text"},
            "text": {"type": "text"},
            "date": DATE,
            "url": KEYWORD,
            "category": KEYWORD,
        },
    },
}
# Rarer words gain little from being listed, since the vocabulary holds their exact roots.
_LISTED_WORDS = 100_000
# A rebuild replaces these, and needs the field indexed with positions.
_ANALYSIS = ("analyzer", "search_analyzer", "search_quote_analyzer", "index", "index_options")
_OF_ANY_FIELD = ("fields", "copy_to", "store", "meta")
_SET_BY_THE_ENGINE = (
    "blocks", "creation_date", "history", "provided_name", "remote_store", "resize", "routing",
    "uuid", "verified_before_close", "version",
)  # fmt: skip
# Rooting merges forms and so inflates counts. With these, matching more of a query's words
# outweighs repeating one.
_SIMILARITY = {"type": "BM25", "k1": 0.6, "b": 0.5}


@dataclass(frozen=True)
class Sizing:
    """None keeps what the index has, or for a new one the cluster's number of shards, and one
    replica where there is a second node to hold it."""

    shards: int | None = None
    replicas: int | None = None

    def settings(self) -> Json:
        if (self.shards is not None and self.shards < 1) or (self.replicas or 0) < 0:
            raise RootdexError("An index needs at least 1 shard and at least 0 replicas.")
        settings: Json = {"number_of_shards": self.shards} if self.shards else {}
        if self.replicas is not None:
            settings |= {"number_of_replicas": self.replicas, "auto_expand_replicas": "false"}
        return settings


def added_properties(fields: Fields) -> Json:
    added = {fields.added(name): mapped for name, mapped in ADDED_PROPERTIES.items()}
    return added | {BOOKKEEPING: BOOKKEEPING_MAPPING}


def index_body(
    metadata: Metadata, vocabulary: Sequence[str], sizing: Sizing, like: Json | None = None
) -> Json:
    """`like` is an index whose settings and mappings to keep, apart from the analysis by root."""
    like = like or _PLAIN_INDEX
    settings = deepcopy(like["settings"].get("index", like["settings"]))
    for name in _SET_BY_THE_ENGINE:
        settings.pop(name, None)
    settings |= sizing.settings()
    if metadata.analyzer:
        analysis = with_form_analyzers(
            analysis_settings(metadata.analyzer, vocabulary[:_LISTED_WORDS])
        )
        for kind, definitions in settings.get("analysis", {}).items():
            theirs = {n: d for n, d in definitions.items() if not n.startswith(ANALYZER_NAME)}
            analysis[kind] = theirs | analysis.get(kind, {})
        settings["analysis"] = analysis
        settings["similarity"] = settings.get("similarity", {}) | {ANALYZER_NAME: _SIMILARITY}
    return {"settings": settings, "mappings": index_mappings(metadata, like["mappings"])}


def index_mappings(metadata: Metadata, like: Json) -> Json:
    mappings = deepcopy(like)
    mappings["_meta"] = mappings.get("_meta", {}) | {BOOKKEEPING: metadata.to_meta()}
    if not metadata.analyzer:
        return mappings
    fields = metadata.fields
    for path in (fields.title, fields.text):
        mapped = mapped_fields(mappings).get(path or "")
        if mapped is None:
            continue
        # Other clients may sort or filter on a title that is a keyword.
        if path == fields.text or mapped.get("type") != "keyword":
            is_text = mapped.get("type") == "text"
            kept = {
                k: v
                for k, v in mapped.items()
                if (k not in _ANALYSIS if is_text else k in _OF_ANY_FIELD)
            }
            mapped.clear()
            mapped |= kept | _text(ANALYZER_NAME)
        mapped["fields"] = mapped.get("fields", {}) | {AS_WRITTEN: _text(FORMS_ANALYZER)}
    mappings["properties"] |= added_properties(fields) | {fields.added("roots"): _roots(metadata)}
    return mappings


def mapped_fields(mapping: Json, parent: str = "") -> dict[str, Json]:
    """Each field's mapping by its dotted path, objects included."""
    found: dict[str, Json] = {}
    for name, mapped in mapping.get("properties", {}).items():
        found |= {parent + name: mapped} | mapped_fields(mapped, f"{parent}{name}.")
    return found


def _text(analyzer: str) -> Json:
    return {"type": "text", "analyzer": analyzer, "similarity": ANALYZER_NAME}


def _roots(metadata: Metadata) -> Json:
    """Training reads only one field's vectors. The engine makes the others' when asked."""
    terms = _text("whitespace") | {"index_options": "freqs"}
    fields = dict.fromkeys(root_field_names(metadata), terms)
    return {"dynamic": False, "properties": fields | {SURFACE: terms | {"term_vector": "yes"}}}
