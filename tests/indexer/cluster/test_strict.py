"""Whole jobs under the limits of hosted clusters and a role for one archive.

ROOTDEX_TEST_CORPUS names a folder of Turkish news for the main job, in place of made-up articles.
"""

import os
import random
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from itertools import cycle
from pathlib import Path

import pytest
from opensearchpy import OpenSearch

from rootdex.indexer import Archive, Article, Sizing, read_articles
from rootdex.indexer.cluster import Action, ClusterError, Denied, bulk
from rootdex.indexer.ingest.pipeline_api import installed_pipelines
from rootdex.indexer.ingest.pipelines import remove_pipelines
from rootdex.indexer.jobs.doctor_checks import Trial
from rootdex.indexer.schema.metadata import read_metadata
from rootdex.indexer.storage.store import Store
from support.archives import FOOTBALL, assert_labelled, put, reversed_labels, samples, stored
from support.proxy import FaultyProxy
from support.servers import named
from support.strict import MIB, Strict


@pytest.fixture
def strictly(cluster_url, index_name):
    @contextmanager
    def strictly(**limits):
        """An archive behind the strict proxy, the proxy's rule, and the notes of its jobs."""
        rule, trial = Strict(index_name, **limits), Trial()
        with FaultyProxy(cluster_url, rule) as proxy:
            yield Archive(index_name, proxy.url, trial), rule, trial.notes

    return strictly


@cache
def made_up(count, categories):
    """Few articles with so many different words that their model is large."""
    dice = random.Random(0)

    def words(number):
        return " ".join("".join(dice.choices("abcçdefgğhıijklmnoöprs", k=9)) for _ in range(number))

    topics = [words(10) for _ in range(categories)]
    return [
        Article(str(n), words(300), f"{words(100)} {topics[own] * 9}", (f"c{own}",))
        for n, own in zip(range(count), cycle(range(categories)))
    ]


def main_job_input():
    """Articles, further ones for another client to write, and the options to train with."""
    if folder := os.environ.get("ROOTDEX_TEST_CORPUS"):
        paths = (str(Path(folder) / f"{part}.jsonl.gz") for part in ("train", "dev"))
        return *(list(read_articles([path])) for path in paths), {}
    articles = made_up(280, 50)
    theirs = [replace(article, id=f"b{article.id}") for article in articles[:100]]
    return articles, theirs, {"strategy": "surface", "classifier": "centroid"}


def write_as_another_client(cluster, name, articles):
    actions = [Action("index", a.id, {"title": a.title, "text": a.text}) for a in articles]
    assert bulk(cluster, name, actions).written == len(articles)


def assert_pythons_answers(archive, articles):
    sources = stored(archive.cluster, archive.name)
    expected = archive.model().predict([a.text for a in articles], [a.title for a in articles])
    assert [sources[article.id]["predicted_category"] for article in articles] == expected
    assert not any("rootdex_model_pieces" in source for source in sources.values())


def test_the_main_job_with_a_model_that_fits_only_once(strictly, cluster):
    articles, theirs, options = main_job_input()
    with strictly() as (archive, rule, notes):
        assert not archive.index(articles, "tr", **options).rejected
        size = sum(rule.pipelines.values())
        assert size > 4 * MIB
        rule.taken = 25 * MIB - size * 3 // 2
        write_as_another_client(cluster, archive.name, theirs)
        assert_pythons_answers(archive, theirs)

        first = archive.model().version
        names = archive.model().categories
        archive.correct(articles[0].id, next(n for n in names if n not in articles[0].categories))
        assert archive.refresh(force=True).model_version != first
        write_as_another_client(cluster, archive.name, theirs)
        assert_pythons_answers(archive, theirs)
        assert archive.roll_back().model_version == first
        assert archive.rebuild().articles == len(articles) + len(theirs)
        assert archive.search(theirs[0].text.split()[0])["total"] > 0
        assert (rule.denied, notes) == ([], [])


def test_the_other_commands_under_the_role(strictly, cluster, index_name):
    for number, article in enumerate(samples()):
        source = {"text": article.text, "category": article.categories}
        cluster.request("PUT", index_name, "_doc", str(number), body=source)
    with strictly() as (archive, rule, notes):
        archive.adopt("tr")
        assert archive.rebuild("surface", sizing=Sizing(replicas=2), replace_index=True).original
        archive.rename_categories(["spor"], "futbol")
        assert archive.delete(["1", "none"]) == ["none"]
        archive.doubted_labels()
        assert put(cluster, index_name, "new", {"text": FOOTBALL})["topic"] == "futbol"
        assert_labelled(archive)
        assert (rule.denied, notes) == ([], [])


def test_housekeeping_under_the_role(strictly, tmp_path):
    with strictly() as (archive, rule, notes):
        archive.index(samples(), "tr", strategy="surface")
        archive.index(samples())
        archive.correct("tr-001", "kültür")
        archive.change_words("synonyms", ["ayaktopu => maç"])
        saved = archive.backup(tmp_path / "backup")
        archive.remove()
        assert archive.restore(tmp_path / "backup") == saved == archive.summary().articles
        assert archive.search("ayaktopu")["total"] >= archive.search("maç")["total"] > 0
        assert (rule.denied, notes) == ([], [])


def test_with_no_right_to_pipelines_refresh_labels_and_later_installs_them(strictly, cluster):
    with strictly(without="cluster:admin/ingest/*") as (archive, rule, notes):
        archive.index(samples(), "tr", strategy="surface")
        assert "topic" not in put(cluster, archive.name, "new", {"text": FOOTBALL})
        archive.index(reversed_labels())
        archive.refresh()
        archive.rebuild()
        assert archive.article("new")["topic"] == "rops"
        assert_labelled(archive)
        (note,) = notes
        assert "run `refresh`" in note and "Add cluster:admin/ingest/pipeline/get" in note
        rule.without = ""
        archive.refresh()
        assert put(cluster, archive.name, "newer", {"text": FOOTBALL})["topic"] == "rops"


@pytest.mark.parametrize("remedy", ["a smaller model", "more room"])
def test_a_model_with_no_room_leaves_no_part_and_editors_labels_work(strictly, cluster, remedy):
    articles = made_up(100, 20)
    with strictly(taken=23 * MIB + MIB // 2) as (archive, rule, notes):
        archive.index(articles, "tr", strategy="surface", classifier="centroid")
        assert "--max-terms" in notes[0]
        store = Store(cluster, read_metadata(cluster, archive.name), Trial())
        assert len(installed_pipelines(store)) == 2
        assert (
            put(cluster, archive.name, "theirs", {"text": "a", "category": "C1"})["topic"] == "c1"
        )
        if remedy == "a smaller model":
            archive.refresh(max_terms=2000, force=True)
        else:
            archive.refresh()
            rule.taken = 0
            archive.refresh()
        assert put(cluster, archive.name, "new", {"text": articles[0].text})["model_version"]


def test_an_article_written_between_two_models_is_labelled(cluster, cluster_url, index_name):
    articles, strict, written = made_up(100, 20), Strict(index_name), []

    def rule(request):
        if strict.taken and request.method == "DELETE" and "_ingest" in request.path:
            written.append(put(cluster, index_name, "gap", {"text": articles[0].title}))
        return strict(request)

    with FaultyProxy(cluster_url, rule) as proxy:
        archive = Archive(index_name, proxy.url)
        archive.index(articles, "tr", strategy="surface", classifier="centroid")
        strict.taken = 25 * MIB - sum(strict.pipelines.values()) - 100_000
        archive.refresh(max_terms=35_000, force=True)
        assert written[-1].get("topic") is None
        assert archive.article("gap")["topic"] == "c0"


def test_a_lost_part_rejects_no_article_and_is_put_back(strictly, cluster):
    articles = made_up(100, 20)
    with strictly() as (archive, _, _):
        archive.index(articles, "tr", strategy="surface", classifier="centroid")
        store = Store(cluster, read_metadata(cluster, archive.name), Trial())
        whole = installed_pipelines(store)
        for part in whole[store.metadata.labelling_pipeline].calls:
            cluster.request("DELETE", "_ingest", "pipeline", part)
            source = put(cluster, archive.name, "new", {"text": articles[0].text})
            assert (source["topic"], source["model_version"]) == (None, None)
            assert "rootdex_model_pieces" not in source
            archive.refresh()
            assert installed_pipelines(store) == whole
    assert len(whole) > 3

    neighbour = f"{store.metadata.labelling_pipeline}-archive.rootdex"
    cluster.request("PUT", "_ingest", "pipeline", neighbour, body={"processors": []})
    for index in (store.metadata.index, store.metadata.models_index):
        cluster.request("DELETE", index)
    remove_pipelines(store)
    assert named(cluster, archive.name) == [neighbour]


def test_a_failed_creation_leaves_nothing(strictly, cluster):
    with strictly() as (archive, _, _), pytest.raises(ClusterError, match="--replicas 2"):
        archive.index(samples(), "tr", strategy="surface", sizing=Sizing(replicas=1))
    assert named(cluster, archive.name) == []


def test_a_scroll_that_may_not_be_closed_is_mentioned_once(strictly):
    with strictly(without="*/scroll/clear") as (archive, _, notes):
        archive.index(samples(), "tr", strategy="surface", sizing=Sizing(shards=2))
        assert len(list(archive.export())) == 110
    (note,) = notes
    assert "stays open" in note and "Add indices:data/read/scroll/clear" in note


def test_the_role_does_not_reach_another_archive(cluster_url, index_name):
    with (
        FaultyProxy(cluster_url, Strict(f"{index_name}x")) as proxy,
        pytest.raises(Denied, match="Add indices:admin/mappings/get"),
    ):
        Archive(index_name, OpenSearch(proxy.url)).index(samples(), "tr")
