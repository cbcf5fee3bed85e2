"""What each part of the default classifier adds, on folds of the train files.

python -m benchmarks.ablation DATA_FOLDER [CORPUS...]
"""

import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.accuracy import CORPORA, counted
from benchmarks.peers import read_records
from rootdex.classifier import Settings
from rootdex.classifier.algorithms import blend
from rootdex.classifier.features import selection
from rootdex.classifier.features.terms import count_terms
from rootdex.classifier.training.corpus import Corpus
from rootdex.classifier.training.fitting import fit
from rootdex.classifier.training.holdout import FOLDS, holdout_folds

# Each sets constants so that a part has no effect, or is as in a stock SVM.
WITHOUT: dict[str, dict[Any, dict[str, float]]] = {
    "Nothing": {},
    "Contrast in the term weights": {selection: {"CONTRAST_POWER": 0}},
    "Title terms": {Settings: {"title_weight": 0}},
    "Lighter penalties by leaning": {blend: {"LEAST_LEANING": 1e4}},
    "Lighter penalties by reliance": {blend: {"TYPICAL_RELIANCE": 1.0}},
    "Doubt of rare terms": {blend: {"PRIOR_ARTICLES": 1}, selection: {"PRIOR_ARTICLES": 1}},
    "Higher cost of small categories": {blend: {"BALANCE": 0}},
    "Low cost": {blend: {"COST": 1.0}},
    "Second and third pass": {blend: {"PASSES": 1}},
    "Bayes": {blend: {"BAYES_SHARE": 0}},
    "Light smoothing": {blend: {"SMOOTHING": 0.1}},
    "Less Bayes in a large archive": {blend: {"SCARCE": 1e12}},
}


def scores(folder: Path) -> Iterator[tuple[float, float]]:
    """Accuracy and macro-F1, for each line of `WITHOUT`."""
    language, records = folder.name.split("-")[0], read_records(folder / "train.jsonl.gz")
    counts, settings = counted(language, records), Settings(language)
    corpus = Corpus.of(counts, [[record["category"]] for record in records])
    terms, truth = count_terms(counts, corpus, settings), corpus.targets.argmax(axis=1)
    folds = [fold.articles for fold in holdout_folds(counts, corpus, FOLDS)]
    for constants in WITHOUT.values():
        answers = np.empty_like(truth)
        with ExitStack() as patches:
            for module, values in constants.items():
                if module is not Settings:
                    patches.enter_context(patch.multiple(module, **values))
            changed = replace(settings, **constants.get(Settings, {}))
            for held in folds:
                fitted = fit(terms, corpus.targets, changed, np.delete(np.arange(len(truth)), held))
                answers[held] = fitted.scores(terms.rows.take(held))[0].argmax(axis=1)
        hits, sizes = np.bincount(truth, answers == truth), np.bincount(truth)
        chosen = np.bincount(answers, minlength=len(sizes))
        yield hits.sum() / sizes.sum(), (2 * hits / (sizes + chosen))[sizes >= FOLDS].mean()


def main(data: str, *corpora: str) -> None:
    names = corpora or CORPORA
    table = 100 * np.array([list(scores(Path(data, name))) for name in names]).swapaxes(0, 1)
    table[1:] -= table[0]
    print(f"{'Without':34}" + "".join(f"{name:>14}" for name in (*names, "mean")))
    for part, row in zip(WITHOUT, table, strict=True):
        cells = (f"{accuracy:7.1f} ({f1:4.1f})" for accuracy, f1 in [*row, row.mean(axis=0)])
        print(f"{part:34}{''.join(cells)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
