"""How well predicted tags match the editors'."""

from collections.abc import Sequence

from typing_extensions import TypedDict

from rootdex.classifier.features.arrays import Numbers
from rootdex.classifier.metrics import CategoryScores

_DIGITS = 4


class TagScores(CategoryScores):
    """Over every pair of an article and a tag, of which the editors gave `support`."""

    size: int
    """Articles."""
    tags: dict[str, CategoryScores]
    """Those that some article had, or was given."""


class TagReport(TypedDict):
    articles: int
    """How many it was trained on."""
    tags: int
    tags_left_out: int
    coverage: float
    """The learned tags' share of all the times that editors gave a tag."""
    threshold: float
    """The least probability at which a tag is given."""
    holdout: TagScores


def tag_scores(
    names: Sequence[str], articles: int, right: Numbers, given: Numbers, support: Numbers
) -> TagScores:
    """The three arrays count by tag."""
    counts = zip(names, right.tolist(), given.tolist(), support.tolist(), strict=True)
    return {
        "size": articles,
        **_scores(int(right.sum()), int(given.sum()), int(support.sum())),
        "tags": {name: _scores(*own) for name, *own in counts if any(own)},
    }


def _scores(right: int, given: int, support: int) -> CategoryScores:
    return {
        "precision": round(right / max(given, 1), _DIGITS),
        "recall": round(right / max(support, 1), _DIGITS),
        "f1": round(2 * right / max(given + support, 1), _DIGITS),
        "support": support,
    }
