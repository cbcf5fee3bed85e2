"""A model's answers for a batch of articles."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rootdex.classifier.categories import merged_names
from rootdex.classifier.features.arrays import Doubles, Numbers
from rootdex.classifier.model.taxonomy import ROOT, taxonomy_of

DIGITS = 4


@dataclass(frozen=True)
class Predictions:
    names: Sequence[str]
    """The model's categories."""
    matrix: Doubles
    """Probabilities, articles by categories. All are 0 where an article gets no category."""
    other_languages: Sequence[str | None]
    """The language that each article is clearly in, if not the model's. It gets no category."""
    given_tags: list[list[str]] | None = None
    """None if the model has no tagger."""

    def __len__(self) -> int:
        return len(self.matrix)

    @cached_property
    def tags(self) -> list[list[str]]:
        """Each article's predicted tags, the surest first."""
        return [[] for _ in range(len(self))] if self.given_tags is None else self.given_tags

    @cached_property
    def winners(self) -> Numbers:
        """The place in `names` of each article's likeliest category, or -1."""
        if not self.names:
            return np.full(len(self), -1)
        return np.where(self.matrix.any(axis=1), self.matrix.argmax(axis=1), -1)

    @cached_property
    def answers(self) -> tuple[Numbers, Doubles]:
        """Each article's place in the taxonomy of `names`, or -1, and the probability of that."""
        taxonomy = taxonomy_of(self.names)
        if max(taxonomy.parents, default=ROOT) == ROOT:
            return self.winners, self.matrix.max(axis=1, initial=0)
        return taxonomy.decide(self.matrix)

    @cached_property
    def categories(self) -> list[str | None]:
        """The parent, where the model is unsure of the sub-section."""
        names = [*taxonomy_of(self.names).names, None]
        return [names[answer] for answer in self.answers[0].tolist()]

    @cached_property
    def confidences(self) -> list[float | None]:
        """The probability of each article's category, to four places."""
        return [best or None for best in self.answers[1].round(DIGITS).tolist()]

    def renamed(self, name_of: Callable[[str], str]) -> "Predictions":
        """Categories that now have one name are added together."""
        names, places = merged_names(self.names, name_of)
        if len(names) == len(self.names):
            return replace(self, names=names)
        matrix = np.zeros((len(self), len(names)))
        for place, column in zip(places, self.matrix.T, strict=True):
            matrix[:, place] += column
        return replace(self, names=names, matrix=matrix)

    def top(self, row: int, k: int) -> list[tuple[str, float]]:
        """The likeliest categories of one article, with their probabilities."""
        if self.winners[row] < 0:
            return []
        order = np.argsort(-self.matrix[row], kind="stable")[:k]
        shares = self.matrix[row, order].round(DIGITS).tolist()
        return [(self.names[number], share) for number, share in zip(order, shares, strict=True)]
