"""`restore`: a backup as a new archive. The name leads to it only once it is whole."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any
from uuid import uuid4

from rootdex.analysis.errors import RootdexError
from rootdex.analysis.language import get_language
from rootdex.indexer.cluster import Action, Cluster, NotFound
from rootdex.indexer.ingest.pipelines import attach_pipelines
from rootdex.indexer.jobs.backup import FORMAT, MARK
from rootdex.indexer.jobs.corrections import reconcile_corrections
from rootdex.indexer.jobs.rebuild.reanalysis import Reanalysis
from rootdex.indexer.progress import Progress
from rootdex.indexer.sampling import sample_articles
from rootdex.indexer.schema.documents import article_of
from rootdex.indexer.schema.later_fields import map_later_fields
from rootdex.indexer.schema.mappings import Sizing, index_body
from rootdex.indexer.schema.metadata import Metadata, create_side_index
from rootdex.indexer.search.recent_writes import verify_writes
from rootdex.indexer.storage.history import History
from rootdex.indexer.storage.store import Hit, Store, exact_hit
from rootdex.indexer.storage.vocabulary import StoredVocabulary
from rootdex.indexer.threads import map_ahead

_PAGE = 500
# They describe the old cluster.
_LEFT_BEHIND = ("replication", "lifecycle", "plugins", "search")


def restore(cluster: Cluster, name: str, progress: Progress, path: Path, sizing: Sizing) -> int:
    if cluster.exists(name):
        raise RootdexError(
            f"{name} exists. Restore under another name, or run `rootdex remove --index {name}`."
        )
    heading = _heading(path)
    store = Store(cluster, _metadata(heading, name), progress)
    metadata, alias = store.metadata, f"{name}.rootdex-restoring"
    # This reads the whole file, so a damaged one is refused before anything is made.
    articles = (article_of(metadata, hit) for hit in _articles(path))
    counts, _, _, size = sample_articles(metadata.language, articles, progress)
    body = index_body(metadata, counts.commonest_words(), sizing, heading["index"])
    body["settings"] = {k: v for k, v in body["settings"].items() if k not in _LEFT_BEHIND}
    _discard(cluster, alias)
    try:
        create_side_index(cluster, metadata.index, body | {"aliases": {alias: {}}})
        map_later_fields(cluster, metadata)
        _fill(store, replace(store, metadata=replace(metadata, name=alias)), path, size)
        actions = [
            {"remove": {"index": metadata.index, "alias": alias, "must_exist": True}},
            {"add": {"index": metadata.index, "alias": name}},
        ]
        cluster.request("POST", "_aliases", body={"actions": actions})
    except BaseException:
        with suppress(RootdexError):
            _discard(cluster, alias)
        raise
    store = attach_pipelines(store)
    StoredVocabulary(store).delete_others(store)
    reconcile_corrections(store)
    verify_writes(store, own_writes=size)
    return size


def _metadata(heading: dict[str, Any], name: str) -> Metadata:
    old = Metadata.from_meta(f"{name}-{uuid4().hex[:8]}", heading["metadata"])
    language = get_language(old.language)
    strategy = (old.strategy or language.search_strategy) if heading["has_roots"] else None
    return replace(
        old,
        name=name,
        strategy=strategy,
        analysis_version=language.analysis_version if strategy else 0,
        blocked_for=None,
        earlier_pipeline=None,
        earlier_default_pipeline=None,
    )


def _fill(store: Store, draft: Store, path: Path, count: int) -> None:
    side = (line for line in _lines(path) if "side" in line)
    History(store).write(Action("index", line["side"], line["source"]) for line in side)
    writer, hits = Reanalysis(draft, store.metadata.name), _articles(path)
    pages = iter(lambda: list(islice(hits, _PAGE)), [])
    with store.progress.task("Restoring", count) as advance:
        for written in map_ahead(writer.write, map(writer.actions, pages)):
            advance(written)
    writer.vocabulary.flush()
    draft.make_searchable()
    if draft.count() != count:
        raise RootdexError("The new index lacks some articles. Run the restore again.")
    draft.change_settings({"index.default_pipeline": None, "index.final_pipeline": None})


def _discard(cluster: Cluster, alias: str) -> None:
    """What a restore that was killed has left."""
    with suppress(NotFound):
        for index in cluster.request("GET", alias, "_alias"):
            cluster.request("DELETE", index)


def _heading(path: Path) -> dict[str, Any]:
    heading = next(_lines(path), {})
    if not (isinstance(heading, dict) and isinstance(heading.get(MARK), int)):
        raise RootdexError(f"{path} is not a backup. Give an export to `rootdex index` instead.")
    if heading[MARK] > FORMAT:
        raise RootdexError(f"A later release made the backup {path}. Upgrade rootdex.")
    if not heading.keys() >= {"metadata", "has_roots", "index"}:
        raise RootdexError(f"The backup {path} is not whole. Copy it again, or make another.")
    return heading


def _articles(path: Path) -> Iterator[Hit]:
    count, promised = 0, None
    for line in _lines(path):
        promised = line.get("articles")
        if "_id" in line:
            count += 1
            yield line
    if promised != count:
        raise RootdexError(f"The backup {path} is not whole. Copy it again, or make another.")


def _lines(path: Path) -> Iterator[dict[str, Any]]:
    if not path.is_file():
        raise RootdexError(f"{path} is not a file. Give one that `rootdex backup` wrote.")
    try:
        with gzip.open(path) as lines:
            yield from map(exact_hit, lines)
    except (OSError, EOFError, TypeError, ValueError, zlib.error) as error:
        raise RootdexError(
            f"{path} is damaged or is not a backup ({error}). Give one that `rootdex backup` wrote."
        ) from error
