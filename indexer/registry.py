"""An archive's models, kept in a small index beside it.

One document says which model is live. Every change to it is a compare-and-swap, so there is no
lock to leave behind.
"""

from base64 import b64decode, b64encode
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.cluster import Conflict, NotFound
from rootdex.indexer.layout import create_side_index
from rootdex.indexer.spellings import Spellings
from rootdex.indexer.store import Store, unless_changed

if TYPE_CHECKING:
    from rootdex.classifier import Model

KEPT_VERSIONS = 10
_INDEX_BODY = {
    "settings": {"number_of_shards": 1, "auto_expand_replicas": "0-1", "hidden": True},
    "mappings": {
        "dynamic": False,
        "_routing": {"required": False},
        "properties": {"stored_at": {"type": "date"}},
    },
}


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


@dataclass(frozen=True)
class Version:
    version: str
    published_at: str
    articles: int
    """How many it learned from."""
    holdout: int
    accuracy: float | None
    macro_f1: float | None
    settings: dict[str, Any]

    @classmethod
    def of(cls, model: "Model") -> "Version":
        held = model.report["holdout"]
        scores = model.report["articles"], held["size"], held["accuracy"], held["macro_f1"]
        return cls(model.version, now(), *scores, model.settings.to_dict())


@dataclass(frozen=True)
class State:
    live: str | None = None
    versions: tuple[Version, ...] = ()
    """The newest first."""
    withdrawn: tuple[str, ...] = ()
    """Rolled back from. A scheduled refresh that arrives at one of these must not bring it back."""
    spellings: Spellings = field(default_factory=Spellings)

    @property
    def live_version(self) -> Version | None:
        return next((each for each in self.versions if each.version == self.live), None)


class Registry:
    def __init__(self, store: Store) -> None:
        self._cluster = store.cluster
        self._index = store.layout.models_index
        self._name, self._uid = store.layout.name, store.layout.uid

    def state(self) -> State:
        return self._read()[0]

    def change(self, edit: Callable[[State], State]) -> State:
        """Apply `edit` to the latest state, again if another writer gets in between."""
        while True:
            state, condition = self._read()
            edited = edit(state)
            if edited == state:
                return state
            with suppress(Conflict):
                self._put(self._uid, asdict(edited), **condition)
                return edited

    def model(self, version: str) -> "Model":
        from rootdex.classifier import Model
        from rootdex.classifier.model_file import BadModel

        remedy = f"`rootdex refresh --force --index {self._name}` trains and stores a model anew."
        try:
            found = self._cluster.request("GET", self._index, "_doc", f"{self._uid}-{version}")
            return Model.from_bytes(b64decode(found["_source"]["model"]), f"Model {version}")
        except BadModel as error:
            raise BadModel(f"{error} {remedy}") from error
        except (NotFound, ValueError, KeyError, TypeError) as error:
            raise BadModel(
                f"Model {version} is missing from {self._index} or damaged. {remedy}"
            ) from error

    def publish(self, model: "Model", replacing: str | None) -> State:
        """Make `model` live, unless the live one is no longer `replacing`."""
        # Stored first, so that a crash leaves at worst a model that nothing points to.
        blob = {"stored_at": now(), "model": b64encode(model.to_bytes()).decode()}
        self._put(f"{self._uid}-{model.version}", blob)

        def swap(state: State) -> State:
            if state.live != replacing or state.live == model.version:
                return state
            others = [each for each in state.versions if each.version != model.version]
            versions = (Version.of(model), *others)[:KEPT_VERSIONS]
            withdrawn = tuple(v.version for v in versions[1:] if v.version in state.withdrawn)
            return replace(state, live=model.version, versions=versions, withdrawn=withdrawn)

        state = self.change(swap)
        if len(state.versions) > 1:
            self._prune(state)
        return state

    def roll_back(self, version: str | None) -> State:
        """To `version`, or to the last before the live one that was not itself rolled back."""
        state = self.state()
        names = [each.version for each in state.versions]
        earlier = names[names.index(state.live) + 1 :] if state.live in names else []
        target = version or next((name for name in earlier if name not in state.withdrawn), None)
        if target is None or target not in names:
            wanted = f"model {version}" if version else "earlier model"
            raise RootdexError(f"There is no {wanted}. `rootdex models` lists the versions.")
        self.model(target)  # it must open before anything depends on it

        def swap(latest: State) -> State:
            kept = [each.version for each in latest.versions]
            if target not in kept:
                raise RootdexError(f"Model {target} has just been dropped. Choose a later one.")
            unwanted = {*kept[: kept.index(target)], *latest.withdrawn} - {target}
            return replace(latest, live=target, withdrawn=tuple(v for v in kept if v in unwanted))

        return self.change(swap)

    def _read(self) -> tuple[State, dict[str, Any]]:
        try:
            found = self._cluster.request("GET", self._index, "_doc", self._uid)
        except NotFound:
            return State(), {"op_type": "create"}
        stored = found["_source"]
        try:
            versions = tuple(Version(**each) for each in stored["versions"])
            spellings = Spellings(**stored["spellings"])
            state = State(stored["live"], versions, tuple(stored["withdrawn"]), spellings)
        except (KeyError, TypeError) as error:
            raise RootdexError(
                f"The list of models in {self._index} is not as rootdex wrote it. Delete that "
                f"index and run `rootdex refresh --index {self._name}`, which trains anew."
            ) from error
        return state, unless_changed(found)

    def _put(self, identifier: str, body: dict[str, Any], **query: Any) -> None:
        if not self._cluster.exists(self._index):
            create_side_index(self._cluster, self._index, _INDEX_BODY)
        self._cluster.request("PUT", self._index, "_doc", identifier, body=body, **query)

    def _prune(self, state: State) -> None:
        # A recent stray may be another refresh's, about to be published.
        listed = {"ids": {"values": [f"{self._uid}-{each.version}" for each in state.versions]}}
        old = {"range": {"stored_at": {"lt": "now-1h"}}}
        body = {"query": {"bool": {"filter": old, "must_not": listed}}}
        self._cluster.request(
            "POST", self._index, "_delete_by_query", body=body, conflicts="proceed"
        )
