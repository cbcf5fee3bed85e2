"""Times each everyday request through Python, HTTP and the command line, beside a plain `match`.

    python -m benchmarks.features DATA_FOLDER [--articles N] [--index NAME]

The archive is made as by `benchmarks.web_latency --articles`, unless --index names such a one.
A request that takes words or an article gets other ones each time.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import NamedTuple
from urllib.parse import urlencode

import orjson

from benchmarks.timing import rootdex
from benchmarks.web_latency import (
    Call,
    archive_of,
    connection_to,
    plain_match,
    queries_from,
    served,
    spliced,
    timed,
)
from rootdex.indexer import Archive

_WARM_UP, _REQUESTS, _COMMANDS = 20, 40, 3


class Feature(NamedTuple):
    """Each way takes a query, or with `takes_id` an article's id. None where there is no way."""

    python: Callable[[str], object]
    http: Callable[[str], Call] | None = None
    command: Callable[[str], list[str]] | None = None
    takes_id: bool = False


def get(path: str, **parameters: str) -> Call:
    return Call(f"/api/{path}?{urlencode(parameters)}")


def features(archive: Archive) -> dict[str, Feature]:
    return {
        "search": Feature(archive.search, lambda q: get("search", q=q), lambda q: ["search", q]),
        "a column's facet": Feature(
            lambda q: archive.search(q, facets="author"),
            lambda q: get("search", q=q, facet="author"),
            lambda q: ["search", q, "--facet", "author"],
        ),
        "folded copies": Feature(
            lambda q: archive.search(q, fold=True),
            lambda q: get("search", q=q, fold="true"),
            lambda q: ["search", q, "--fold"],
        ),
        "completion": Feature(
            lambda q: archive.complete(q[:4]),
            lambda q: get("complete", q=q[:4]),
            lambda q: ["search", q[:4], "--complete"],
        ),
        "related articles": Feature(
            archive.related,
            lambda key: get("related", id=key),
            lambda key: ["search", "--related", key],
            takes_id=True,
        ),
        "classify one text": Feature(
            archive.explain, lambda q: Call("/api/classify", orjson.dumps({"text": q}))
        ),
        "review queue": Feature(lambda _: archive.review_queue(), lambda _: get("review")),
        "refresh, nothing changed": Feature(
            lambda _: archive.refresh(), None, lambda _: ["refresh"]
        ),
    }


def milliseconds(work: Callable[[str], object], inputs: Iterator[str], count: int) -> list[float]:
    times = []
    for each in islice(inputs, count):
        started = time.perf_counter()
        work(each)
        times.append(1000 * (time.perf_counter() - started))
    return times


def report(archive: Archive, url: str, queries: Iterator[str], ids: Iterator[str]) -> None:
    on = "--index", archive.name, "--url", archive.cluster.urls[0]

    def usual(work: Callable[[str], object], inputs: Iterator[str]) -> str:
        return f"{median(milliseconds(work, inputs, _WARM_UP + _REQUESTS)[_WARM_UP:]):9.1f}"

    def over(address: str, call: Callable[[str], Call], inputs: Iterator[str]) -> str:
        with closing(connection_to(address)) as connection:
            return usual(lambda each: timed(connection, call(each)), inputs)

    def by_command(words: Callable[[str], list[str]], inputs: Iterator[str]) -> str:
        times = milliseconds(lambda each: rootdex(*words(each), *on), inputs, _COMMANDS)
        return f"{median(times):9.0f}"

    print(f"{'Median milliseconds':26}{'Python':>9}{'HTTP':>9}{'command':>9}{'plain':>9}")
    for name, (python, http, command, takes_id) in features(archive).items():
        inputs = ids if takes_id else queries
        cells = [
            usual(python, inputs),
            over(url, http, inputs) if http else "",
            by_command(command, inputs) if command else "",
            over(archive.cluster.urls[0], lambda q: plain_match(archive.name, q), queries),
        ]
        print(f"{name:26}{''.join(f'{cell:9}' for cell in cells)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--articles", type=int, default=3000)
    parser.add_argument("--index")
    given = parser.parse_args()
    files = [given.data / "tr-news" / f"{part}.jsonl.gz" for part in ("train", "dev")]
    queries, ids = cycle(queries_from(files[0], 5000)), cycle(map(str, range(given.articles)))
    with (
        archive_of(spliced(files, given.articles), None, given.index) as archive,
        served(archive) as url,
    ):
        report(archive, url, queries, ids)


if __name__ == "__main__":
    main()
