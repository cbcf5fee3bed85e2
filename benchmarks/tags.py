"""Precision and recall of predicted tags beside scikit-learn, fastText and Annif.

python -m benchmarks.tags DATA_FOLDER [CORPUS...] [--annif PROGRAM]
A corpus is a folder named like tr-tags, whose train.jsonl.gz and dev.jsonl.gz have `tags`.
Only the tags that train has five times or more are scored. A peer learns only those, and its
cut-off is the best one on five folds of train.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import orjson
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import LinearSVC

from benchmarks.accuracy import counted
from benchmarks.peers import FastText, Record, read_records, whole_texts
from rootdex.classifier import Model, Settings
from rootdex.classifier.categories import category_key, loose_key
from rootdex.classifier.features.arrays import Doubles, Mask
from rootdex.classifier.tags.training import train_tagger

FEWEST_USES, FOLDS = 5, 5

# From the language, the tags, some texts with their targets, and new texts, to scores for those.
Peer = Callable[[str, list[str], list[str], Mask, list[str]], Doubles]


def scikit_learn(
    language: str, tags: list[str], texts: list[str], targets: Mask, new: list[str]
) -> Doubles:
    vectorizer = TfidfVectorizer(sublinear_tf=True)
    svm = OneVsRestClassifier(LinearSVC()).fit(vectorizer.fit_transform(texts), targets)
    scores = svm.decision_function(vectorizer.transform(new))
    return np.where(targets.any(axis=0), scores, -np.inf)


def fast_text(
    language: str, tags: list[str], texts: list[str], targets: Mask, new: list[str]
) -> Doubles:
    import fasttext

    clean = FastText(language)._clean
    lines = [
        " ".join([*(f"__label__{tag}" for tag in np.flatnonzero(own)), clean(text)])
        for text, own in zip(texts, targets, strict=True)
    ]
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "train.txt")).write_text("\n".join(lines), "utf-8")
        model = fasttext.train_supervised(
            str(path), loss="ova", lr=1.0, epoch=100, dim=50, minCount=2, thread=1, verbose=0
        )
    scores = np.zeros((len(new), len(tags)))
    answers = model.predict([clean(text) for text in new], k=-1)
    for row, labels, chances in zip(scores, *answers, strict=True):
        row[[int(label.removeprefix("__label__")) for label in labels]] = chances
    return scores


def annif(
    program: str, language: str, tags: list[str], texts: list[str], targets: Mask, new: list[str]
) -> Doubles:
    """Its lexical backend, MLLM, and Omikuji, averaged by its `ensemble`."""
    shared = f"language={language}\nvocab=tags\nanalyzer=simplemma({language})\nlimit=100\n"
    projects = "".join(f"[{name}]\nbackend={name}\n{shared}" for name in ("mllm", "omikuji"))
    lines = [
        " ".join(text.split()) + "\t" + " ".join(f"<tag:{tag}>" for tag in np.flatnonzero(own))
        for text, own in zip(texts, targets, strict=True)
        if own.any()
    ]
    with tempfile.TemporaryDirectory() as name:
        files = {
            "projects.cfg": f"{projects}[both]\nbackend=ensemble\nsources=mllm,omikuji\n{shared}",
            "tags.tsv": "\n".join(f"<tag:{number}>\t{tag}" for number, tag in enumerate(tags)),
            "train.tsv": "\n".join(lines),
            "new.jsonl": "\n".join(orjson.dumps({"text": text}).decode() for text in new),
        }
        for file, content in files.items():
            Path(name, file).write_text(content, "utf-8")
        for command in (
            f"load-vocab tags tags.tsv --language {language}",
            "train mllm train.tsv --jobs 1",
            "train omikuji train.tsv --jobs 1",
            "index-file both new.jsonl --limit 100 --output answers.jsonl",
        ):
            subprocess.run([program, *command.split()], cwd=name, check=True, capture_output=True)
        answers = read_records(Path(name, "answers.jsonl"))
    scores = np.zeros((len(new), len(tags)))
    for row, answer in zip(scores, answers, strict=True):
        for found in answer["results"]:
            row[int(found["uri"].removeprefix("tag:"))] = found["score"]
    return scores


def key_of(tag: str) -> str:
    return loose_key(category_key(tag))


def scored_tags(records: Sequence[Record]) -> list[str]:
    uses = Counter(key for each in records for key in set(map(key_of, each.get("tags", ()))))
    spellings = Counter(tag for each in records for tag in each.get("tags", ()))
    names = {key_of(tag): tag for tag, _ in reversed(spellings.most_common())}
    return [names[key] for key in sorted(uses) if uses[key] >= FEWEST_USES]


def table_of(given: Sequence[Sequence[str]], tags: list[str]) -> Mask:
    keys = list(map(key_of, tags))
    return np.array([np.isin(keys, list(map(key_of, own))) for own in given])


def best_cut(learn: Callable[..., Doubles], texts: list[str], targets: Mask) -> float:
    scores, folds = np.zeros(targets.shape), np.arange(len(texts)) % FOLDS
    for held in (folds == fold for fold in range(FOLDS)):
        rest, own = ([texts[row] for row in np.flatnonzero(side)] for side in (~held, held))
        scores[held] = learn(rest, targets[~held], own)
    order = np.argsort(-scores, axis=None)
    f1 = np.cumsum(targets.ravel()[order]) / (np.arange(1, order.size + 1) + targets.sum())
    return float(scores.ravel()[order[f1.argmax()]])


def cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def show(name: str, truth: Mask, given: Mask, seconds: float) -> None:
    right = (truth & given).sum()
    shares = (
        right / max(given.sum(), 1),
        right / truth.sum(),
        2 * right / (given.sum() + truth.sum()),
    )
    print(f"{name:26}", *(f"{share:9.1%}" for share in shares), f"{seconds:8.1f}", flush=True)


def compare(folder: Path, peers: dict[str, Peer]) -> None:
    language = folder.name.split("-")[0]
    known, new = (read_records(folder / f"{part}.jsonl.gz") for part in ("train", "dev"))
    tags = scored_tags(known)
    given, wanted = ([each.get("tags", []) for each in part] for part in (known, new))
    targets, truth = table_of(given, tags), table_of(wanted, tags)
    print(f"\n{folder.name}: {len(tags)} tags, which dev has {truth.sum()} times")
    print(f"{'':26} precision    recall  micro-F1    CPU s")

    start, settings = cpu_seconds(), Settings(language)
    tagger = train_tagger(counted(language, known), given, settings)
    assert tagger, "too few tags to learn from"
    found = Model.of_tags_alone(settings, tagger).probabilities_of(counted(language, new)).tags
    show("rootdex", truth, table_of(found, tags), cpu_seconds() - start)
    for name, peer in peers.items():
        learn, start = partial(peer, language, tags), cpu_seconds()
        scores = learn(whole_texts(known), targets, whole_texts(new))
        seconds = cpu_seconds() - start
        if peer is scikit_learn:
            show(f"{name}, stock cut-off", truth, scores > 0, seconds)
        show(name, truth, scores >= best_cut(learn, whole_texts(known), targets), seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("corpora", nargs="*", default=["tr-tags", "es-news"])
    parser.add_argument("--annif", help="The annif program, in an environment that has omikuji.")
    options = parser.parse_args()
    peers: dict[str, Peer] = {"scikit-learn": scikit_learn, "fastText": fast_text}
    if options.annif:
        peers["Annif"] = partial(annif, options.annif)
    for name in options.corpora:
        compare(options.data / name, peers)


if __name__ == "__main__":
    main()
