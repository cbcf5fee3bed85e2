"""What `doctor` tries. Each check runs the jobs' own code, so it cannot drift from them."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.archive import Archive
from rootdex.indexer.article import Article
from rootdex.indexer.cluster import Action, bulk, run_task, scroll
from rootdex.indexer.cluster.writing import BATCH_BYTES
from rootdex.indexer.ingest.parts import SMALL_PART
from rootdex.indexer.ingest.pipeline_api import delete_pipeline, put_pipeline
from rootdex.indexer.ingest.pipelines import install_pipelines
from rootdex.indexer.ingest.scripts import PIECES, processor
from rootdex.indexer.jobs.rebuild.alias_swap import block_writes, clone_original
from rootdex.indexer.progress import Progress
from rootdex.indexer.readers import read_articles
from rootdex.indexer.schema.metadata import read_metadata
from rootdex.indexer.storage.side_index import SideIndex
from rootdex.indexer.storage.store import Store, require_accepted

LANGUAGE = "tr"


class Trial(Progress):
    """Collects what a job would only have mentioned."""

    def __init__(self) -> None:
        self.notes: list[str] = []

    def note(self, message: str) -> None:
        if not message.startswith("Waiting"):
            self.notes.append(message)

    def require_no_notes(self) -> None:
        _require(not self.notes, " ".join(self.notes))


@dataclass(frozen=True)
class Check:
    name: str
    run: Callable[[Archive, Trial], None]
    after: "Check | None" = None
    """It is skipped unless that one passed."""
    hint: str = ""
    """The settings that it depends on."""


def _index(archive: Archive, trial: Trial) -> None:
    report = archive.index(_samples(), LANGUAGE)
    _require(not report.rejected, f"Articles were rejected: {report.rejected[:1]}.")


def _search(archive: Archive, trial: Trial) -> None:
    found = archive.search("öğrenciler")
    _require(bool(found["hits"] and found["facets"]["topic"]), "A search by root found nothing.")


def _scroll(archive: Archive, trial: Trial) -> None:
    pages = scroll(archive.cluster, archive.name, {"_source": False}, slices=2, size=20)
    _require(sum(map(len, pages)) == len(_samples()), "A scroll missed some articles.")
    trial.require_no_notes()


def _train(archive: Archive, trial: Trial) -> None:
    outcome = archive.refresh(dry_run=True).outcome
    _require(outcome == "unchanged", "Term vectors gave another model than the articles' text.")


def _large_request(archive: Archive, trial: Trial) -> None:
    padding = Action("index", "padding", {"model": "x" * BATCH_BYTES})
    require_accepted(SideIndex(_store(archive)).write([padding]))


def _label(archive: Archive, trial: Trial) -> None:
    install_pipelines(_store(archive))
    trial.require_no_notes()
    sample = _samples()[0]
    theirs = Action("index", "theirs", {"title": sample.title, "text": sample.text})
    require_accepted(bulk(archive.cluster, archive.name, [theirs], refresh=True))
    _require(
        archive.article("theirs")["predicted_category"]
        == archive.require_model().predict([sample.text], [sample.title])[0],
        "The pipeline did not give another client's article the model's category.",
    )


def _large_pipeline(archive: Archive, trial: Trial) -> None:
    store = _store(archive)
    name = f"{store.metadata.labelling_pipeline}-{0:016}"
    part = processor(PIECES, {"first": 0, "pieces": ["x" * SMALL_PART]})
    put_pipeline(store, name, "rootdex: a trial", [part])
    delete_pipeline(store, name)


def _relabel(archive: Archive, trial: Trial) -> None:
    pipeline = _store(archive).metadata.labelling_pipeline
    run_task(archive.cluster, archive.name, "_update_by_query", body={}, pipeline=pipeline)
    archive.cluster.request("GET", "_tasks", actions="*byquery")


def _edit(archive: Archive, trial: Trial) -> None:
    first, second, *_ = _samples()
    archive.correct(first.id, "doctor")
    _require(not archive.delete([second.id]), "An article could not be deleted.")


def _rebuild(archive: Archive, trial: Trial) -> None:
    archive.rebuild("surface")


def _clone(archive: Archive, trial: Trial) -> None:
    store = _store(archive)
    block_writes(store, store.metadata.index)
    clone_original(store, store.metadata.index)


def _samples() -> list[Article]:
    return list(read_articles([str(files("rootdex.indexer") / "samples" / f"{LANGUAGE}.jsonl")]))


def _store(archive: Archive) -> Store:
    return Store(archive.cluster, read_metadata(archive.cluster, archive.name), archive.progress)


def _require(is_so: bool, otherwise: str) -> None:
    if not is_so:
        raise RootdexError(otherwise)


_SCRIPTS = "script.allowed_types must allow inline scripts"
_INDEX = Check(
    "Create an archive and index articles",
    _index,
    hint=f"{_SCRIPTS}, and cluster.max_shards_per_node must leave room for three indexes.",
)
_LABEL = Check(
    "Label other clients' articles",
    _label,
    _INDEX,
    f"{_SCRIPTS}, and ingest.common.processors.allowed, if set, script, pipeline and remove.",
)
CHECKS = (
    _INDEX,
    Check("Search by root, with facets", _search, _INDEX),
    Check("Read and close a scroll", _scroll, _INDEX, "See search.max_open_scroll_context."),
    Check("Train from term vectors", _train, _INDEX),
    Check(
        "Send a large request",
        _large_request,
        _INDEX,
        "Let http.max_content_length, and any gateway's limit on a body, be 10 MB or more.",
    ),
    _LABEL,
    Check(
        "Store a part of a large model as a pipeline",
        _large_pipeline,
        _LABEL,
        "ingest.pipeline.max_pipeline_size must be 1mb or more, with room left under "
        "ingest.pipeline.max_total_metadata_size.",
    ),
    Check("Relabel on the data nodes", _relabel, _LABEL, "Without it, `refresh` is only slower."),
    Check("Correct and delete an article", _edit, _INDEX),
    Check("Rebuild", _rebuild, _INDEX),
    Check("Clone an index", _clone, _INDEX, "Only `rebuild --replace` needs it."),
)
