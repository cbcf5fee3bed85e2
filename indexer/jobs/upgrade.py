"""Before a job writes: renews an index that an earlier release wrote, or whose vocabulary is lost.

The upgrade is a rebuild, so killing it loses nothing, and searches go on meanwhile.
"""

import time
from contextlib import suppress
from dataclasses import replace

from rootdex.classifier.model.model_file import BadModel
from rootdex.indexer.cluster import NotFound
from rootdex.indexer.ingest.pipelines import attach_pipelines
from rootdex.indexer.jobs.rebuild.alias_swap import Overtaken, drafts
from rootdex.indexer.jobs.rebuild.rebuild import rebuild
from rootdex.indexer.schema.later_fields import map_later_fields
from rootdex.indexer.schema.mappings import Sizing
from rootdex.indexer.schema.metadata import read_metadata
from rootdex.indexer.storage.store import Store
from rootdex.indexer.storage.vocabulary import has_vocabulary

_WATCH_SECONDS = 5.0


def upgraded(store: Store) -> Store:
    """Where another job is upgrading, this one writes to the old index, which that one copies."""
    if store.metadata.adopted and not store.metadata.spares_own_writes:
        map_later_fields(store.cluster, store.metadata)
        with suppress(BadModel):  # the job may be the `refresh --force` that replaces it
            store = attach_pipelines(store)
    old = store.metadata
    if not old.strategy or has_vocabulary(store) or _is_being_copied(store):
        return store
    store.progress.note(f"Upgrading {old.name} to this release's analysis, once.")
    with suppress(Overtaken):
        rebuild(store, None, None, Sizing(), take_name=False)
    return replace(store, metadata=read_metadata(store.cluster, old.name))


def _is_being_copied(store: Store) -> bool:
    """Starting again would end that copy, so an hourly job could keep a long one from finishing."""

    def written(index: str) -> int:
        stats = store.cluster.request("GET", index, "_stats", "indexing")["_all"]["primaries"]
        return int(stats.get("indexing", {}).get("index_total", 0))

    with suppress(NotFound):
        if before := {index: written(index) for index in drafts(store)}:
            time.sleep(_WATCH_SECONDS)
            return any(written(index) != count for index, count in before.items())
    return False
