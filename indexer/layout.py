"""What an index says about itself, and the names of the things that go with it."""

import re
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any
from uuid import uuid4

from rootdex.analysis.analyzer import Analyzer
from rootdex.analysis.errors import RootdexError
from rootdex.analysis.word_lists import WordLists
from rootdex.indexer.cluster import Cluster, ClusterError, Conflict, NotFound
from rootdex.indexer.fields import BOOKKEEPING, Fields

FORMAT = 1
DEFAULT_STRATEGY = "lemma+ascii"

# Narrower than the engine's rule, so that a name is never a pattern, a list or date maths.
_NAME = re.compile(r"[^\W_][\w.+-]*")
_LONGEST_NAME = 200


class NoSuchArchive(RootdexError):  # noqa: N818
    """The cluster has nothing under that name."""


@dataclass(frozen=True)
class Layout:
    name: str
    """The archive's name: an alias, or an adopted index's own name."""
    index: str
    """The index behind the name."""
    language: str
    strategy: str | None
    """None while the index is one that rootdex did not make, which has no root fields."""
    word_lists: WordLists = field(default_factory=WordLists)
    fields: Fields = field(default_factory=Fields)
    adopted: bool = False
    """Whether the documents have the user's own shape. It stays so after a rebuild."""
    uid: str = field(default_factory=lambda: uuid4().hex)
    """Ties models to this archive, and not to an earlier one of the same name."""
    earlier_pipeline: str | None = None
    """An adopted index's own final pipeline, which rootdex's calls first."""
    closing_for: str | None = None
    """The index that a rebuild is blocking writes for."""

    @cached_property
    def analyzer(self) -> Analyzer | None:
        return Analyzer(self.language, self.strategy, self.word_lists) if self.strategy else None

    @property
    def models_index(self) -> str:
        return f"{self.name}.rootdex-models"

    @property
    def pipeline(self) -> str:
        return f"{self.name}.rootdex"

    @property
    def labelling_pipeline(self) -> str:
        return f"{self.name}.rootdex-labels"

    @property
    def day_field(self) -> str | None:
        """What date ranges and the histogram read."""
        return self.fields.date if self.adopted else f"{BOOKKEEPING}.day"

    def to_meta(self) -> dict[str, Any]:
        stored = asdict(self) | {"format": FORMAT, "word_lists": self.word_lists.to_dict()}
        del stored["index"]
        return stored

    @classmethod
    def from_meta(cls, index: str, meta: dict[str, Any]) -> "Layout":
        stored = dict(meta)
        if stored.pop("format") > FORMAT:
            raise RootdexError(
                f"The index {index} has format {meta['format']}, and this rootdex reads up to "
                f"{FORMAT}. Upgrade rootdex."
            )
        stored["word_lists"] = WordLists.from_dict(meta["word_lists"])
        stored["fields"] = Fields(**meta["fields"] | {"nested": tuple(meta["fields"]["nested"])})
        return cls(index=index, **stored)


def check_name(name: str) -> str:
    if not _NAME.fullmatch(name) or name != name.lower() or len(name.encode()) > _LONGEST_NAME:
        raise RootdexError(
            f"{name!r} cannot name an index. Use up to {_LONGEST_NAME} lower-case letters, digits "
            "and - _ . +, starting with a letter or digit."
        )
    return name


def read_mapping(cluster: Cluster, name: str) -> tuple[str, dict[str, Any]]:
    """The one index behind a name, and its mapping."""
    try:
        found = cluster.request("GET", name, "_mapping")
    except NotFound as error:
        raise NoSuchArchive(
            f"There is no index {name!r} at {', '.join(cluster.urls)}. Check the name, or make it "
            f"with `rootdex index FILE --index {name} --language tr|eu`."
        ) from error
    if len(found) != 1:
        raise RootdexError(f"{name!r} stands for {len(found)} indexes. Name one of them.")
    ((index, described),) = found.items()
    return index, described["mappings"]


def stored_layout(index: str, mapping: dict[str, Any]) -> Layout | None:
    meta = mapping.get("_meta", {}).get(BOOKKEEPING)
    try:
        return Layout.from_meta(index, meta) if meta else None
    except (KeyError, TypeError, ValueError) as error:
        raise RootdexError(
            f"`_meta.{BOOKKEEPING}` in the mapping of {index} is not as rootdex wrote it. Restore "
            "it, or index the articles under another name."
        ) from error


def is_copy(cluster: Cluster, layout: Layout) -> bool:
    """Whether the archive's name leads elsewhere, as for a clone or a renamed snapshot."""
    try:
        return read_mapping(cluster, layout.name)[0] != layout.index
    except NoSuchArchive:
        return True


def read_layout(cluster: Cluster, name: str) -> Layout:
    layout = stored_layout(*read_mapping(cluster, name))
    if layout is None:
        raise RootdexError(
            f"rootdex did not make the index {name!r}, and leaves it alone. Choose another name, "
            f"or take it on with `rootdex adopt --index {name}`."
        )
    if layout.name != name and is_copy(cluster, layout):
        raise RootdexError(
            f"{name!r} is a copy of the archive {layout.name!r}. Use that name, and if it should "
            "be this copy, point that alias at it first."
        )
    return layout


def write_layout(
    cluster: Cluster, layout: Layout, properties: dict[str, Any] | None = None
) -> None:
    # The engine replaces `_meta` whole, and some of it may be the user's.
    index, mapping = read_mapping(cluster, layout.index)
    if index != layout.index:
        raise RootdexError(f"{layout.name} was rebuilt meanwhile. Run this again.")
    meta = mapping.get("_meta", {})
    body = {"_meta": meta | {BOOKKEEPING: layout.to_meta()}, "properties": properties or {}}
    cluster.request("PUT", layout.index, "_mapping", body=body)


def create_side_index(cluster: Cluster, index: str, body: dict[str, Any]) -> None:
    """One that clients must not meet, although the user's index templates may match its name."""
    settings = body["settings"] | {"default_pipeline": "_none", "final_pipeline": "_none"}
    with suppress(Conflict):  # made by another run, or by this request's own first attempt
        cluster.request("PUT", index, body=body | {"settings": settings})
    for alias in cluster.request("GET", index, "_alias")[index]["aliases"]:
        if alias not in body.get("aliases", ()):
            with suppress(NotFound):
                cluster.request("DELETE", index, "_alias", alias)
    await_replicas(cluster, index)


def await_replicas(cluster: Cluster, index: str) -> None:
    """A new index takes writes before its replicas have started, and then depends on one node."""
    # Not for green, which an index with more replicas than nodes never reaches.
    until: dict[str, Any] = {"wait_for_events": "languid", "wait_for_no_initializing_shards": True}
    with suppress(ClusterError):  # it timed out, or the user's role may not ask
        cluster.request("GET", "_cluster", "health", index, timeout="30s", **until)
