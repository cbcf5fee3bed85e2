"""How one configuration did over all the splits of a study."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from rootdex.analysis.word_lists import WordLists
from rootdex.classifier import metrics
from rootdex.classifier.experiments.splits import Study
from rootdex.classifier.features.arrays import Numbers
from rootdex.classifier.settings import Settings

Advance = Callable[[int], None]
"""Called with each further number of fits done."""

_Z_95 = 1.96


class Trial(NamedTuple):
    """One fit, and its answers for the test part of one split."""

    winners: Numbers
    """Numbers of the corpus's categories, or -1."""
    dimensions: int = 0
    model_bytes: int | None = None
    train_seconds: float = 0.0
    predict_seconds: float = 0.0

    @classmethod
    def without_terms(cls, articles: int) -> "Trial":
        return cls(np.full(articles, -1))


@dataclass(frozen=True)
class Result:
    settings: Settings
    figures: dict[str, Any]
    """Scores are over all the test articles together. Sizes and times are means over the fits."""

    @classmethod
    def of(cls, study: Study, settings: Settings, trials: Sequence[Trial]) -> "Result":
        corpus = study.corpus
        targets = [corpus.targets[split.test] for split in study.splits]
        winners = [trial.winners for trial in trials]
        scores = metrics.score(corpus.categories, np.vstack(targets), np.concatenate(winners))
        recalls = [each["recall"] for each in scores["categories"].values() if each["support"]]
        sizes = [trial.model_bytes for trial in trials if trial.model_bytes is not None]
        figures = {
            "accuracy": scores["accuracy"],
            "accuracy_margin": _margin(scores["accuracy"] or 0, scores["size"]),
            "macro_f1": scores["macro_f1"],
            "macro_recall": fmean(recalls),
            "dimensions": round(fmean(trial.dimensions for trial in trials)),
            "model_bytes": round(fmean(sizes)) if sizes else None,
            "train_seconds": round(fmean(trial.train_seconds for trial in trials), 4),
            "predict_seconds": round(fmean(trial.predict_seconds for trial in trials), 4),
            "unanswered": scores["unanswered"],
            "fold_accuracies": [
                float(metrics.are_right(*pair).mean())
                for pair in zip(targets, winners, strict=True)
            ],
            "categories": scores["categories"],
            "confusion": scores["confusion"],
        }
        return cls(settings, figures)

    @property
    def merit(self) -> tuple[float, int]:
        """The more accurate is the better, and of two equals the smaller."""
        return self.figures["accuracy"], -self.figures["dimensions"]

    def to_dict(self) -> dict[str, Any]:
        return self.figures | {"settings": as_config(self.settings)}


def best_of(results: Sequence[Result]) -> Result:
    return max(results, key=lambda result: result.merit)


def as_config(settings: Settings) -> dict[str, Any]:
    """The settings that are not left to a default, in the form that `--config` reads."""
    values = settings.to_dict() | {"strategy": settings.effective_strategy}
    if settings.word_lists == WordLists():
        del values["word_lists"]
    return {name: value for name, value in values.items() if value is not None}


def _margin(accuracy: float, size: int) -> float:
    """Half the width of Wilson's 95% interval, which stays honest near 100%."""
    variance = accuracy * (1 - accuracy) / size + (_Z_95 / (2 * size)) ** 2
    return float(_Z_95 * variance**0.5 / (1 + _Z_95**2 / size))
