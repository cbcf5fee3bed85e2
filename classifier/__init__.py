"""Word counts to a linear model, its evaluation and its file."""

from typing import TYPE_CHECKING

from rootdex.analysis.exports import lazy_exports

if TYPE_CHECKING:
    from rootdex.classifier.categories import TooFewCategories
    from rootdex.classifier.explanation import Explanation
    from rootdex.classifier.model import Model
    from rootdex.classifier.predictions import Predictions
    from rootdex.classifier.settings import Settings
    from rootdex.classifier.training import out_of_fold, train

__all__ = [
    "Explanation",
    "Model",
    "Predictions",
    "Settings",
    "TooFewCategories",
    "out_of_fold",
    "train",
]
__getattr__ = lazy_exports(
    __name__,
    {
        "Explanation": "explanation",
        "Model": "model",
        "Predictions": "predictions",
        "Settings": "settings",
        "TooFewCategories": "categories",
        "out_of_fold": "training",
        "train": "training",
    },
)
