"""Labelled articles, divided into parts to learn from and parts to score."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from rootdex.analysis.counts import WordCounts
from rootdex.analysis.detection import describe_languages
from rootdex.analysis.errors import RootdexError
from rootdex.classifier.features.arrays import Mask, Numbers
from rootdex.classifier.training.corpus import Corpus
from rootdex.classifier.training.near_duplicates import story_numbers

MAX_FOLDS = 100
DEFAULT_TEST_SHARE, DEFAULT_FOLDS = 0.25, 10
SMALL_ARCHIVE = 2000
"""Up to so many articles, one split would score too few, so the default is folds."""


class Split(NamedTuple):
    """Places in the corpus, in rising order."""

    train: Numbers
    test: Numbers


@dataclass(frozen=True)
class Study:
    counts: WordCounts
    labels: Sequence[Sequence[str]]
    corpus: Corpus
    splits: list[Split]
    method: str
    """`test`, `split` or `folds`."""
    copies: int
    """Articles that repeat the story of another."""
    dropped: int = 0
    """Training articles left out because the test articles have their story."""

    @classmethod
    def of(
        cls,
        counts: WordCounts,
        labels: Sequence[Sequence[str]],
        *,
        folds: int | None = None,
        test_share: float | None = None,
        first_test_row: int | None = None,
        seed: int = 0,
    ) -> "Study":
        """Give one of `folds`, `test_share` and `first_test_row`, or none for the default."""
        check_division(folds, test_share, first_test_row is not None)
        corpus = Corpus.of(counts, labels)
        stories = story_numbers(counts, corpus)
        distinct, dropped = int(stories.max()) + 1, 0
        if first_test_row is not None:
            split, dropped = _given_split(corpus.rows >= first_test_row, stories)
            method, splits = "test", [split]
        elif test_share or (not folds and len(corpus) > SMALL_ARCHIVE):
            share = test_share or DEFAULT_TEST_SHARE
            parts = _deal(stories, corpus.targets, [1 - share, share], seed)
            method, splits = "split", [_holding_out(parts == 1)]
        else:
            if folds and folds > distinct:
                raise RootdexError(
                    f"{folds} folds need as many different stories, and there are {distinct}. "
                    "Give fewer folds or more articles."
                )
            folds = folds or min(DEFAULT_FOLDS, distinct)
            parts = _deal(stories, corpus.targets, [1.0] * folds, seed)
            method, splits = "folds", [_holding_out(parts == fold) for fold in range(folds)]
        for split in splits:
            _check_split(split, corpus, dropped)
        return cls(counts, labels, corpus, splits, method, len(corpus) - distinct, dropped)

    @property
    def other_languages(self) -> Counter[str]:
        """Labelled articles that are neither learned from nor scored, by their language."""
        pairs = zip(self.counts.other_languages, self.labels, strict=True)
        return Counter(code for code, labels in pairs if code and labels)

    def to_dict(self) -> dict[str, Any]:
        return {
            "method": self.method,
            "folds": len(self.splits),
            "articles": len(self.corpus),
            "train_size": round(np.mean([len(split.train) for split in self.splits])),
            "test_size": sum(len(split.test) for split in self.splits),
            "copies": self.copies,
            "dropped_from_training": self.dropped,
            "other_languages": self.other_languages,
        }

    def describe(self) -> str:
        left_out = describe_languages(self.other_languages)
        return self._division() + (f" Left out: {left_out}." if left_out else "")

    def _division(self) -> str:
        train, test = map(len, self.splits[0])
        if self.method == "test":
            return (
                f"Trained on {train:,} articles and scored on {test:,}. "
                f"Dropped from training as copies of test articles: {self.dropped:,}."
            )
        division = (
            f"{len(self.splits)} stratified folds of {len(self.corpus):,} articles"
            if self.method == "folds"
            else f"A stratified split: trained on {train:,} articles and scored on {test:,}"
        )
        return f"{division}. Copies kept on the same side as their story: {self.copies:,}."


def check_division(folds: int | None, test_share: float | None, has_test: bool) -> None:
    if (folds is not None) + (test_share is not None) + has_test > 1:
        raise RootdexError("--test, --folds and --split each choose what is scored. Give only one.")
    if folds is not None and not 2 <= folds <= MAX_FOLDS:
        raise RootdexError(f"--folds must be from 2 to {MAX_FOLDS}, not {folds}.")
    if test_share is not None and not 0 < test_share < 1:
        raise RootdexError(f"--split must be a share between 0 and 1, like 0.25, not {test_share}.")


def _holding_out(held: Mask) -> Split:
    return Split(np.flatnonzero(~held), np.flatnonzero(held))


def _given_split(held: Mask, stories: Numbers) -> tuple[Split, int]:
    if held.all() or not held.any():
        raise RootdexError(
            f"No {'training' if held.any() else 'test'} article has a category. "
            "Give labelled articles, or name their column with --category-column."
        )
    told = np.isin(stories, stories[held])
    return Split(np.flatnonzero(~told), np.flatnonzero(held)), int((told & ~held).sum())


def _deal(stories: Numbers, targets: Mask, shares: list[float], seed: int) -> Numbers:
    """Each article's part. A story goes whole to the part that is shortest of its category."""
    _, firsts, sizes = np.unique(stories, return_index=True, return_counts=True)
    categories = targets[firsts].argmax(axis=1)
    # RandomState's stream is the same in every numpy release.
    order = np.lexsort((np.random.RandomState(seed).permutation(len(sizes)), -sizes))
    filled = [[0] * len(shares) for _ in range(targets.shape[1])]
    totals, parts = [0] * len(shares), np.empty(len(sizes), np.int64)
    for story, category, size in np.column_stack([order, categories[order], sizes[order]]).tolist():
        own = filled[category]
        *_, part = min(
            ((own[part] + size / 2) / share, totals[part], part)
            for part, share in enumerate(shares)
        )
        own[part] += size
        totals[part] += size
        parts[story] = part
    return parts[stories]


def _check_split(split: Split, corpus: Corpus, dropped: int) -> None:
    if corpus.targets[split.train].any(axis=0).sum() < 2:
        cause = (
            f"{dropped:,} training articles are copies of test articles, and the rest have"
            if dropped
            else "With each story kept on one side, a training part has"
        )
        raise RootdexError(
            f"{cause} fewer than two categories. Give more articles that tell different stories."
        )
    if not len(split.test):
        raise RootdexError(
            f"{len(corpus):,} articles are too few to hold any out. "
            "Give more articles, a larger --split, or --folds."
        )
