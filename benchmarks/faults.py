"""Runs `index`, `refresh` and `rebuild` through kills, restarts and failing requests.

    python -m benchmarks.faults CORPUS_FOLDER LANGUAGE [--articles N] [--kills N] [--only PART]

It takes the articles from the folder's train file, and starts nodes of its own in temporary homes.
It exits with 1 if any run leaves a fault.
"""

import argparse
import os
import random
import signal
import socket
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from itertools import chain
from pathlib import Path
from typing import Any

from benchmarks.fault_checks import Corpus, Process, Subject, start
from benchmarks.fault_refusals import refusals, sabotage
from rootdex.indexer import read_articles
from rootdex.indexer.cluster import Cluster, ClusterError
from rootdex.indexer.node import Node
from tests.support.proxy import FaultyProxy, at_random
from tests.support.servers import temporary_node

JOBS = ("index", "refresh", "rebuild")
PARTS = ("check", "refusals", "kills", "requests", "restart", "cluster")
Rows = Iterator[tuple[str, list[str]]]


def ended(process: Process) -> list[str]:
    _, errors = process.communicate()
    return [f"exit {process.returncode}: {errors.strip()[-400:]}"] if process.returncode else []


def outcome(subject: Subject, job: str, run: Callable[[list[str]], list[str]]) -> list[str]:
    """Another client writes throughout each refresh and rebuild."""
    command = subject.prepare(job)
    with nullcontext() if job == "index" else subject.other_client():
        faults = run(command)
    return faults or subject.faults()


def kills(subject: Subject, url: str, times: int, dice: random.Random) -> Rows:
    """A moment is a random request and a random delay, so that none falls in Python's start-up."""
    killed = requests = 0
    with FaultyProxy(url) as proxy:

        def run(command: list[str]) -> list[str]:
            proxy.requests.clear()
            return ended(start(*command, "--url", proxy.url))

        def kill_and_rerun(command: list[str]) -> list[str]:
            nonlocal killed
            proxy.requests.clear()
            process = start(*command, "--url", proxy.url)
            moment = dice.uniform(1, requests)
            while len(proxy.requests) < moment and process.poll() is None:
                time.sleep(0.001)
            time.sleep(dice.uniform(0, 0.02))
            process.kill()
            if process.wait() != -signal.SIGKILL:
                return ended(process)
            process.communicate()
            killed += 1
            is_unborn = command[0] == "index" and not subject.cluster.exists(subject.name)
            return ([] if is_unborn else subject.unsearchable()) + run(command)

        for job in JOBS:
            faults = outcome(subject, job, run)
            requests, killed = len(proxy.requests), 0
            while killed < times:
                faults += outcome(subject, job, kill_and_rerun)
            yield f"{job}: killed {killed} times, and run again", faults


def failing_requests(subject: Subject, url: str, dice: random.Random) -> Rows:
    rule = at_random(0.2, dice.random())
    spoiled: list[Any] = []

    def counted(request: Any) -> Any:
        spoiled.append(fault := rule(request))
        return fault

    with FaultyProxy(url, counted) as proxy:
        for job in JOBS:
            spoiled.clear()
            faults = outcome(subject, job, lambda words: ended(start(*words, "--url", proxy.url)))
            yield f"{job}: {sum(map(bool, spoiled))} of {len(spoiled)} requests spoiled", faults


def node_killed(subject: Subject, job: str, victim: Node, restart: bool) -> list[str]:
    """With SIGKILL, once the job has written some articles. The job itself runs only once."""
    cluster = subject.cluster

    def written() -> dict[str, int]:
        with suppress(ClusterError):
            indexes = cluster.request("GET", f"{subject.name}-*", "_stats", "indexing")["indices"]
            primaries = {name: stats["primaries"] for name, stats in indexes.items()}
            return {n: p["indexing"]["index_total"] for n, p in primaries.items() if p}
        return {}

    def run(command: list[str]) -> list[str]:
        earlier, status = written(), victim.start()
        process = start(*command, "--url", ",".join(cluster.urls))
        enough = len(subject.expected) // 10
        while not any(n - earlier.get(name, 0) > enough for name, n in written().items()):
            if process.poll() is not None:
                return ended(process) or ["the job ended before the node was killed"]
            time.sleep(0.02)
        os.kill(status.pid, signal.SIGKILL)
        if restart:
            while victim.status():
                time.sleep(0.05)
            victim.stop()
            victim.start()
        return ended(process)

    return outcome(subject, job, run)


@contextmanager
def three_nodes() -> Iterator[list[Node]]:
    with ExitStack() as held:
        sockets = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(3)]
        ports = [each.getsockname()[1] for each in sockets]
    shared = {
        "discovery.seed_hosts": ",".join(f"127.0.0.1:{port}" for port in ports),
        "cluster.initial_cluster_manager_nodes": "n0,n1,n2",
    }
    with ExitStack() as stack, ThreadPoolExecutor(3) as pool:
        own = [{"node.name": f"n{n}", "transport.port": str(port)} for n, port in enumerate(ports)]
        nodes = [stack.enter_context(temporary_node(settings=shared | each)) for each in own]
        list(pool.map(Node.start, nodes))
        yield nodes


def on_three_nodes(corpus: Corpus) -> Rows:
    with three_nodes() as nodes:
        cluster = Cluster([node.start().url for node in nodes])
        subject = Subject(corpus, cluster, "--shards", "3", "--replicas", "1")
        for turn, job in enumerate(JOBS):
            for node in nodes:
                node.start()
            whole: dict[str, Any] = {
                "wait_for_status": "green",
                "wait_for_nodes": 3,
                "timeout": "100s",
            }
            cluster.request("GET", "_cluster", "health", **whole)
            manager = cluster.request("GET", "_cat", "cluster_manager", format="json")[0]["node"]
            victim = nodes[(int(manager[1]) + turn % 2) % 3]
            role = "another node" if turn % 2 else "the cluster manager"
            yield f"{job}: three nodes, {role} killed", node_killed(subject, job, victim, False)


def on_one_node(corpus: Corpus, parts: Sequence[str], times: int, dice: random.Random) -> Rows:
    with temporary_node() as node:
        url = node.start().url
        subject = Subject(corpus, Cluster([url]))
        first = outcome(subject, "index", lambda words: ended(start(*words, "--url", url)))
        yield "index: undisturbed", first
        if "refusals" in parts:
            yield from refusals(subject, url)
        if "check" in parts:
            yield "the check notices each kind of planted fault", sabotage(subject)
        if "kills" in parts:
            yield from kills(subject, url, times, dice)
        if "requests" in parts:
            yield from failing_requests(subject, url, dice)
        for job in JOBS if "restart" in parts else ():
            yield f"{job}: the node killed and restarted", node_killed(subject, job, node, True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("language")
    parser.add_argument("--articles", type=int, default=2000)
    parser.add_argument("--kills", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=PARTS, action="append")
    given = parser.parse_args()
    parts, dice = given.only or PARTS, random.Random(given.seed)
    os.environ.setdefault("ROOTDEX_JAVA_OPTS", "-Xms768m -Xmx768m")
    articles = list(read_articles([given.folder / "train.jsonl.gz"]))
    chosen = dice.sample(articles, min(given.articles, len(articles)))
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        corpus = Corpus.of(given.language, chosen, Path(folder))
        print(f"{len(chosen):,} articles; a search for {corpus.root} must find {corpus.word}")
        groups = [on_one_node(corpus, parts, given.kills, dice)] if {*parts} - {"cluster"} else []
        groups += [on_three_nodes(corpus)] if "cluster" in parts else []
        for label, faults in chain.from_iterable(groups):
            print(f"{label:60} {'FAILED: ' + '; '.join(faults) if faults else 'ok'}", flush=True)
            failed |= bool(faults)
    sys.exit(failed)


if __name__ == "__main__":
    main()
