"""An archive's models, kept in a small index beside it.

One document says which model is live. Every change to it is a compare-and-swap, so there is no
lock to leave behind.
"""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any

from rootdex.analysis.errors import RootdexError
from rootdex.analysis.word_lists import WordLists
from rootdex.indexer.cluster import BulkResult
from rootdex.indexer.schema.spellings import Spellings
from rootdex.indexer.storage.conflicts import retry_conflicts
from rootdex.indexer.storage.model_store import load_model, now, prune_models, save_model
from rootdex.indexer.storage.record_store import load_record, record_name, save_record
from rootdex.indexer.storage.side_index import SideIndex, replacing_action
from rootdex.indexer.storage.store import Hit, Store, require_accepted

if TYPE_CHECKING:
    from rootdex.classifier import Level, Model
    from rootdex.classifier.model.record import TrainingRecord

KEPT_VERSIONS = 10
_FORMAT = 2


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
    own_word_lists: bool = False
    """Whether its word lists came with its settings, and so do not follow the archive's."""
    unlabelled: int = 0
    """How many articles without a label it learned from too."""
    guess_accuracy: float | None = None
    levels: list["Level"] = field(default_factory=list)
    tags: dict[str, float | None] | None = None
    """How many it knows, and their held-out precision and recall."""

    @classmethod
    def of(cls, model: "Model", archive_lists: WordLists) -> "Version":
        from rootdex.classifier.metrics import guess_accuracy
        from rootdex.classifier.model.report import tag_summary

        held = model.report["holdout"]
        scores = model.report["articles"], held["size"], held["accuracy"], held["macro_f1"]
        return cls(
            model.version,
            now(),
            *scores,
            model.settings.to_dict(),
            model.settings.word_lists != archive_lists,
            model.report["unlabelled"],
            guess_accuracy(held),
            held["levels"],
            tag_summary(model.report),
        )


@dataclass(frozen=True)
class State:
    live: str | None = None
    versions: tuple[Version, ...] = ()
    """The newest first."""
    withdrawn: tuple[str, ...] = ()
    """Rolled back from. A scheduled refresh that arrives at one of these must not bring it back."""
    spellings: Spellings = field(default_factory=Spellings)
    best: str | None = None
    """The best so far. New models are held to it too, so that small losses cannot add up."""

    @property
    def live_version(self) -> Version | None:
        return next((each for each in self.versions if each.version == self.live), None)


class ModelRegistry:
    def __init__(self, store: Store) -> None:
        self._store, self._side = store, SideIndex(store)

    def state(self) -> State:
        return self._read()[0]

    def change(self, edit: Callable[[State], State]) -> State:
        """Apply `edit` to the latest state, again if another writer gets in between."""
        edited = State()

        def attempt(ids: list[str]) -> BulkResult:
            nonlocal edited
            state, read = self._read()
            if (edited := edit(state)) == state:
                return BulkResult()
            source = asdict(edited) | {"format": _FORMAT}
            return self._side.write([replacing_action(self._side.uid, source, read)])

        require_accepted(retry_conflicts([self._side.uid], attempt))
        return edited

    def learn_spellings(self, labels: Sequence[Sequence[str]]) -> State:
        return self.change(lambda state: replace(state, spellings=state.spellings.widened(labels)))

    def model(self, version: str) -> "Model":
        return load_model(self._store, version)

    def record(self, version: str) -> "TrainingRecord | None":
        return load_record(self._side, version)

    def supply_record(self, version: str, record: "TrainingRecord") -> None:
        """For a version that was stored without one."""
        if self.record(version) is None:
            save_record(self._side, version, record)
            self.change(lambda state: replace(state, best=state.best or state.live))

    def publish(self, model: "Model", replacing: str | None, is_best: bool = True) -> State:
        """Make `model` live, unless the live one is no longer `replacing`."""
        # Stored first, so that a crash leaves at worst a model that nothing points to.
        save_model(self._store, model)
        if model.record:
            save_record(self._side, model.version, model.record)

        def swap(state: State) -> State:
            if state.live != replacing or state.live == model.version:
                return state
            others = [each for each in state.versions if each.version != model.version]
            best = model.version if is_best else state.best
            kept = sorted(others, key=lambda each: each.version != best)[: KEPT_VERSIONS - 1]
            new = Version.of(model, self._store.metadata.word_lists)
            versions = (new, *(each for each in others if each in kept))
            withdrawn = tuple(v.version for v in versions[1:] if v.version in state.withdrawn)
            return replace(
                state, live=model.version, versions=versions, withdrawn=withdrawn, best=best
            )

        state = self.change(swap)
        if len(state.versions) > 1:
            names = [each.version for each in state.versions]
            prune_models(self._store, [*names, *map(record_name, names)])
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
            withdrawn = tuple(v for v in kept if v in unwanted)
            # Going back undoes the later models, and choosing a later one accepts it as it is.
            stays = latest.best not in (None, *withdrawn) and target not in latest.withdrawn
            return replace(
                latest, live=target, withdrawn=withdrawn, best=latest.best if stays else target
            )

        return self.change(swap)

    def _read(self) -> tuple[State, Hit | None]:
        if (found := self._side.get([self._side.uid]).get(self._side.uid)) is None:
            return State(), None
        stored = found["_source"]
        try:
            versions = tuple(Version(**each) for each in stored["versions"])
            opened = Spellings if "format" in stored else Spellings.from_format_1
            spellings = opened(**stored["spellings"])
            withdrawn = tuple(stored["withdrawn"])
            state = State(stored["live"], versions, withdrawn, spellings, stored.get("best"))
        except (KeyError, TypeError) as error:
            raise RootdexError(
                f"The list of models in {self._side.name} is not as rootdex wrote it. Delete that "
                f"index and run `rootdex refresh --index {self._store.metadata.name}`."
            ) from error
        return state, found
