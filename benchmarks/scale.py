"""Time, peak memory and each node's share of the work, for any number of articles.

python -m benchmarks.scale FOLDER LANGUAGE ARTICLES [--nodes 1|3] [--keep FOLDER] [--only JOB...]
The articles are made from the folder's. The nodes are its own, and their memory is not counted.
"""

import argparse
import random
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain
from pathlib import Path

import psutil

from benchmarks.faults import three_nodes
from benchmarks.shapes import FILES
from benchmarks.timing import Timing, module, rootdex
from rootdex.indexer.cluster import Action, Cluster, bulk, scroll
from tests.support.servers import temporary_node

JOBS = ("train", "classify", "index", "refresh", "rebuild")
_NAME = "scale"

Steps = Iterator[tuple[str, Callable[[], Timing]]]


def without_cluster(files: list[Path], language: str, model: Path, jobs: list[str]) -> Steps:
    if "train" in jobs or "classify" in jobs:
        yield "train", partial(rootdex, "train", *files, "-l", language, "--output", model)
    if "classify" in jobs:
        yield "classify", partial(rootdex, "classify", *files, "--model", model, keep_output=False)


def with_cluster(files: list[Path], language: str, cluster: Cluster, jobs: list[str]) -> Steps:
    def job(*words: str | Path) -> Callable[[], Timing]:
        return partial(rootdex, *words, "--index", _NAME, "--url", ",".join(cluster.urls))

    layout = ("--shards", str(len(cluster.urls)), "--replicas", "0")
    yield "index, training first", job("index", *files, "-l", language, *layout)
    if "refresh" in jobs:
        yield "refresh, nothing changed", job("refresh")
        _change_labels(cluster)
        yield "refresh, 1% relabelled", job("refresh", "--force")
    if "rebuild" in jobs:
        yield "rebuild", job("rebuild")


def _change_labels(cluster: Cluster) -> None:
    chance = random.Random(0)
    body = {"size": 0, "aggs": {"names": {"terms": {"field": "category", "size": 1000}}}}
    found = cluster.request("POST", _NAME, "_search", body=body)["aggregations"]["names"]
    names = [bucket["key"] for bucket in found["buckets"]]
    edits = [
        Action("update", hit["_id"], {"doc": {"category": chance.choice(names)}})
        for hit in chain.from_iterable(scroll(cluster, _NAME, {"_source": False}))
        if chance.random() < 0.01
    ]
    bulk(cluster, _NAME, edits, refresh=True)


def report(steps: Steps, nodes: list[psutil.Process]) -> None:
    for name, step in steps:
        before = [sum(node.cpu_times()[:2]) for node in nodes]
        timing = step()
        spent = (sum(node.cpu_times()[:2]) - at for node, at in zip(nodes, before, strict=True))
        figures = f"{timing.seconds:9.1f}{timing.megabytes:9.0f}{timing.cpu_seconds:9.1f}"
        print(f"{name:26}{figures}{''.join(f'{each:9.1f}' for each in spent)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("language")
    parser.add_argument("articles", type=int)
    parser.add_argument("--nodes", type=int, choices=(1, 3), default=1, help="With a shard each.")
    parser.add_argument("--keep", type=Path, help="Where the articles are, or are to be made.")
    parser.add_argument("--only", nargs="+", choices=JOBS, default=list(JOBS))
    given = parser.parse_args()
    with ExitStack() as stack:
        work = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        corpus = (given.keep or work) / str(given.articles)
        if not corpus.exists():
            module("shapes", given.folder, str(given.articles), draft := corpus.with_suffix(".new"))
            draft.rename(corpus)
        files = [corpus / name for name in FILES]
        print(f"{'':26}{'seconds':>9}{'peak MB':>9}{'CPU':>9}  each node's CPU", flush=True)
        report(without_cluster(files, given.language, work / "model", given.only), [])
        if set(given.only) - {"train", "classify"}:
            many = given.nodes > 1
            nodes = (
                stack.enter_context(three_nodes())
                if many
                else [stack.enter_context(temporary_node())]
            )
            running = [node.start() for node in nodes]
            cluster = Cluster([each.url for each in running])
            processes = [psutil.Process(each.pid) for each in running]
            report(with_cluster(files, given.language, cluster, given.only), processes)
            stored = cluster.request("GET", _NAME, "_stats", "store")["_all"]["primaries"]["store"]
            print(f"The index takes {stored['size_in_bytes'] / 1e6:,.0f} MB.")


if __name__ == "__main__":
    main()
