"""The shorter-roots grid as a user would write it: a loop over scikit-learn pipelines.

python -m benchmarks.compare_peer TRAIN_FILE TEST_FILE LANGUAGE
It runs on all cores, with rootdex's roots. The time that it prints leaves out making them.
"""

import gzip
import json
import math
import os
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from rootdex.analysis import Analyzer
from rootdex.classifier import Settings
from rootdex.classifier.experiments.papers.presets import PRESETS
from rootdex.classifier.experiments.papers.replication import paper_terms

GRID = [cell.settings for cell in PRESETS["shorter-roots"].cells(Settings("tr"))]

# Filled before the workers fork, so that handing them the roots costs the loop nothing.
ROOTS: dict[str | None, list[list[str]]] = {}
LABELS: list[list[str]] = []


class RawIdf(TfidfTransformer):  # type: ignore[misc]
    """The paper's n / df, with no logarithm."""

    def fit(self, counts: Any, labels: Any = None) -> "RawIdf":
        super().fit(counts)
        self.idf_ = counts.shape[0] / np.bincount(counts.indices)
        return self


def top_terms(share: float | None, text: str) -> list[str]:
    terms = text.split()
    if share is None:
        return terms
    counts = Counter(terms)
    order = sorted(sorted(counts), key=counts.__getitem__, reverse=True)
    kept = order[: math.ceil(share * len(counts) - 1e-9)]
    return [term for term in kept for _ in range(counts[term])]


def score(settings: Settings) -> float:
    (train, test), (labels, truth) = ROOTS[settings.strategy], map(np.array, LABELS)
    vectorizer = CountVectorizer(analyzer=partial(top_terms, settings.top_terms))
    if settings.classifier == "svm":
        pipeline = make_pipeline(vectorizer, RawIdf(), LinearSVC(C=0.5))
        return float(pipeline.fit(train, labels).score(test, truth))
    # NearestCentroid has no cosine form, and makes the matrix dense.
    pipeline, classes = make_pipeline(vectorizer, RawIdf()), np.unique(labels)
    features = pipeline.fit_transform(train)
    centroids = normalize((classes[:, None] == labels) @ features)
    return float((classes[(pipeline.transform(test) @ centroids.T).argmax(axis=1)] == truth).mean())


def prepare(train: Path, test: Path, language: str) -> None:
    """Root the articles under each of the grid's strategies."""
    parts = [[json.loads(line) for line in gzip.open(path)] for path in (train, test)]  # noqa: SIM115
    LABELS[:] = [[article["category"] for article in part] for part in parts]
    texts = [[f"{each.get('title', '')}\n{each['text']}" for each in part] for part in parts]
    words = [Analyzer(language, "surface").terms_of(part) for part in texts]
    distinct = list({word for part in words for article in part for word in article})
    for strategy in {settings.effective_strategy for settings in GRID}:
        root = dict(zip(distinct, paper_terms(Settings(language, strategy), distinct), strict=True))
        ROOTS[strategy] = [[" ".join(map(root.__getitem__, a)) for a in part] for part in words]


def loop() -> list[float]:
    """Each configuration's accuracy, after `prepare`."""
    with ProcessPoolExecutor(len(os.sched_getaffinity(0)), get_context("fork")) as pool:
        return list(pool.map(score, GRID))


def main(train: str, test: str, language: str) -> None:
    prepare(Path(train), Path(test), language)
    started = time.perf_counter()
    accuracies = loop()
    print(time.perf_counter() - started)
    print(f"Seconds for the loop. Mean accuracy: {np.mean(accuracies):.1%}.", file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
