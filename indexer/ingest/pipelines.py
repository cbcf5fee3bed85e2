"""The ingest pipelines that label what other clients write.

The index runs an outer one that never changes. It calls the labelling one, which holds the live
model and which `_update_by_query` can also run alone.
"""

from typing import Any

import orjson
from xxhash import xxh3_64_hexdigest

from rootdex.classifier import Model
from rootdex.indexer.cluster import NotFound
from rootdex.indexer.ingest.ingest_scorer import scoring_processor, text_tables
from rootdex.indexer.ingest.scripts import SCORER, TOPIC, processor, source
from rootdex.indexer.schema.fields import BOOKKEEPING
from rootdex.indexer.schema.metadata import Metadata
from rootdex.indexer.storage.model_registry import ModelRegistry, State
from rootdex.indexer.storage.store import Store


def install_outer(store: Store) -> None:
    metadata = store.metadata
    # Roots that a client copied from an older text would give false matches. Refresh refills them.
    stale = [metadata.fields.added("roots"), f"{BOOKKEEPING}.fingerprint"]
    earlier = (
        [{"pipeline": {"name": metadata.earlier_pipeline}}] if metadata.earlier_pipeline else []
    )
    processors = [
        *earlier,
        {"remove": {"field": stale, "ignore_missing": True, "ignore_failure": True}},
        {"pipeline": {"name": metadata.labelling_pipeline}},
    ]
    _put(store, metadata.pipeline, f"rootdex: for each document of {metadata.name}", processors)


def restore_outer(store: Store) -> None:
    """An index whose pipeline someone has deleted rejects every client's writes."""
    if _installed(store, store.metadata.pipeline) is None:
        install_outer(store)


def install_labelling(store: Store, model: Model | None = None) -> None:
    """Bring the pipeline in line with the registry. `model` spares a download if it is live."""
    registry, name = ModelRegistry(store), store.metadata.labelling_pipeline
    # The engine has no compare-and-swap for pipelines, so look again after each write: the last
    # writer then fixes whatever a slower one overwrote.
    while _installed(store, name) != _description(store, state := registry.state()):
        if state.live and (model is None or model.version != state.live):
            model = registry.model(state.live)
        processors = (
            [scoring_processor(model, store.metadata.fields)] if model and state.live else []
        )
        processors.append(_topic(store.metadata, state))
        _put(store, name, _description(store, state), processors)


def _description(store: Store, state: State) -> str:
    """Differs whenever the pipeline should, also for a new release's scripts or alphabet."""
    scripts = [source(SCORER), source(TOPIC), text_tables(store.metadata.language)]
    tables = [store.metadata.uid, store.metadata.fields, state.spellings.table(), scripts]
    digest = xxh3_64_hexdigest(orjson.dumps(tables, option=orjson.OPT_SORT_KEYS))
    return f"rootdex: model {state.live or 'none'}, categories {digest}"


def _installed(store: Store, name: str) -> str | None:
    try:
        reply = store.cluster.request(
            "GET", "_ingest", "pipeline", name, filter_path="**.description"
        )
    except NotFound:
        return None
    description: str | None = reply.get(name, {}).get("description")
    return description


def _topic(metadata: Metadata, state: State) -> dict[str, Any]:
    params = {
        "category": metadata.fields.category,
        "texts": [path for path in (metadata.fields.title, metadata.fields.text) if path],
        "prefix": metadata.fields.prefix,
        "spellings": state.spellings.table(),
        "scored": state.live is not None,
        "dated": not metadata.adopted,
    }
    return processor(TOPIC, params)


def _put(store: Store, name: str, description: str, processors: list[Any]) -> None:
    body = {"description": description, "processors": processors}
    store.cluster.request("PUT", "_ingest", "pipeline", name, body=body)
