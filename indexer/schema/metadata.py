"""What an index says about itself, and the names of the things that go with it."""

import re
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any
from uuid import uuid4

from rootdex.analysis.analyzer import Analyzer
from rootdex.analysis.errors import RootdexError
from rootdex.analysis.language import LANGUAGES, get_language
from rootdex.analysis.word_lists import WordLists
from rootdex.classifier.category_list import CategoryList, category_list
from rootdex.indexer.cluster import Cluster, ClusterError, Conflict, NotFound, create_index
from rootdex.indexer.schema.fields import BOOKKEEPING, Fields

FORMAT = 2
RETIRED = f"{BOOKKEEPING}_retired"
FORMAT_1_STRATEGY = "lemma+ascii"

# Narrower than the engine's rule, so that a name is never a pattern, a list or date maths.
_NAME = re.compile(r"[^\W_][\w.+-]*")
_LONGEST_NAME = 200


class NoSuchArchive(RootdexError):  # noqa: N818
    """The cluster has nothing under that name."""


@dataclass(frozen=True)
class Metadata:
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
    earlier_default_pipeline: str | None = None
    """Likewise its own default pipeline, where it has no final one."""
    spares_own_writes: bool = False
    """Whether an adopted index's pipelines let rootdex write a whole document untouched."""
    blocked_for: str | None = None
    """The index that a rebuild is blocking writes for."""
    analysis_version: int = 0
    """That of the language when the root fields and the analyzer were made. 0 for format 1."""
    first_settings: dict[str, Any] = field(default_factory=dict)
    """The training options that `index` was given, for a first model that comes later."""
    categories: tuple[str, ...] = ()
    """The closed list, as lines of `CategoryList`."""
    min_confidence: float = 0.0
    """A prediction below it does not become the topic."""

    @property
    def is_current(self) -> bool:
        """Whether this release analyses text as the index's fields were analysed."""
        return self.analysis_version == get_language(self.language).analysis_version

    @cached_property
    def analyzer(self) -> Analyzer | None:
        return Analyzer(self.language, self.strategy, self.word_lists) if self.strategy else None

    @property
    def closed_list(self) -> CategoryList:
        return category_list(self.categories)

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
    def from_meta(cls, index: str, meta: dict[str, Any]) -> "Metadata":
        stored = dict(meta)
        if stored.pop("format") > FORMAT:
            raise RootdexError(
                f"The index {index} has format {meta['format']}, and this rootdex reads up to "
                f"{FORMAT}. Upgrade rootdex."
            )
        if meta["format"] == 1:
            stored = _from_format_1(stored)
        stored["word_lists"] = WordLists.from_dict(meta["word_lists"])
        stored["categories"] = tuple(meta.get("categories", ()))
        stored["fields"] = Fields(**meta["fields"] | {"nested": tuple(meta["fields"]["nested"])})
        return cls(index=index, **stored)


def _from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    """There, any strategy but the default was the first model's too."""
    is_chosen = stored["strategy"] not in (None, FORMAT_1_STRATEGY)
    stored["blocked_for"] = stored.pop("closing_for")
    stored["first_settings"] = {"strategy": stored["strategy"]} if is_chosen else {}
    return stored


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
            f"with `rootdex index FILE --index {name} --language {'|'.join(LANGUAGES)}`."
        ) from error
    if len(found) != 1:
        raise RootdexError(f"{name!r} stands for {len(found)} indexes. Name one of them.")
    ((index, described),) = found.items()
    return index, described["mappings"]


def stored_metadata(index: str, mapping: dict[str, Any]) -> Metadata | None:
    meta = mapping.get("_meta", {}).get(BOOKKEEPING)
    try:
        return Metadata.from_meta(index, meta) if meta else None
    except (KeyError, TypeError, ValueError) as error:
        raise RootdexError(
            f"`_meta.{BOOKKEEPING}` in the mapping of {index} is not as rootdex wrote it. Restore "
            "it, or index the articles under another name."
        ) from error


def is_copy(cluster: Cluster, metadata: Metadata) -> bool:
    """Whether the archive's name leads elsewhere, as for a clone or a renamed snapshot."""
    try:
        return read_mapping(cluster, metadata.name)[0] != metadata.index
    except NoSuchArchive:
        return True


def read_metadata(cluster: Cluster, name: str) -> Metadata:
    metadata = stored_metadata(*read_mapping(cluster, name))
    if metadata is None:
        raise RootdexError(
            f"rootdex did not make the index {name!r}, and leaves it alone. Choose another name, "
            f"or take it on with `rootdex adopt --index {name}`."
        )
    if metadata.name != name and is_copy(cluster, metadata):
        raise RootdexError(
            f"{name!r} is a copy of the archive {metadata.name!r}. Use that name, and if it should "
            "be this copy, point that alias at it first."
        )
    return metadata


def write_metadata(
    cluster: Cluster, metadata: Metadata, properties: dict[str, Any] | None = None
) -> None:
    # The engine replaces `_meta` whole, and some of it may be the user's.
    index, mapping = read_mapping(cluster, metadata.index)
    if index != metadata.index:
        raise RootdexError(f"{metadata.name} was rebuilt meanwhile. Run this again.")
    meta = mapping.get("_meta", {})
    body = {"_meta": meta | {BOOKKEEPING: metadata.to_meta()}, "properties": properties or {}}
    cluster.request("PUT", metadata.index, "_mapping", body=body)


def retire_metadata(cluster: Cluster, metadata: Metadata) -> None:
    """The index is no archive any more. Adopting it again finds which fields were rootdex's."""
    meta = read_mapping(cluster, metadata.index)[1]["_meta"]
    meta[RETIRED] = {"prefix": meta.pop(BOOKKEEPING)["fields"]["prefix"]}
    cluster.request("PUT", metadata.index, "_mapping", body={"_meta": meta})


def create_side_index(cluster: Cluster, index: str, body: dict[str, Any]) -> None:
    """Create an index for rootdex's own use, less the aliases and pipelines of any template."""
    settings = body["settings"] | {"default_pipeline": "_none", "final_pipeline": "_none"}
    with suppress(Conflict):  # made by another run, or by this request's own first attempt
        create_index(cluster, index, body | {"settings": settings})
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
