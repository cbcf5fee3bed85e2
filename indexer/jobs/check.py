"""The check that a model passes before it is published."""

from contextlib import suppress
from dataclasses import dataclass, field

from rootdex.analysis.counts import WordCounts
from rootdex.classifier import Model, Settings
from rootdex.classifier.metrics import guess_accuracy
from rootdex.classifier.model.model_file import BadModel
from rootdex.classifier.model.report import beats_guessing
from rootdex.classifier.training.history import History, repeats, repeats_sizes, restores
from rootdex.classifier.training.regression import Comparison, compare
from rootdex.indexer.jobs.refresh_report import Outcome, Reason
from rootdex.indexer.progress import Progress
from rootdex.indexer.schema.spellings import Spellings
from rootdex.indexer.storage.model_registry import ModelRegistry, State

# A record says little of an archive that has fewer of its stories left.
_LEAST_LEFT = 0.25


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    reason: Reason | None = None
    comparisons: list[Comparison] = field(default_factory=list)
    is_best: bool = True
    """Whether later models should be held to this one."""


def first_model(model: Model, progress: Progress) -> Model | None:
    """`model`, if it is fit to be an archive's first."""
    scores = model.report["holdout"]
    if beats_guessing(model.report):
        return model
    progress.note(
        f"Indexing with no model. It got {scores['accuracy']:.1%} of held-out articles right, and "
        f"always guessing the commonest category gets {guess_accuracy(scores):.1%}. Check the "
        "categories or label more articles, and run `rootdex refresh`; --force publishes it anyway."
    )
    return None


class Check:
    """Of one new model, trained on `counts` under `spellings`."""

    def __init__(
        self, registry: ModelRegistry, state: State, counts: WordCounts, spellings: Spellings
    ) -> None:
        self._registry, self._state, self._counts = registry, state, counts
        self._name_of = spellings.of
        self._names = [each.version for each in state.versions]

    def judge(self, model: Model, force: bool) -> Verdict:
        live = self._state.live
        if model.version == live:
            return Verdict("unchanged")
        if force:
            return Verdict("published")
        if model.record is None:
            return self._judge_tags_alone(model)
        new, comparisons = History.of(model.record), []
        if live and self._was_withdrawn(model, new, live):
            return Verdict("withdrawn")
        reason: Reason | None = None if new.beats_guess else "guessing"
        best = self._state.best
        for version in filter(None, dict.fromkeys([live, best])):
            earlier = self._history(version, new, or_estimate=version == live)
            # One that only guesses is unbeatable in its one category.
            if earlier and earlier.beats_guess:
                comparisons.append(found := compare(new, earlier, version))
                if found.fault and not self._is_repair(new, earlier, version):
                    reason = reason or found.fault
        is_best = all(c.is_no_worse or c.estimated for c in comparisons if c.version == best)
        return Verdict("rejected" if reason else "published", reason, comparisons, is_best)

    def _judge_tags_alone(self, model: Model) -> Verdict:
        live = self._state.live
        if live and self._registry.model(live).categories:
            return Verdict("rejected", "no_categories")
        return Verdict("withdrawn" if model.version in self._state.withdrawn else "published")

    def _was_withdrawn(self, model: Model, new: History, live: str) -> bool:
        registry = self._registry
        since_live = self._state.versions[: self._names.index(live)]
        return model.version in self._state.withdrawn or any(
            repeats(new, withdrawn, kept)
            if (withdrawn := self._recorded(each.version)) and (kept := self._recorded(live))
            else repeats_sizes(model, registry.model(each.version), registry.model(live))
            for each in since_live
            if Settings.from_dict(each.settings) == model.settings
        )

    def _is_repair(self, new: History, changed: History, version: str) -> bool:
        """Whether most of the change undoes labels that came with `version`, and does no harm."""
        for name in self._names[self._names.index(version) + 1 :]:
            if name not in self._state.withdrawn:
                with suppress(BadModel):
                    earlier = self._history(name, new, or_estimate=True)
                    if earlier and earlier.beats_guess and restores(new, changed, earlier):
                        return compare(new, earlier, name).fault is None
        return False

    def _history(self, version: str, new: History, or_estimate: bool) -> History | None:
        found = self._recorded(version)
        if found and len(found.stories.keys() & new.stories) >= _LEAST_LEFT * len(found.stories):
            return found
        if not or_estimate:
            return None
        return History.estimated(self._registry.model(version), self._counts, self._name_of)

    def _recorded(self, version: str) -> History | None:
        record = self._registry.record(version)
        return History.of(record, self._name_of) if record else None
