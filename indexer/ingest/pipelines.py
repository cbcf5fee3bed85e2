"""The ingest pipelines that label what other clients write.

The index runs an outer one that never changes. It calls the labelling one, which holds the live
model, or calls the parts that do, and which `_update_by_query` can also run alone.

An archive works without any of them: `refresh` then labels what other clients have written.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

import orjson
from xxhash import xxh3_64_hexdigest

from rootdex.analysis.detection.function_words import function_words
from rootdex.classifier import Model
from rootdex.indexer.ingest.ingest_scorer import scoring_processor, text_tables
from rootdex.indexer.ingest.parts import LARGE_PART, SMALL_PART, split
from rootdex.indexer.ingest.pipeline_api import (
    Installed,
    Json,
    PipelineRefused,
    delete_pipeline,
    installed_pipelines,
    is_part,
    names_model,
    put_pipeline,
    require_ingest_node,
)
from rootdex.indexer.ingest.scripts import PIECES, SCORER, TOPIC, processor, source
from rootdex.indexer.schema.fields import BOOKKEEPING, OWN_WRITE
from rootdex.indexer.schema.metadata import Metadata, write_metadata
from rootdex.indexer.storage.model_registry import ModelRegistry, State
from rootdex.indexer.storage.store import Store

_DEFAULT, _FINAL = "index.default_pipeline", "index.final_pipeline"


def install_pipelines(store: Store) -> bool:
    """For an index that is about to get them. False if it must do without."""
    with _optional(store):
        require_ingest_node(store)
        _align(store, None)
        install_outer(store)
        return True
    return False


def install_outer(store: Store) -> None:
    metadata = store.metadata
    # Without them, the next refresh knows that another client wrote the document.
    stale = [metadata.fields.added("roots"), f"{BOOKKEEPING}.fingerprint", f"{BOOKKEEPING}.story"]
    earlier = metadata.earlier_pipeline or metadata.earlier_default_pipeline
    theirs = {"if": f"!ctx.containsKey('{OWN_WRITE}')"} if metadata.earlier_pipeline else {}
    processors: list[Json] = [
        *([{"pipeline": {"name": earlier} | theirs}] if earlier else []),
        {"remove": {"field": stale, "ignore_missing": True, "ignore_failure": True} | theirs},
        {"pipeline": {"name": metadata.labelling_pipeline} | theirs},
        *([{"remove": {"field": OWN_WRITE, "ignore_missing": True}}] if theirs else []),
    ]
    put_pipeline(
        store, metadata.pipeline, f"rootdex: for each document of {metadata.name}", processors
    )


def restore_outer(store: Store) -> None:
    """An index whose pipeline someone has deleted rejects every client's writes. And one that was
    made while the cluster allowed no pipeline gets it once the cluster does."""
    metadata, setting = store.metadata, pipeline_setting(store.metadata)
    with _optional(store):
        installed = installed_pipelines(store)
        if metadata.labelling_pipeline not in installed:
            return
        if metadata.pipeline not in installed:
            install_outer(store)
        if store.settings(setting).get(setting) in (
            None,
            metadata.earlier_pipeline,
            metadata.earlier_default_pipeline,
        ):
            require_ingest_node(store)
            store.change_settings({setting: metadata.pipeline})


def pipeline_setting(metadata: Metadata) -> str:
    """rootdex's own writes can skip a default pipeline. But ours must see what an adopted index's
    final one makes of a document."""
    return _FINAL if metadata.earlier_pipeline else _DEFAULT


def attach_pipelines(store: Store) -> Store:
    """Make an existing index run ours, which calls the one whose place it takes."""
    metadata, settings = store.metadata, store.settings(_DEFAULT, _FINAL)

    def theirs(setting: str, known: str | None) -> str | None:
        name = settings.get(setting, "_none")
        # A copy of an archive has that archive's.
        return known if name.endswith(".rootdex") else None if name == "_none" else name

    final = theirs(_FINAL, metadata.earlier_pipeline)
    default = None if final else theirs(_DEFAULT, metadata.earlier_default_pipeline)
    metadata = replace(metadata, earlier_pipeline=final, earlier_default_pipeline=default)
    write_metadata(store.cluster, metadata)
    if install_pipelines(store := replace(store, metadata=metadata)):
        store.change_settings({_FINAL: None} | {pipeline_setting(metadata): metadata.pipeline})
    write_metadata(store.cluster, metadata := replace(metadata, spares_own_writes=True))
    return replace(store, metadata=metadata)


def detach_pipelines(store: Store) -> None:
    """Give an adopted index its own back."""
    metadata = store.metadata
    own = {_FINAL: metadata.earlier_pipeline, _DEFAULT: metadata.earlier_default_pipeline}
    ours = (name for name, value in store.settings(*own).items() if value == metadata.pipeline)
    if changes := {name: own[name] for name in ours}:
        store.change_settings(changes)


def install_labelling(store: Store, model: Model | None = None) -> None:
    """Bring the pipeline in line with the registry. `model` spares a download if it is live."""
    with _optional(store):
        _align(store, model)


def holds_model(store: Store, version: str) -> bool:
    """Whether the labelling pipeline can score by that model."""
    with suppress(PipelineRefused):
        labelling = installed_pipelines(store).get(store.metadata.labelling_pipeline)
        return bool(labelling and names_model(labelling.description, version))
    return False


def remove_pipelines(store: Store) -> None:
    """All of the archive's. Delete or detach its index first, which would reject every write."""
    try:
        names = list(installed_pipelines(store))
    except PipelineRefused:
        return  # a role that may not list them has installed none
    for name in names:
        delete_pipeline(store, name)


@contextmanager
def _optional(store: Store) -> Iterator[None]:
    try:
        yield
    except PipelineRefused as error:
        store.cluster.note_once(
            "The ingest pipelines cannot be installed, so run `refresh` to label articles that "
            f"other clients write. {error}"
        )


def _align(store: Store, model: Model | None) -> None:
    registry, name = ModelRegistry(store), store.metadata.labelling_pipeline
    too_large = None
    # The engine has no compare-and-swap for pipelines, so look again after each write: the last
    # writer then fixes whatever a slower one overwrote or deleted.
    while True:
        installed, state = installed_pipelines(store), registry.state()
        if state.live == too_large:
            state = replace(state, live=None)
        description, calls = installed.get(name) or Installed("", set())
        parts = {each for each in installed if is_part(each, name)}
        if description == _description(store, state) and calls <= parts:
            if calls == parts:
                return
            for stray in parts - calls:
                delete_pipeline(store, stray)
        elif state.live is None:
            _put_without_model(store, state)
        else:
            model = model if model and model.version == state.live else registry.model(state.live)
            too_large = None if _put_model(store, state, model) else state.live


def _put_model(store: Store, state: State, model: Model) -> bool:
    """False if the cluster has no room for it."""
    name = store.metadata.labelling_pipeline
    scorer = scoring_processor(model, store.metadata.fields, state.spellings.of)
    topic = _topic(store.metadata, state)

    def put(room: int) -> None:
        there = installed_pipelines(store).keys() - {name}
        for each, processors in split(name, scorer, [topic], room).items():
            if each not in there:
                about = _description(store, state) if each == name else "rootdex: part of a model"
                put_pipeline(store, each, about, processors)

    # The fewer the better, since for each write the cluster stores all of its pipelines again.
    for room in (LARGE_PART, SMALL_PART):
        with suppress(PipelineRefused):
            put(room)
            return True
    # Elasticsearch caps all pipelines together, so the old model may have to go first.
    _put_without_model(store, state)
    for part in installed_pipelines(store):
        if is_part(part, name):
            delete_pipeline(store, part)
    try:
        put(SMALL_PART)
    except PipelineRefused as error:
        store.cluster.note_once(
            "The cluster has no room for the model in its pipelines, so only `refresh` predicts "
            f"for articles that other clients write. {error} Train a smaller model with "
            "--max-terms, or raise ingest.pipeline.max_total_metadata_size."
        )
        return False
    return True


def _put_without_model(store: Store, state: State) -> None:
    state, name = replace(state, live=None), store.metadata.labelling_pipeline
    put_pipeline(store, name, _description(store, state), [_topic(store.metadata, state)])


def _description(store: Store, state: State) -> str:
    """Differs whenever the pipeline should, also for a new release's scripts or alphabet."""
    language = store.metadata.language
    scripts = [
        *map(source, (PIECES, SCORER)),
        text_tables(language),
        function_words(language),
    ]
    tables = [store.metadata.uid, store.metadata.fields, _topic(store.metadata, state), scripts]
    digest = xxh3_64_hexdigest(orjson.dumps(tables, option=orjson.OPT_SORT_KEYS))
    return f"rootdex: model {state.live or 'none'}, categories {digest}"


def _topic(metadata: Metadata, state: State) -> Json:
    params = {
        "category": metadata.fields.category,
        "texts": [path for path in (metadata.fields.title, metadata.fields.text) if path],
        "prefix": metadata.fields.prefix,
        "spellings": state.spellings.table(),
        "minConfidence": metadata.min_confidence,
        "scored": state.live is not None,
        "dated": not metadata.adopted,
    }
    return processor(TOPIC, params)
