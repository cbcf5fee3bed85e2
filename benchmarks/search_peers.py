"""One set of articles under rootdex and under the engine's built-in analyzer."""

import gzip
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from benchmarks.scratch import scratch_name
from rootdex.analysis import get_language
from rootdex.indexer import Archive, Article
from rootdex.indexer.cluster import Action, bulk, connect


@dataclass(frozen=True)
class Peers:
    archive: Archive
    built_in_index: str

    def built_in(self, text: str, size: int = 10) -> tuple[int, list[str]]:
        """The total, and the first ids."""
        query = {"multi_match": {"query": text, "fields": ["title", "text"]}}
        return self.ask(self.built_in_index, query, size)

    def rootdex(self, text: str, size: int = 10) -> tuple[int, list[str]]:
        result = self.archive.search(text, size=size, facets=())
        return result["total"], [hit["id"] for hit in result["hits"]]

    def ask(self, index: str, query: dict[str, Any], size: int) -> tuple[int, list[str]]:
        body = {"query": query, "_source": False, "size": size, "track_total_hits": True}
        hits = self.archive.cluster.request("POST", index, "_search", body=body)["hits"]
        return hits["total"]["value"], [hit["_id"] for hit in hits["hits"]]


@contextmanager
def indexed(articles: Sequence[Article], language: str) -> Iterator[Peers]:
    cluster = connect()
    with scratch_name(cluster) as ours, scratch_name(cluster) as peer:
        archive = Archive(ours, cluster)
        archive.index([Article(a.id, a.text, a.title) for a in articles], language)
        text = {"type": "text", "analyzer": get_language(language).name}
        cluster.request(
            "PUT", peer, body={"mappings": {"properties": {"title": text, "text": text}}}
        )
        actions = (Action("index", a.id, {"title": a.title, "text": a.text}) for a in articles)
        bulk(cluster, peer, actions)
        cluster.request("POST", peer, "_refresh")
        yield Peers(archive, peer)


def json_lines(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path) as lines:
        return [orjson.loads(line) for line in lines]
