"""Latency of /api/search, beside a plain `match` with one aggregation, sent to the cluster.

    python -m benchmarks.web_latency DATA_FOLDER [--url URL] [--index NAME] [--queries N]
        [--articles N]

DATA_FOLDER holds tr-news. It is indexed under a temporary name, unless --index names an archive
that already has it. --articles makes that many short ones instead, by splicing its sentences.
Queries are one to three words from its titles, and those that warm up are not those that are timed.
Both sides get the same client, over kept connections, and take turns to go first.
"""

import argparse
import random
import re
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import date, timedelta
from http.client import HTTPConnection, HTTPException
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit
from uuid import uuid4

import orjson

from rootdex.indexer import Archive, Article, read_articles

CLIENTS = 32
WARM_UP = 2  # queries for each that is timed
LABELLED = 10_000
TARGET_RATIO = 2


class Call(NamedTuple):
    target: str
    body: bytes | None = None


def plain_match(index: str, words: str) -> Call:
    body = {"query": {"match": {"text": words}}, "aggs": {"topic": {"terms": {"field": "topic"}}}}
    return Call(f"/{index}/_search?preference=rootdex", orjson.dumps(body))


def connection_to(url: str) -> HTTPConnection:
    connection = HTTPConnection(urlsplit(url).netloc, timeout=60)
    connection.connect()
    connection.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return connection


def timed(connection: HTTPConnection, call: Call) -> float:
    """Milliseconds to the last byte."""
    started = time.perf_counter()
    headers = {"content-type": "application/json"} if call.body else {}
    connection.request("POST" if call.body else "GET", call.target, call.body, headers)
    reply = connection.getresponse()
    content = reply.read()
    elapsed = 1000 * (time.perf_counter() - started)
    if reply.status != 200:
        raise HTTPException(f"{call.target} gave {reply.status}: {content[:200]!r}")
    return elapsed


def one_client(urls: Sequence[str], calls: Sequence[Sequence[Call]]) -> list[list[float]]:
    times: list[list[float]] = [[], []]
    with closing(connection_to(urls[0])) as ours, closing(connection_to(urls[1])) as direct:
        for number, pair in enumerate(zip(*calls, strict=True)):
            for side in (0, 1) if number % 2 else (1, 0):
                times[side].append(timed((ours, direct)[side], pair[side]))
    return times


def many_clients(url: str, calls: Sequence[Call]) -> tuple[list[float], int, float]:
    """The times, the number of errors, and the requests a second."""

    def client(number: int) -> list[float]:
        times = []
        with closing(connection_to(url)) as connection:
            for call in calls[number::CLIENTS]:
                try:
                    times.append(timed(connection, call))
                except (OSError, HTTPException):
                    connection.close()
        return times

    started = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        times = [each for found in pool.map(client, range(CLIENTS)) for each in found]
    return times, len(calls) - len(times), len(times) / (time.perf_counter() - started)


def queries_from(path: Path, count: int) -> list[str]:
    dice = random.Random(0)
    titles = (article.title for article in read_articles([path]))
    lists = filter(None, (re.findall(r"[^\W\d_]{3,}", title) for title in titles))
    return [
        " ".join(dice.sample(words, min(len(words), dice.randint(1, 3))))
        for words in islice(lists, count)
    ]


def spliced(files: list[Path], count: int) -> Iterator[Article]:
    """A title and two sentences of one article, and two of another. Some repeat, as wires do."""
    dice = random.Random(0)
    real = [(each, re.split(r"(?<=[.!?])\s+", each.text)) for each in read_articles(files)]
    for number in range(count):
        if number % 20 != 1:
            (first, own), (_, other) = dice.sample(real, 2)
            text = " ".join([*dice.choices(own, k=2), *dice.choices(other, k=2)])[:1000]
        day = date(2015, 1, 1) + timedelta(dice.randrange(3650))
        labels = first.categories if number < LABELLED else ()
        columns = {"author": f"Yazar {int(dice.paretovariate(0.5)) % 500}"}
        yield Article(str(number), text, first.title, labels, str(day), extra=columns)


@contextmanager
def archive_of(articles: Iterable[Article], url: str | None, name: str | None) -> Iterator[Archive]:
    archive = Archive(name or f"web-latency-{uuid4().hex[:8]}", url)
    if name:
        yield archive
        return
    try:
        archive.index(articles, "tr")
        yield archive
    finally:
        cluster, pattern = archive.cluster, f"{archive.name}*"
        for index in cluster.request("GET", pattern, "_alias", expand_wildcards="all"):
            cluster.request("DELETE", index)
        cluster.request("DELETE", "_ingest", "pipeline", pattern)


@contextmanager
def served(archive: Archive) -> Iterator[str]:
    command = [sys.executable, "-m", "rootdex.cli", "serve", "--index", archive.name]
    command += ["--url", archive.cluster.urls[0], "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            line = server.stderr.readline()
            if not (address := re.search(r"^Serving .* (http\S+)", line)):
                sys.exit(line)
            yield address[1]
        finally:
            server.terminate()


def spread(times: list[float]) -> str:
    return f"{statistics.median(times):9.1f}{statistics.quantiles(times, n=20)[-1]:9.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--url", help="a plain http cluster; else as for the command line")
    parser.add_argument("--index", help="an archive that already holds tr-news")
    parser.add_argument("--queries", type=int, default=1000)
    parser.add_argument("--articles", type=int)
    arguments = parser.parse_args()
    files = [arguments.data / "tr-news" / f"{part}.jsonl.gz" for part in ("train", "dev")]
    queries = queries_from(files[1], arguments.queries * (1 + WARM_UP))
    articles = spliced(files, arguments.articles) if arguments.articles else read_articles(files)
    with archive_of(articles, arguments.url, arguments.index) as archive, served(archive) as url:
        urls, names = [url, archive.cluster.urls[0]], ["/api/search", "direct"]
        calls = [
            [Call(f"/api/search?{urlencode({'q': each})}") for each in queries],
            [plain_match(archive.name, each) for each in queries],
        ]
        one_client(urls, [each[arguments.queries :] for each in calls])
        calls = [each[: arguments.queries] for each in calls]
        print(f"{'Milliseconds':26}{'median':>9}{'p95':>9}{'per s':>8}{'errors':>8}")
        alone = one_client(urls, calls)
        for name, times in zip(names, alone, strict=True):
            print(f"{f'1 client, {name}':26}{spread(times)}")
        for name, address, own in zip(names, urls, calls, strict=True):
            times, errors, rate = many_clients(address, own * 2)
            print(f"{f'{CLIENTS} clients, {name}':26}{spread(times)}{rate:8.0f}{errors:8}")
    ratio = statistics.median(alone[0]) / statistics.median(alone[1])
    print(f"Median ratio with one client: {ratio:.2f} (target: at most {TARGET_RATIO})")


if __name__ == "__main__":
    main()
