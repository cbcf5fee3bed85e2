"""What a model was taught and what its held-out fits answered, story by story.

A model has seen most of its archive, so only this can be compared fairly with a later one.
"""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rootdex.classifier.features.arrays import Hashes, Numbers

MAX_STORIES = 100_000
"""A larger archive is known by its lowest hashes, which are also the first to be held out."""
NOT_HELD_OUT = -2
_ARRAYS = {"stories": "<u8", "labels": "<i4", "answers": "<i2"}


@dataclass(frozen=True)
class TrainingRecord:
    categories: list[str]
    label_sets: list[list[int]]
    beats_guess: bool
    stories: Hashes
    labels: Numbers
    """Each story's place in `label_sets`."""
    answers: Numbers
    """Each story's place in `categories`, -1 for none, or `NOT_HELD_OUT`."""
    held_out: list[list[Any]]
    """The confusion matrix's articles: each one's row or id, its category and the answer."""

    def with_ids(self, ids: Sequence[str]) -> "TrainingRecord":
        """In place of the rows of the counts that it was trained on."""
        return replace(self, held_out=[[ids[row], *cell] for row, *cell in self.held_out])

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {
            name: b64encode(getattr(self, name).astype(kind).tobytes()).decode()
            for name, kind in _ARRAYS.items()
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "TrainingRecord":
        stories, labels, answers = (
            np.frombuffer(b64decode(stored[name]), kind) for name, kind in _ARRAYS.items()
        )
        return cls(
            stored["categories"],
            stored["label_sets"],
            stored["beats_guess"],
            stories,
            labels,
            answers,
            stored["held_out"],
        )
