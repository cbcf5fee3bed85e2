"""A model's answers for a batch of articles."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rootdex.classifier.features.arrays import Doubles, Numbers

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
        """The number of each article's category, or -1."""
        if not self.names:
            return np.full(len(self), -1)
        return np.where(self.matrix.any(axis=1), self.matrix.argmax(axis=1), -1)

    @cached_property
    def categories(self) -> list[str | None]:
        names = [*self.names, None]
        return [names[winner] for winner in self.winners.tolist()]

    @cached_property
    def confidences(self) -> list[float | None]:
        """The probability of each article's category, to four places."""
        return [best or None for best in self.matrix.max(axis=1, initial=0).round(DIGITS).tolist()]

    def top(self, row: int, k: int) -> list[tuple[str, float]]:
        """The likeliest categories of one article, with their probabilities."""
        if self.winners[row] < 0:
            return []
        order = np.argsort(-self.matrix[row], kind="stable")[:k]
        shares = self.matrix[row, order].round(DIGITS).tolist()
        return [(self.names[number], share) for number, share in zip(order, shares, strict=True)]
