"""The registry of classifiers. Each fits a weight matrix and a bias, and nothing else.

A fitting function takes a sparse article-by-term matrix and a boolean article-by-category one, in
which every row and column has a True. The sparse matrix may hold zeros and empty columns.
"""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from rootdex.classifier.features.arrays import Features, Floats, Mask


class Linear(NamedTuple):
    """The category with the highest `features @ weights + bias` wins."""

    weights: "Floats"
    bias: "Floats"


@dataclass(frozen=True)
class Algorithm:
    """Where a fitting function is, and the weighting that suits it."""

    module: str
    function: str
    tf: str = "log"
    idf: str = "log"
    unit_length: bool = True
    title_weight: float = 0.0
    sharpens: bool = False
    """Terms that favour some categories weigh more, and stray terms go where data is rich."""

    @property
    def fit(self) -> "Callable[[Features, Mask], Linear]":
        function: Callable[[Features, Mask], Linear] = getattr(
            import_module(f"{__name__}.{self.module}"), self.function
        )
        return function


_COMPLEMENT_BAYES = Algorithm("bayes", "fit_complement")
_BALANCED_WINNOW = Algorithm("winnow", "fit_balanced")

ALGORITHMS = {
    "auto": Algorithm("blend", "fit_blend", title_weight=1.0, sharpens=True),
    "centroid": Algorithm("centroid", "fit_centroid", tf="raw"),
    "nb": _COMPLEMENT_BAYES,
    "nb-complement": _COMPLEMENT_BAYES,
    "nb-multinomial": Algorithm("bayes", "fit_multinomial"),
    "svm": Algorithm("svm", "fit_svm"),
    "winnow": _BALANCED_WINNOW,
    "winnow-balanced": _BALANCED_WINNOW,
    "winnow-positive": Algorithm(
        "winnow", "fit_positive", tf="binary", idf="none", unit_length=False
    ),
}
