"""MRR@10 of default search beside the built-in `turkish` analyzer, also for ASCII-typed queries.

python -m benchmarks.search_quality FOLDER
The folder has docs.jsonl.gz, and queries.jsonl.gz with `text` and the `relevant` ids.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import orjson

from benchmarks.search_peers import indexed, json_lines
from rootdex.indexer import read_articles

_ASCII = str.maketrans("çğıöşüâîûÇĞİÖŞÜÂÎÛ", "cgiosuaiuCGIOSUAIU")


def mean_reciprocal_rank(
    search: Callable[[str], tuple[int, list[str]]],
    queries: list[dict[str, Any]],
    table: dict[int, int],
) -> float:
    total = 0.0
    for query in queries:
        ranked = enumerate(search(query["text"].translate(table))[1], 1)
        total += next((1 / rank for rank, found in ranked if found in query["relevant"]), 0)
    return total / len(queries)


def documented_query(text: str) -> dict[str, Any]:
    """The one in docs/search.md, for any of the words."""
    page = Path(__file__).parents[1].joinpath("docs", "search.md").read_text("utf-8")
    template = page.partition("```json")[2].partition("```")[0].replace('"and"', '"or"')
    return orjson.loads(template.replace('"WORDS"', orjson.dumps(text).decode()))["query"]


def main(folder: str) -> None:
    queries = json_lines(Path(folder, "queries.jsonl.gz"))
    with indexed(list(read_articles([Path(folder, "docs.jsonl.gz")])), "tr") as peers:
        print(f"{len(queries)} queries\n{'':18}{'as written':>11}{'ASCII':>7}")
        searches = {
            "built-in turkish": peers.built_in,
            "the CMS query": lambda text: peers.ask(peers.archive.name, documented_query(text), 10),
            "rootdex": peers.rootdex,
        }
        for name, search in searches.items():
            written, typed = (mean_reciprocal_rank(search, queries, t) for t in ({}, _ASCII))
            print(f"{name:18}{written:11.3f}{typed:7.3f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
