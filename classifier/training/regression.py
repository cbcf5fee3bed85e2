"""Whether a new model is worse than an earlier one, on the stories that both held out."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from math import sqrt
from typing import Literal

from rootdex.classifier.training.history import (
    History,
    Pairs,
    absorbed,
    merged_in,
    moves_in,
    successors,
)

Fault = Literal["worse", "relabelled"]

_LEAST_DROP, _LEAST_BALANCED_DROP = 0.02, 0.05
# A nightly refresh takes four such tests, and must not fail one by chance.
_STANDARD_ERRORS = 3
_FEWEST_IN_CATEGORY = 10
# New categories may win this share of the other categories' stories before it counts as error.
_NEWCOMERS_SHARE = 0.25
# Of a category's right answers. An estimate takes its model's mistakes for changes of label too.
_MOST_OVERTURNED, _MOST_OVERTURNED_IN_ESTIMATE = 0.5, 0.8


@dataclass(frozen=True)
class CategoryComparison:
    articles: int
    """Held out by both models, and labelled as they were."""
    accuracy: float | None
    previous_accuracy: float | None
    relabelled: int
    """How many of the earlier model's articles have left the category."""
    mostly_to: str | None


@dataclass(frozen=True)
class Comparison:
    version: str
    """The earlier model."""
    fault: Fault | None
    estimated: bool
    articles: int
    accuracy: float | None
    previous_accuracy: float | None
    balanced_change: float
    """The mean change of accuracy by category."""
    categories: dict[str, CategoryComparison]

    @property
    def is_no_worse(self) -> bool:
        return (self.accuracy or 0) - (self.previous_accuracy or 0) + self.balanced_change >= 0


@dataclass
class _Tally:
    size: int = 0
    old: float = 0
    new: float = 0
    squares: float = 0

    def add(self, count: int, old: float, new: float) -> None:
        self.size += count
        self.old += count * old
        self.new += count * new
        self.squares += count * (new - old) ** 2

    def accuracies(self) -> tuple[float | None, float | None]:
        return (self.new / self.size, self.old / self.size) if self.size else (None, None)


def compare(new: History, earlier: History, version: str) -> Comparison:
    given = earlier.pairs(new)
    moves, heirs = moves_in(given), successors(given)

    def heir(name: str) -> str:
        return heirs.get(name, name)

    pairs: Pairs = Counter()
    for (old, now), count in given.items():
        pairs[old.renamed(heir), now] += count
    known = {heir(name) for story in set(earlier.stories.values()) for name in story.labels}
    sizes = {name: places.total() for name, places in moves.items()}
    merged = merged_in(sizes, heir).union(map(heir, earlier.merged))
    most = max(sum(sizes.values()) / 2, _FEWEST_IN_CATEGORY)
    swallows = any(others > most for _, others in absorbed(sizes, heir).values())

    whole, tallies = _tallies(pairs, known, merged)
    _, overall = _change([whole], _LEAST_DROP)
    # Labels poured into a large category raise its score enough to hide the others' fall.
    large = [tally for _, tally in sorted(tallies.items()) if tally.size >= _FEWEST_IN_CATEGORY]
    balanced_change, balanced = _change(large, _LEAST_BALANCED_DROP)
    limit = _MOST_OVERTURNED_IN_ESTIMATE if earlier.is_estimate else _MOST_OVERTURNED
    fault: Fault | None = None
    if balanced < 0 or (balanced == 0 and overall < 0):
        fault = "worse"
    elif balanced == 0 and (_overturns(pairs, known, limit) or swallows):
        fault = "relabelled"

    categories = {
        name: _in_category(name, tallies.get(name, _Tally()), moves.get(name, Counter()))
        for name in sorted({*moves, *tallies})
    }
    scores = whole.size, *whole.accuracies(), balanced_change
    return Comparison(version, fault, earlier.is_estimate, *scores, categories)


def _in_category(name: str, tally: _Tally, places: Counter[str]) -> CategoryComparison:
    others = sorted(places.keys() - {name})
    mostly_to = max(others, key=places.__getitem__, default=None)
    left = places.total() - places[name]
    return CategoryComparison(tally.size, *tally.accuracies(), left, mostly_to)


def _tallies(pairs: Pairs, known: set[str], merged: set[str]) -> tuple[_Tally, dict[str, _Tally]]:
    """Right answers where the task is the same for both.

    A new or merged category wins some stories from the others, however good the model is.
    """
    redrawn = _split_categories(pairs, known) | merged
    same = [
        (old.labels, old.right, new.right, count, bool(new.answer) and new.answer not in known)
        for (old, new), count in pairs.items()
        if old.right is not None and new.right is not None
        if old.labels == new.labels and not old.labels & redrawn and new.answer not in merged
    ]
    taken = sum(count for *_, count, is_taken in same if is_taken)
    excused = taken <= _NEWCOMERS_SHARE * sum(count for *_, count, _ in same)
    whole = _Tally()
    tallies: dict[str, _Tally] = defaultdict(_Tally)
    for labels, old, new, count, is_taken in same:
        if not (is_taken and excused):
            for tally in (whole, *(tallies[name] for name in labels)):
                tally.add(count, old, new)
    return whole, tallies


def _split_categories(pairs: Pairs, known: set[str]) -> set[str]:
    """Those that gave a new category most of its stories, and a tenth of their own."""
    moves = moves_in(pairs)
    received = sum(moves.values(), Counter[str]())
    return {
        name
        for name, places in moves.items()
        for place, count in places.items()
        if place not in known and 2 * count > received[place] and 10 * count >= places.total()
    }


def _change(tallies: list[_Tally], least: float) -> tuple[float, int]:
    """The mean change of accuracy, and its sign if it is neither small nor chance, or else 0."""
    tallies = [tally for tally in tallies if tally.size]
    if not tallies:
        return 0.0, 0
    change = sum((tally.new - tally.old) / tally.size for tally in tallies) / len(tallies)
    error = sqrt(sum(tally.squares / tally.size**2 for tally in tallies)) / len(tallies)
    is_clear = abs(change) > max(least, _STANDARD_ERRORS * error)
    return change, (1 if change > 0 else -1) if is_clear else 0


def _overturns(pairs: Pairs, known: set[str], limit: float) -> bool:
    """Whether a category in use lost most of the labels that its model bore out, to other old ones.

    Swapped labels are as easy to learn as true ones, so no score shows them. Corrections differ
    in that the earlier model tends to agree with them.
    """
    right, lost, agreed = (defaultdict[str, float](float) for _ in range(3))
    for (old, new), count in pairs.items():
        moved = new.labels <= known and not new.labels & old.labels
        for name in old.labels:
            right[name] += count * (old.right or 0)
            lost[name] += count * moved * (old.right or 0)
            agreed[name] += count * moved * (old.answer in new.labels)
    in_use = {name for _, new in pairs for name in new.labels}
    return any(
        lost[name] > max(_FEWEST_IN_CATEGORY, limit * right[name], 2 * agreed[name])
        for name in in_use
    )
