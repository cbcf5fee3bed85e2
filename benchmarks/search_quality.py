"""MRR@10 of default search beside the built-in `turkish` analyzer, also for ASCII-typed queries.

python -m benchmarks.search_quality FOLDER
The folder has docs.jsonl.gz, and queries.jsonl.gz with `text` and the `relevant` ids.
"""

import gzip
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import orjson

from benchmarks.scratch import scratch_name
from rootdex.indexer import Archive, read_articles
from rootdex.indexer.cluster import Action, bulk, connect

_ASCII = str.maketrans("çğıöşüâîûÇĞİÖŞÜÂÎÛ", "cgiosuaiuCGIOSUAIU")


def mean_reciprocal_rank(
    search: Callable[[str], list[str]], queries: list[dict[str, Any]], table: dict[int, int]
) -> float:
    total = 0.0
    for query in queries:
        ranked = enumerate(search(query["text"].translate(table)), 1)
        total += next((1 / rank for rank, found in ranked if found in query["relevant"]), 0)
    return total / len(queries)


def main(folder: str) -> None:
    articles = list(read_articles([Path(folder, "docs.jsonl.gz")]))
    with gzip.open(Path(folder, "queries.jsonl.gz")) as lines:
        queries = [orjson.loads(line) for line in lines]
    cluster = connect()
    with scratch_name(cluster) as ours, scratch_name(cluster) as peer:
        archive = Archive(ours, cluster)
        archive.index(articles, "tr")
        mapping = {"properties": {"text": {"type": "text", "analyzer": "turkish"}}}
        cluster.request("PUT", peer, body={"mappings": mapping})
        bulk(cluster, peer, (Action("index", a.id, {"text": a.text}) for a in articles))
        cluster.request("POST", peer, "_refresh")

        def built_in(text: str) -> list[str]:
            body = {"query": {"match": {"text": text}}, "_source": False}
            reply = cluster.request("POST", peer, "_search", body=body)
            return [hit["_id"] for hit in reply["hits"]["hits"]]

        def rootdex(text: str) -> list[str]:
            return [hit["id"] for hit in archive.search(text)["hits"]]

        print(f"{len(queries)} queries\n{'':18}{'as written':>11}{'ASCII':>7}")
        for name, search in (("built-in turkish", built_in), ("rootdex", rootdex)):
            written, typed = (mean_reciprocal_rank(search, queries, t) for t in ({}, _ASCII))
            print(f"{name:18}{written:11.3f}{typed:7.3f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
