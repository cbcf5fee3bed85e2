"""An archive under test for `benchmarks.faults`: what it should hold, and whether it does."""

import re
import subprocess
import sys
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any
from uuid import uuid4

import orjson

from rootdex.analysis import Analyzer
from rootdex.analysis.language import get_language
from rootdex.indexer import Archive, Article, Query
from rootdex.indexer.cluster import (
    Action,
    Cluster,
    ClusterError,
    NotFound,
    WriteBlocked,
    bulk,
    scroll,
)
from rootdex.indexer.schema.documents import record_of

Process = subprocess.Popen[str]


def start(*arguments: str, **options: Any) -> Process:
    command = [sys.executable, "-m", "rootdex.cli", *arguments]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdout=pipe, stderr=pipe, encoding="utf-8", **options)


@dataclass(frozen=True)
class Corpus:
    language: str
    file: Path
    articles: list[Article]
    word: str
    root: str
    """A search for it must find every article that has `word`."""

    @classmethod
    def of(cls, language: str, articles: Sequence[Article], folder: Path) -> "Corpus":
        """Every fifth article loses its category, so that its topic is the model's."""
        listed = [a if n % 5 else replace(a, categories=()) for n, a in enumerate(articles)]
        file = folder / "articles.jsonl"
        file.write_bytes(b"\n".join(orjson.dumps(record_of(article)) for article in listed))
        analyzer, stop_words = Analyzer(language, "lemma"), get_language(language).stop_words
        words = Counter(word for a in listed for word in re.findall("(?<= )[a-z]+(?= )", a.text))
        for word, _ in words.most_common():
            (root,) = analyzer.word_terms([word])[0]
            is_plain = root not in stop_words and analyzer.word_terms([root])[0] == [root]
            if is_plain and 4 < len(root) < len(word):
                return cls(language, file, listed, word, root)
        raise ValueError("the corpus has no inflected word")


class Subject:
    def __init__(self, corpus: Corpus, cluster: Cluster, *index_options: str) -> None:
        self.corpus, self.cluster = corpus, cluster
        self.name = f"faults-{uuid4().hex[:8]}"
        self.expected = {article.id: article for article in corpus.articles}
        self._index_options = index_options
        self._turns = count(1)

    def prepare(self, job: str) -> list[str]:
        """Give the job real work to do. Gives its command line, less the URL."""
        turn = next(self._turns)
        if job == "index":
            self.drop()
            self.expected = {article.id: article for article in self.corpus.articles}
            language = self.corpus.language
            options = [str(self.corpus.file), "--language", language, *self._index_options]
        elif job == "refresh":
            # Renaming every category relabels on the data nodes; renaming one, through bulk.
            names = sorted({name for a in self.expected.values() for name in a.categories})
            self._rename({n: f"{n.partition('~')[0]}~{turn}" for n in names[: turn % 2 or None]})
            options = []
        else:
            options = ["--strategy", ("lemma", "lemma+ascii")[turn % 2]]
        return [job, *options, "--index", self.name]

    def drop(self) -> None:
        for index in self.cluster.request("GET", f"{self.name}*", "_alias", expand_wildcards="all"):
            self.cluster.request("DELETE", index)
        with suppress(NotFound):
            self.cluster.request("DELETE", "_ingest", "pipeline", f"{self.name}*")

    @contextmanager
    def other_client(self) -> Iterator[None]:
        """Adds, changes and deletes articles meanwhile, and expects what was acknowledged."""
        done = threading.Event()
        donors = self.corpus.articles

        def write() -> None:
            for turn in count():
                key, donor = f"client-{turn * 7 % 40}", donors[next(self._turns) % len(donors)]
                body = None if turn % 3 == 2 else {"title": donor.title, "text": donor.text}
                try:
                    with suppress(NotFound):
                        method = "PUT" if body else "DELETE"
                        self.cluster.request(method, self.name, "_doc", key, body=body)
                except ClusterError as error:
                    if error.repeated or not isinstance(error, WriteBlocked):  # it may be stored
                        unsure.add(key)
                else:
                    unsure.discard(key)
                    self.expected.pop(key, None)
                    if body:
                        self.expected[key] = Article(key, donor.text, donor.title)
                if done.wait(0.1):
                    return

        unsure: set[str] = set()
        with ThreadPoolExecutor(1) as pool:
            client = pool.submit(write)
            try:
                yield
            finally:
                done.set()
        client.result()
        for key in unsure:
            self.expected.pop(key, None)
        bulk(self.cluster, self.name, [Action("delete", key) for key in unsure])

    def unsearchable(self) -> list[str]:
        """What must not hold even straight after a kill."""
        if not self.cluster.exists(self.name):
            return ["the archive's name leads nowhere"]
        Archive(self.name, self.cluster).search(self.corpus.root)
        interval = self._settings().get("index.refresh_interval")
        return ["the index's refresh is off"] if interval == "-1" else []

    def faults(self) -> list[str]:
        """Everything that is wrong with the archive, once a job has ended well."""
        archive = Archive(self.name, self.cluster)
        found = self.unsearchable()
        if any(
            key.startswith("index.blocks") and on == "true" for key, on in self._settings().items()
        ):
            found.append("the index is write-blocked")
        if "index.search.idle.after" in self._settings():
            found.append("the index still refreshes only when searched")
        if len(self.cluster.request("GET", f"{self.name}-*", "_alias")) != 1:
            found.append("a spare index is left")
        self.cluster.request("POST", self.name, "_refresh")
        hits = [hit for page in scroll(self.cluster, self.name, {}) for hit in page]
        stored = {hit["_id"]: hit["_source"] for hit in hits}
        model = archive.model()
        if model is None:
            return [*found, "there is no model"]
        given = [article for article in self.expected.values() if article.id in stored]
        answers = model.predict([a.text for a in given], [a.title for a in given])
        by_root = {record["id"] for record in archive.export(Query(self.corpus.root))}
        counts: Counter[str] = Counter()
        counts["lost"] = len(self.expected) - len(given)
        counts["doubled or undeleted"] = len(hits) - len(given)
        for article, answer in zip(given, answers, strict=True):
            source, category = stored[article.id], next(iter(article.categories), None)
            counts["changed"] += (source["text"], source.get("category")) != (
                article.text,
                category,
            )
            labels = source.get("predicted_category"), source.get("topic")
            counts["wrongly labelled"] += labels != (answer, category or answer)
            has_word = f" {self.corpus.word} " in article.text
            counts["not found by root"] += has_word and article.id not in by_root
        if self._pipeline_version(given[0]) != model.version:
            found.append("the pipeline does not hold the live model")
        return found + [f"{number} {fault}" for fault, number in counts.items() if number]

    def _pipeline_version(self, article: Article) -> str | None:
        pipeline = self._settings().get("index.default_pipeline", "_none")
        if pipeline == "_none":
            return None
        body = {"docs": [{"_source": {"text": article.text}}]}
        reply = self.cluster.request(
            "POST", "_ingest", "pipeline", pipeline, "_simulate", body=body
        )
        version: str | None = reply["docs"][0]["doc"]["_source"].get("model_version")
        return version

    def _settings(self) -> dict[str, str]:
        names = "index.blocks.*,index.refresh_interval,index.search.*,index.default_pipeline"
        reply = self.cluster.request("GET", self.name, "_settings", names, flat_settings=True)
        return {key: value for index in reply.values() for key, value in index["settings"].items()}

    def _rename(self, names: dict[str, str]) -> None:
        actions = []
        for key, article in self.expected.items():
            if article.categories and (name := names.get(article.categories[0])):
                self.expected[key] = replace(article, categories=(name,))
                actions.append(Action("update", key, {"doc": {"category": name}}))
        bulk(self.cluster, self.name, actions)
