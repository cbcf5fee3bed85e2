"""A note of how the last refresh left an archive, so that the next reads only what it needs."""

from dataclasses import asdict
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import orjson
from xxhash import xxh3_64_hexdigest

from rootdex.indexer.ingest.pipeline_api import PipelineRefused, installed_pipelines, names_model
from rootdex.indexer.jobs.refresh_report import RefreshReport, WriteBack
from rootdex.indexer.storage.model_registry import ModelRegistry, State
from rootdex.indexer.storage.notes import change_note, read_note
from rootdex.indexer.storage.side_index import SideIndex
from rootdex.indexer.storage.store import Position, Store

if TYPE_CHECKING:
    from rootdex.indexer.jobs.index import IndexReport

_NOTE = "settled"
_CODE = (".py", ".painless")


class Start(NamedTuple):
    """Taken before a job reads the archive."""

    position: Position
    checked: int
    """No article that was last written up to this sequence number is outdated."""

    @classmethod
    def of(cls, store: Store) -> "Start":
        position, note = store.position(), read_note(SideIndex(store), _NOTE)
        # A snapshot may have taken the index back.
        holds = note.get("index") == _identity(store, position)
        return cls(
            position, note["checked"] if holds and note["checked"] <= position.checkpoint else -1
        )


def settle(
    store: Store, before: Position | None, own_writes: int, state: State, learned: WriteBack | None
) -> None:
    """After a job that left no article outdated. `before` is None if it made the archive.

    `learned` is given if training again would only give the live model.
    """
    now = store.position()
    was_alone = 0 <= now.writes == (before.writes if before else 0) + own_writes
    checked = now.checkpoint if was_alone else before.checkpoint if before else -1
    note: dict[str, Any] = {"index": _identity(store, now), "checked": checked}
    if was_alone and learned:
        note["digest"] = _digest(store, now, state)
        note["found"] = learned.articles, learned.other_languages
    change_note(SideIndex(store), _NOTE, lambda _: note)


def settle_first_load(store: Store, report: "IndexReport") -> None:
    state = ModelRegistry(store).state()
    is_learned = report.trained and not report.rejected and state.live == report.model_version
    found = WriteBack(state.live, report.new, 0, 0, 0, [], report.other_languages)
    settle(store, None, report.new, state, found if is_learned else None)


def unchanged_report(store: Store, settings: dict[str, Any]) -> RefreshReport | None:
    """That of a refresh with nothing to do, or None if there may be something."""
    note = read_note(SideIndex(store), _NOTE)
    if not note.get("digest"):
        return None
    state = ModelRegistry(store).state()
    if not (live := state.live_version) or note["digest"] != _digest(
        store, store.position(), state
    ):
        return None
    if any(live.settings.get(name, ...) != value for name, value in settings.items()):
        return None
    articles, other_languages = note["found"]
    written = WriteBack(live.version, articles, 0, 0, 0, [], other_languages)
    return RefreshReport.of(written, live, live, "unchanged")


def _identity(store: Store, position: Position) -> str:
    return _hashed(position.uuid, store.metadata.fields, store.metadata.strategy, _release())


@cache
def _release() -> str:
    """Of the code itself, since two installs from git may have one version number."""
    folders = (
        Path(str(files(f"rootdex.{name}"))) for name in ("analysis", "classifier", "indexer")
    )
    paths = sorted(path for each in folders for path in each.rglob("*.p*") if path.suffix in _CODE)
    return xxh3_64_hexdigest(b"".join(map(Path.read_bytes, paths)))


def _digest(store: Store, position: Position, state: State) -> str:
    """Of all that a refresh reads, and all that it would put right."""
    try:
        pipelines = {name: each.description for name, each in installed_pipelines(store).items()}
    except PipelineRefused:
        pipelines = {}
    settings = store.settings("index.*_pipeline", "index.blocks.*")
    # Until the pipelines are in use and hold the model, each refresh tries again to install them.
    is_attached = {store.metadata.pipeline, "_none"} & {*settings.values()}
    if not (is_attached and any(names_model(each, state.live) for each in pipelines.values())):
        return ""
    own = store.metadata.to_meta(), asdict(state), pipelines, settings
    return _hashed(_identity(store, position), position.writes, own)


def _hashed(*values: object) -> str:
    return xxh3_64_hexdigest(orjson.dumps(values, option=orjson.OPT_SORT_KEYS))
