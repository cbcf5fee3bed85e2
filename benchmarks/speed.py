"""Times each of rootdex's paths beside its peers, on the same cores and in the same run.

python -m benchmarks.speed FOLDER [--language tr|eu] [--rounds N] [--cold] [--only PATH...]
The folder has train.jsonl.gz and dev.jsonl.gz. The cluster is ROOTDEX_URL or a temporary node.
"""

import argparse
import gzip
import os
import random
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property, partial
from pathlib import Path

import orjson

from benchmarks.peers import read_records
from benchmarks.scratch import scratch_name
from benchmarks.timing import Timing, module, race, rootdex, run
from rootdex.indexer.cluster import Action, Cluster, bulk, connect
from rootdex.indexer.node import Node

PEERS = ("scikit-learn", "fasttext")


class Bench:
    def __init__(
        self, folder: Path, language: str, rounds: int, warm_up: bool, stack: ExitStack
    ) -> None:
        self.language, self.rounds, self.warm_up, self._stack = language, rounds, warm_up, stack
        self._indexes: dict[bool, tuple[str, ExitStack]] = {}
        self.work = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.train_file, self.dev_file = folder / "train.jsonl.gz", folder / "dev.jsonl.gz"
        self.labelled = read_records(self.train_file)
        self.unlabelled = [
            {name: value for name, value in record.items() if name != "category"}
            for record in read_records(self.dev_file)
        ]
        self.archive_file = self.work / "archive.jsonl.gz"
        lines = b"\n".join(map(orjson.dumps, self.labelled + self.unlabelled))
        self.archive_file.write_bytes(gzip.compress(lines, 4))

    @cached_property
    def cluster(self) -> Cluster:
        if os.environ.get("ROOTDEX_URL"):
            return connect()
        node = Node(self.work / "node")
        self._stack.callback(node.stop)
        return connect(node.start().url)

    def training(self, name: str) -> Timing:
        if name in PEERS:
            return module("peers", "train", name, self.train_file, self.language, self.work / name)
        output = ("--output", self.work / name)
        return rootdex("train", self.train_file, "--language", self.language, *output)

    def model(self, name: str) -> Path:
        if not (self.work / name).exists():
            self.training(name)
        return self.work / name

    def on(self, name: str) -> tuple[str, ...]:
        return "--index", name, "--url", self.cluster.urls[0]

    def indexing(self, by_peer: bool) -> Timing:
        """Into a new index, which takes the place of the last."""
        cluster, language = self.cluster, self.language
        if by_peer in self._indexes:
            self._indexes[by_peer][1].close()
        removal = self._stack.enter_context(ExitStack())
        name = removal.enter_context(scratch_name(cluster))
        self._indexes[by_peer] = name, removal
        if by_peer:
            return module("cluster_peer", cluster.urls[0], name, language, self.archive_file)
        return rootdex("index", self.archive_file, "-l", language, *self.on(name))

    def index(self, by_peer: bool = False) -> str:
        if by_peer not in self._indexes:
            self.indexing(by_peer)
        return self._indexes[by_peer][0]


def train(bench: Bench) -> None:
    contestants = {name: partial(bench.training, name) for name in ("rootdex", *PEERS)}
    race("train, whole process", contestants, bench.rounds)
    truth = [record["category"] for record in read_records(bench.dev_file)]
    for name in ("rootdex", *PEERS):
        given = _classified(bench, name, bench.dev_file).output.splitlines()
        right = [
            orjson.loads(a)["predicted_category"] == b for a, b in zip(given, truth, strict=True)
        ]
        print(f"  accuracy on dev, {name}: {sum(right) / len(right):.1%}")


def predict(bench: Bench) -> None:
    def first_pass(name: str) -> Timing:
        printed = module("first_pass", name, bench.model(name), bench.dev_file, bench.language)
        return Timing(float(printed.output))

    title = f"predict, first pass over {len(bench.unlabelled):,} texts"
    race(title, {name: partial(first_pass, name) for name in ("rootdex", *PEERS)}, bench.rounds)


def classify(bench: Bench) -> None:
    title = f"classify, whole process, {len(bench.labelled) + len(bench.unlabelled):,} articles"
    names = ("rootdex", *PEERS)
    race(
        title, {n: partial(_classified, bench, n, bench.archive_file) for n in names}, bench.rounds
    )


def _classified(bench: Bench, name: str, path: Path) -> Timing:
    if name in PEERS:
        return module("peers", "classify", name, path, bench.language, bench.model(name))
    return rootdex("classify", path, "--model", bench.model(name))


def index(bench: Bench) -> None:
    ours, theirs = partial(bench.indexing, False), partial(bench.indexing, True)
    title = "files to a searchable, classified index"
    race(title, {"rootdex": ours, "script": theirs}, bench.rounds, bench.warm_up)


def refresh(bench: Bench) -> None:
    names = sorted({record["category"] for record in bench.labelled})

    def timed(name: str, chance: random.Random, job: Callable[[], Timing]) -> Timing:
        edits = (
            Action("update", record["id"], {"doc": {"category": chance.choice(names)}})
            for record in chance.sample(bench.labelled, len(bench.labelled) // 100)
        )
        bulk(bench.cluster, name, edits, refresh=True)
        return job()

    ours, theirs = bench.index(), bench.index(by_peer=True)
    # Random labels add up over the rounds, and the check would soon refuse the model.
    job = partial(rootdex, "refresh", "--force", *bench.on(ours))
    script = partial(module, "cluster_peer", bench.cluster.urls[0], theirs, bench.language)
    contestants = {
        "rootdex": partial(timed, ours, random.Random(0), job),
        "script": partial(timed, theirs, random.Random(0), script),
    }
    race("refresh after 1% of labels change", contestants, bench.rounds, bench.warm_up)


def pipeline(bench: Bench) -> None:
    def timed(name: str, **query: str) -> Timing:
        copy = time.monotonic_ns()
        actions = [Action("index", f"{copy}-{r['id']}", orjson.dumps(r)) for r in bench.unlabelled]
        started = time.perf_counter()
        bulk(bench.cluster, name, actions, refresh=True, **query)
        return Timing(time.perf_counter() - started)

    name = bench.index()
    contestants = {
        "no pipeline": partial(timed, name, pipeline="_none"),
        "through the pipeline": partial(timed, name),
    }
    title = f"another client's bulk writes, {len(bench.unlabelled):,} articles"
    race(title, contestants, 2 * bench.rounds + 1)


def start(bench: Bench) -> None:
    line = " ".join(bench.unlabelled[0]["text"].split()[:12])
    one = bench.work / "one.jsonl"
    one.write_bytes(orjson.dumps({"text": line}))
    name = bench.index()
    contestants = {
        "import sklearn.svm": partial(run, sys.executable, "-c", "import sklearn.svm"),
        "--help": partial(rootdex, "--help"),
        "search": partial(rootdex, "search", " ".join(line.split()[:2]), *bench.on(name)),
        "analyze": partial(rootdex, "analyze", "-l", bench.language, line),
        "classify": partial(_classified, bench, "rootdex", one),
    }
    race("start-up, one line", contestants, 2 * bench.rounds + 1)


def compare(bench: Bench) -> None:
    preset = ("-l", bench.language, "--preset", "shorter-roots", "--test", bench.dev_file)
    files = (bench.train_file, bench.dev_file, bench.language)
    contestants = {
        "rootdex, whole process": partial(rootdex, "compare", bench.train_file, *preset),
        "scikit-learn, the loop alone": lambda: Timing(
            float(module("compare_peer", *files).output)
        ),
    }
    race("compare --preset shorter-roots", contestants, 1, warm_up=False)


PATHS = {
    job.__name__: job
    for job in (train, predict, classify, index, refresh, pipeline, start, compare)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--language", help="By default eu if the folder's name starts so, else tr.")
    parser.add_argument("--rounds", type=int, default=3, help="After one that is not counted.")
    parser.add_argument("--cold", action="store_true", help="Count the cluster's first round too.")
    parser.add_argument("--only", nargs="+", choices=PATHS, default=list(PATHS))
    given = parser.parse_args()
    language = given.language or ("eu" if given.folder.resolve().name.startswith("eu") else "tr")
    with ExitStack() as stack:
        bench = Bench(given.folder, language, given.rounds, not given.cold, stack)
        for name in given.only:
            PATHS[name](bench)


if __name__ == "__main__":
    main()
