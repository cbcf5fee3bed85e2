"""Every combination of some settings."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from rootdex.analysis.errors import RootdexError
from rootdex.classifier.settings import Settings

MAX_CONFIGURATIONS = 1000
USUAL_AXES: dict[str, Sequence[Any]] = {
    "strategy": (None, "surface", "lemma"),
    "classifier": ("auto", "centroid", "nb", "winnow", "svm"),
}


def combinations(base: Settings, axes: Mapping[str, Sequence[Any]]) -> list[Settings]:
    """`axes` gives the values to try for each setting. None stands for its default."""
    if (size := math.prod(map(len, axes.values()))) > MAX_CONFIGURATIONS:
        raise RootdexError(
            f"That is {size:,} configurations, and the limit is {MAX_CONFIGURATIONS:,}. "
            "Give fewer values, or compare in several runs."
        )
    grid = [replace(base, **dict(zip(axes, each, strict=True))) for each in product(*axes.values())]
    return list(dict.fromkeys(replace(each, strategy=each.effective_strategy) for each in grid))
