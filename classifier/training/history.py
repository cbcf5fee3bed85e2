"""A model's stories under today's category names, and how their labels have changed since."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from rootdex.analysis.counts import WordCounts
from rootdex.classifier import metrics
from rootdex.classifier.model.model import Model
from rootdex.classifier.model.record import NOT_HELD_OUT, TrainingRecord
from rootdex.classifier.training.story_hashes import article_hashes

Rename = Callable[[str], str]

# What a rename may leave behind, and what may change before a set of labels counts as another.
_STRAGGLERS = 0.1


class Story(NamedTuple):
    labels: frozenset[str]
    answer: str | None
    """Of a fit that had not seen it."""
    right: float | None
    """1 or 0, or the chance of it in an estimate. None if it was not held out."""

    def renamed(self, name_of: Rename) -> "Story":
        labels, answer = frozenset(map(name_of, self.labels)), self.answer and name_of(self.answer)
        return Story(labels, answer, 1.0 if answer in labels else self.right)


Pairs = Counter[tuple[Story, Story]]
"""The stories that two models share, as they were and as they are."""


@dataclass(frozen=True)
class History:
    stories: dict[int, Story]
    beats_guess: bool
    merged: set[str]
    """Categories that were several when it was trained."""
    is_estimate: bool = False

    @classmethod
    def of(cls, record: TrainingRecord, name_of: Rename = str) -> "History":
        names = list(map(name_of, record.categories))
        kinds = list(zip(record.labels.tolist(), record.answers.tolist(), strict=True))
        sizes: Counter[str] = Counter()
        told = {}
        for (label_set, number), count in Counter(kinds).items():
            sizes.update({record.categories[each]: count for each in record.label_sets[label_set]})
            labels = frozenset(names[each] for each in record.label_sets[label_set])
            answer = names[number] if number >= 0 else None
            right = None if number == NOT_HELD_OUT else float(answer in labels)
            told[label_set, number] = Story(labels, answer, right)
        stories = zip(record.stories.tolist(), map(told.__getitem__, kinds), strict=True)
        return cls(dict(stories), record.beats_guess, merged_in(sizes, name_of))

    @classmethod
    def estimated(cls, model: Model, counts: WordCounts, name_of: Rename = str) -> "History":
        """For a model with no record of these stories.

        It repeats most of the labels that it learned, so its answers stand for those, and its
        stored recall for what a held-out fit would have got right.
        """
        scores = model.report["holdout"]
        told = {
            name: Story(frozenset([name_of(name)]), None, each["recall"])
            for name, each in scores["categories"].items()
            if scores["size"] >= metrics.FEWEST_TO_JUDGE
        }
        answers = model.probabilities_of(counts).categories
        found = zip(article_hashes(counts)[0].tolist(), answers, strict=True)
        stories = {story: told[answer] for story, answer in found if answer in told}
        merged = merged_in(model.report["category_sizes"], name_of)
        return cls(stories, metrics.beats_guess(scores), merged, is_estimate=True)

    def pairs(self, later: "History") -> Pairs:
        now = later.stories
        return Counter((story, now[key]) for key, story in self.stories.items() if key in now)

    def labels_of(self, key: int) -> frozenset[str]:
        return self.stories[key].labels if key in self.stories else frozenset()

    def differences(self, other: "History") -> set[int]:
        """The stories that were added, removed or relabelled."""
        keys = self.stories.keys() | other.stories.keys()
        return {key for key in keys if self.labels_of(key) != other.labels_of(key)}


def absorbed(sizes: Mapping[str, int], name_of: Rename) -> dict[str, tuple[int, int]]:
    """For each present category, the size of its largest earlier part, and that of the others."""
    parts = defaultdict(list)
    for name, size in sizes.items():
        parts[name_of(name)].append(size)
    return {name: (max(some), sum(some) - max(some)) for name, some in parts.items()}


def merged_in(sizes: Mapping[str, int], name_of: Rename) -> set[str]:
    parts = absorbed(sizes, name_of)
    return {name for name, (largest, others) in parts.items() if others > _STRAGGLERS * largest}


def moves_in(pairs: Pairs) -> dict[str, Counter[str]]:
    """For each earlier category, where its stories are now."""
    moves: dict[str, Counter[str]] = defaultdict(Counter)
    for (old, new), count in pairs.items():
        for name in old.labels:
            for place in [name] if name in new.labels else sorted(new.labels - old.labels):
                moves[name][place] += count
    return moves


def successors(pairs: Pairs) -> dict[str, str]:
    """Renames and merges made by relabelling: a name fell out of use, and one took its stories."""
    sizes: Counter[str] = Counter()
    for (_, new), count in pairs.items():
        sizes.update(dict.fromkeys(new.labels, count))
    return {
        name: place
        for name, places in moves_in(pairs).items()
        for place, count in places.most_common(1)
        if max(sizes[name], places.total() - count) <= _STRAGGLERS * places.total()
    }


def restores(new: History, changed: History, earlier: History) -> bool:
    """Whether most labels in which `new` departs from `changed` are back as they were `earlier`."""
    moved = changed.differences(new) & changed.stories.keys() & new.stories.keys()
    return 2 * sum(new.labels_of(key) == earlier.labels_of(key) for key in moved) > len(moved)


def repeats(new: History, withdrawn: History, live: History) -> bool:
    """Whether `new` is taught nearly all that set `withdrawn` apart from `live`."""
    disputed, since = live.differences(withdrawn), withdrawn.differences(new)
    if 2 * len(disputed & live.stories.keys() & withdrawn.stories.keys()) > len(disputed):
        since &= disputed  # it was mostly relabelling, which no new articles make good
    return len(since) <= _STRAGGLERS * len(disputed)


def repeats_sizes(new: Model, withdrawn: Model, live: Model) -> bool:
    """The same for models with no record, by the sizes of their categories."""

    def distance(model: Model) -> int:
        one, other = (Counter(each.report["category_sizes"]) for each in (model, withdrawn))
        return (one - other).total() + (other - one).total()

    return distance(new) <= _STRAGGLERS * distance(live)
