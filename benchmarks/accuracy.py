"""Accuracy of every classifier beside fastText and stock scikit-learn.

python -m benchmarks.accuracy DATA_FOLDER [CORPUS...]
A corpus is a folder named like tr-news, with train.jsonl.gz and dev.jsonl.gz.
"""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import accuracy_score, f1_score

from benchmarks.peers import PEERS, STRONGER_PEERS, Record, read_records, whole_texts
from rootdex.analysis.counts import WordCounts, count_words
from rootdex.classifier import Settings, train
from rootdex.classifier.metrics import calibration_error

CORPORA = ("tr-news", "eu-bhtc", "tr-1150", "es-news", "tr-agency")
# The model then predicts the future, as it does in use, and has seen no story's follow-up.
BY_DATE = ("tr-agency",)
CONFIGURATIONS: dict[str, dict[str, Any]] = {
    "auto": {},
    "auto, 5,000 terms": {"max_terms": 5000},
    **{
        name: {"classifier": name}
        for name in ("svm", "winnow", "winnow-positive", "nb", "nb-multinomial", "centroid")
    },
}


def show(name: str, truth: Sequence[str], predicted: Sequence[str | None], more: str = "") -> None:
    answers = [category or "" for category in predicted]
    macro_f1 = f1_score(truth, answers, labels=sorted(set(truth)), average="macro")
    print(f"{name:24}{accuracy_score(truth, answers):9.1%}{macro_f1:10.1%}{more}", flush=True)


def counted(language: str, records: Sequence[Record]) -> WordCounts:
    titles = [record.get("title", "") for record in records]
    return count_words(language, [record["text"] for record in records], titles)


def compare(folder: Path) -> None:
    language = folder.name.split("-")[0]
    known, new = (read_records(folder / f"{part}.jsonl.gz") for part in ("train", "dev"))
    if folder.name in BY_DATE:
        dated = sorted([*known, *new], key=lambda record: record["date"])
        known, new = dated[: len(known)], dated[len(known) :]
    labels, truth = ([record["category"] for record in part] for part in (known, new))
    print(f"\n{folder.name:24} accuracy  macro-F1  calibration error    terms")
    counts, new_counts = counted(language, known), counted(language, new)
    for name, changes in CONFIGURATIONS.items():
        model = train(counts, [[label] for label in labels], Settings(language, **changes))
        predictions = model.probabilities_of(new_counts)
        right = np.array(predictions.categories) == np.array(truth)
        error = calibration_error(predictions.matrix.max(axis=1), right)
        show(name, truth, predictions.categories, f"{error:19.3f}{model.dimensions:9,}")
    for name, make in (PEERS | STRONGER_PEERS).items():
        peer = make(language)
        peer.fit(whole_texts(known), labels)
        show(name, truth, peer.predict(whole_texts(new)))


def main(data: str, *corpora: str) -> None:
    for name in corpora or CORPORA:
        compare(Path(data, name))


if __name__ == "__main__":
    main(*sys.argv[1:])
