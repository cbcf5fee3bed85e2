"""Precision and recall of predicted tags beside scikit-learn, fastText and Annif.

python -m benchmarks.tags DATA_FOLDER [CORPUS...] [--annif PROGRAM]
A corpus is a folder named like tr-tags, whose train.jsonl.gz and dev.jsonl.gz have `tags`.
Only the tags that train has five times or more are scored. A peer learns only those, and its
cut-off is the best one on five folds of train. Dev is small, so F1 on the folds is shown too.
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
            "index both new.jsonl --limit 100 --output answers.jsonl",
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


def rootdex(language: str, tags: list[str], known: list[Record], new: list[Record]) -> Mask:
    given, settings = [each.get("tags", []) for each in known], Settings(language)
    tagger = train_tagger(counted(language, known), given, settings)
    assert tagger, "too few tags to learn from"
    model = Model.of_tags_alone(settings, tagger)
    return table_of(model.probabilities_of(counted(language, new)).tags, tags)


def of_peer(
    peer: Peer, language: str, tags: list[str], known: list[Record], new: list[Record]
) -> Doubles:
    targets = table_of([each.get("tags", []) for each in known], tags)
    return peer(language, tags, whole_texts(known), targets, whole_texts(new))


def out_of_fold(learn: Callable[..., Doubles | Mask], records: list[Record], tags: int) -> Doubles:
    scores = np.zeros((len(records), tags))
    for fold in range(FOLDS):
        rest = [each for row, each in enumerate(records) if row % FOLDS != fold]
        scores[fold::FOLDS] = learn(rest, records[fold::FOLDS])
    return scores


def best_cut(scores: Doubles, targets: Mask) -> float:
    order = np.argsort(-scores, axis=None)
    f1 = np.cumsum(targets.ravel()[order]) / (np.arange(1, order.size + 1) + targets.sum())
    return float(scores.ravel()[order[f1.argmax()]])


def cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def measures(truth: Mask, given: Mask) -> tuple[float, float, float]:
    right, chosen, wanted = (truth & given).sum(), given.sum(), truth.sum()
    return right / max(chosen, 1), right / wanted, 2 * right / (chosen + wanted)


def compare(folder: Path, peers: dict[str, Peer]) -> None:
    language = folder.name.split("-")[0]
    known, new = (read_records(folder / f"{part}.jsonl.gz") for part in ("train", "dev"))
    tags = scored_tags(known)
    targets, truth = (table_of([r.get("tags", []) for r in part], tags) for part in (known, new))
    print(f"\n{folder.name}: {len(tags)} tags, given {targets.sum()} + {truth.sum()} times")
    print(f"{'':28} precision    recall  micro-F1  on folds    CPU s")
    methods = {"rootdex": rootdex} | {name: partial(of_peer, peer) for name, peer in peers.items()}
    for name, method in methods.items():
        learn, start = partial(method, language, tags), cpu_seconds()
        scores = learn(known, new)
        seconds, held = cpu_seconds() - start, out_of_fold(learn, known, len(tags))
        cuts = {name: 1.0 if method is rootdex else best_cut(held, targets)}
        if name == "scikit-learn":
            cuts[f"{name}, stock cut-off"] = 0.0
        for label, cut in cuts.items():
            shares = *measures(truth, scores >= cut), measures(targets, held >= cut)[2]
            print(
                f"{label:28}", *(f"{each:9.1%}" for each in shares), f"{seconds:8.1f}", flush=True
            )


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
