"""The ingest pipelines that label what other clients write.

The index runs an outer one that never changes. It calls the labelling one, which holds the live
model and which `_update_by_query` can also run alone.
"""

from importlib.resources import files
from typing import TYPE_CHECKING, Any

import orjson
from xxhash import xxh3_64_hexdigest

from rootdex.indexer.cluster import NotFound
from rootdex.indexer.fields import BOOKKEEPING
from rootdex.indexer.layout import Layout
from rootdex.indexer.registry import Registry, State
from rootdex.indexer.store import Store

if TYPE_CHECKING:
    from rootdex.classifier import Model


def install_outer(store: Store) -> None:
    layout = store.layout
    # Roots that a client copied from an older text would give false matches. Refresh refills them.
    stale = [layout.fields.added("roots"), f"{BOOKKEEPING}.fingerprint"]
    earlier = [{"pipeline": {"name": layout.earlier_pipeline}}] if layout.earlier_pipeline else []
    processors = [
        *earlier,
        {"remove": {"field": stale, "ignore_missing": True, "ignore_failure": True}},
        {"pipeline": {"name": layout.labelling_pipeline}},
    ]
    _put(store, layout.pipeline, f"rootdex: for each document of {layout.name}", processors)


def restore_outer(store: Store) -> None:
    """An index whose pipeline someone has deleted rejects every client's writes."""
    if _installed(store, store.layout.pipeline) is None:
        install_outer(store)


def install_labelling(store: Store, model: "Model | None" = None) -> None:
    """Bring the pipeline in line with the registry. `model` spares a download if it is live."""
    registry, name = Registry(store), store.layout.labelling_pipeline
    # The engine has no compare-and-swap for pipelines, so look again after each write: the last
    # writer then mends whatever a slower one overwrote.
    while _installed(store, name) != _description(store, state := registry.state()):
        if state.live and (model is None or model.version != state.live):
            model = registry.model(state.live)
        processors = _scoring(store.layout, model) if model and state.live else []
        processors.append(_topic(store.layout, state))
        _put(store, name, _description(store, state), processors)


def _description(store: Store, state: State) -> str:
    """Differs whenever the pipeline should, a new release's scripts included."""
    scripts = [_script("topic"), _script("ingest_scorer")]
    tables = [store.layout.uid, store.layout.fields, state.spellings.table(), scripts]
    digest = xxh3_64_hexdigest(orjson.dumps(tables, option=orjson.OPT_SORT_KEYS))
    return f"rootdex: model {state.live or 'none'}, categories {digest}"


def _script(name: str) -> str:
    return files("rootdex.indexer").joinpath(f"{name}.painless").read_text("utf-8")


def _installed(store: Store, name: str) -> str | None:
    try:
        reply = store.cluster.request(
            "GET", "_ingest", "pipeline", name, filter_path="**.description"
        )
    except NotFound:
        return None
    description: str | None = reply.get(name, {}).get("description")
    return description


def _scoring(layout: Layout, model: "Model") -> list[dict[str, Any]]:
    from rootdex.indexer.ingest_scorer import scoring_processors

    fields = layout.fields
    return scoring_processors(
        model, title_field=fields.title or "", text_field=fields.text, prefix=fields.prefix
    )


def _topic(layout: Layout, state: State) -> dict[str, Any]:
    params = {
        "category": layout.fields.category,
        "texts": [path for path in (layout.fields.title, layout.fields.text) if path],
        "prefix": layout.fields.prefix,
        "spellings": state.spellings.table(),
        "scored": state.live is not None,
        "dated": not layout.adopted,
    }
    script = {"lang": "painless", "source": _script("topic"), "params": params}
    return {"script": script | {"ignore_failure": True}}


def _put(store: Store, name: str, description: str, processors: list[Any]) -> None:
    body = {"description": description, "processors": processors}
    store.cluster.request("PUT", "_ingest", "pipeline", name, body=body)
