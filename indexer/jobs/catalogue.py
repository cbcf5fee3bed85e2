"""A cluster's archives as wholes: listing them, and removing one."""

from contextlib import suppress
from dataclasses import dataclass

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.cluster import Cluster, NotFound
from rootdex.indexer.ingest.pipelines import detach_pipelines, remove_pipelines
from rootdex.indexer.jobs.rebuild.alias_swap import discard_drafts
from rootdex.indexer.progress import Progress
from rootdex.indexer.schema.fields import BOOKKEEPING
from rootdex.indexer.schema.metadata import Metadata, NoSuchArchive, read_metadata, retire_metadata
from rootdex.indexer.storage.model_registry import ModelRegistry
from rootdex.indexer.storage.store import Store


@dataclass(frozen=True)
class ArchiveSummary:
    name: str
    index: str
    language: str
    strategy: str | None
    adopted: bool
    articles: int
    model_version: str | None
    needs_upgrade: bool


def list_archives(cluster: Cluster, progress: Progress | None = None) -> list[ArchiveSummary]:
    progress = progress or Progress()
    found = cluster.request("GET", "*", "_mapping", filter_path=f"**._meta.{BOOKKEEPING}.name")
    summaries = []
    for name in sorted({each["mappings"]["_meta"][BOOKKEEPING]["name"] for each in found.values()}):
        try:
            summaries.append(summary_of(Store(cluster, read_metadata(cluster, name), progress)))
        except NoSuchArchive:
            pass  # only a copy of it is left
        except RootdexError as error:
            progress.note(str(error))
    return summaries


def summary_of(store: Store) -> ArchiveSummary:
    own = store.metadata
    store.make_searchable()
    described = own.name, own.index, own.language, own.strategy, own.adopted
    is_old = bool(own.strategy) and not own.is_current
    return ArchiveSummary(*described, store.count(), ModelRegistry(store).state().live, is_old)


def remove(cluster: Cluster, name: str, progress: Progress) -> None:
    """The side index goes last, so that a run that was killed can be told and finished."""
    try:
        store = Store(cluster, read_metadata(cluster, name), progress)
    except NoSuchArchive:
        store = Store(cluster, Metadata(name, name, "", None), progress)
        if not cluster.exists(store.metadata.models_index):
            raise
    else:
        if store.metadata.name != name:
            raise RootdexError(
                f"{name} is only a part of the archive {store.metadata.name}. Name that."
            )
        discard_drafts(store)
        if store.metadata.adopted:
            detach_pipelines(store)
        else:
            cluster.request("DELETE", store.metadata.index)
    remove_pipelines(store)
    with suppress(NotFound):
        cluster.request("DELETE", store.metadata.models_index)
    if store.metadata.adopted:
        retire_metadata(cluster, store.metadata)
