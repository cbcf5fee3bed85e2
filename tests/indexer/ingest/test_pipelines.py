from unittest.mock import ANY

import pytest

from rootdex.indexer import Archive
from rootdex.indexer.cluster import Action, ClusterError, bulk
from support.archives import (
    FOOTBALL,
    assert_labelled,
    parameters,
    proxied,
    put,
    sample_archive,
    samples,
    stored,
)


def test_another_clients_article_has_a_category_and_is_found_by_root(cluster, index_name):
    archive = sample_archive(index_name, cluster)
    source = put(cluster, index_name, "new", {"text": f"{FOOTBALL} Zürafaların boyu uzun."})
    assert (source["predicted_category"], source["topic"]) == ("spor", "spor")
    assert source["model_version"] == archive.model().version
    found = archive.search("zürafa", categories=("spor",), labelled_by="model")
    assert [hit["id"] for hit in found["hits"]] == ["new"]


@pytest.mark.parametrize("language", ["tr", "eu"])
def test_the_cluster_labels_unseen_articles_as_python_does(cluster, index_name, language):
    archive = Archive(index_name, cluster)
    archive.index(samples(language)[:55], language, strategy="surface")
    unseen = samples(language)[55:]
    actions = [Action("index", a.id, {"title": a.title, "text": a.text}) for a in unseen]
    assert bulk(cluster, index_name, actions).written == len(unseen)
    assert_labelled(archive)
    assert len({stored(cluster, index_name)[a.id]["topic"] for a in unseen[:10]}) > 2


def test_no_shape_of_text_or_category_rejects_a_document(cluster, index_name):
    archive = sample_archive(index_name, cluster)
    topics = [
        ({}, None),
        ({"text": None, "title": None, "category": None, "date": None}, None),
        ({"text": "", "category": ""}, None),
        ({"text": [], "category": []}, None),
        ({"text": [FOOTBALL, None, ["Maç bitti."]], "title": ["Derbi"]}, "spor"),
        ({"text": 5, "category": 7, "date": "yesterday"}, "7"),
        ({"title": FOOTBALL, "rootdex": "mine", "roots": 5, "topic": "stale"}, "spor"),
        ({"text": FOOTBALL, "category": "\xa0SAĞLIK "}, "sağlık"),
        ({"category": ["Spor", "spor", "EKONOMİ"]}, ["spor", "ekonomi"]),
    ]
    for number, (source, topic) in enumerate(topics):
        assert put(cluster, index_name, str(number), source).get("topic") == topic, source
    cluster.request("POST", index_name, "_doc", body={"text": FOOTBALL})
    assert archive.refresh(force=True).repaired == len(topics) + 1
    assert archive.refresh().written == 0
    now = stored(cluster, index_name)
    assert [now[str(number)]["topic"] for number in (7, 8)] == [t for _, t in topics[7:]]


def test_an_upsert_of_other_fields_keeps_the_labels(cluster, index_name):
    sample_archive(index_name, cluster)
    earlier = stored(cluster, index_name)["tr-001"]
    upsert = Action("update", "tr-001", {"doc": {"views": 3}, "doc_as_upsert": True})
    assert bulk(cluster, index_name, [upsert]).written == 1
    now = stored(cluster, index_name)["tr-001"]
    assert now == earlier | {"views": 3, "rootdex": earlier["rootdex"] | {"id": ANY}}


def test_refresh_learns_from_another_clients_categories(cluster, index_name):
    archive = sample_archive(index_name, cluster)
    for number in range(12):
        text = f"Sağanak yağış, fırtına ve dolu bekleniyor. Bulut{'abcdefghijkl'[number]} {number}"
        put(cluster, index_name, f"w{number}", {"text": text, "category": "hava"})
    assert archive.refresh().outcome == "published"
    assert put(cluster, index_name, "new", {"text": "Yarın fırtına ve sağanak"})["topic"] == "hava"


def test_rootdexs_own_writes_are_not_scored_again(cluster, cluster_url, index_name):
    with proxied(index_name, cluster_url) as (archive, proxy):
        archive.index(samples(), "tr")
    sent = [parameters(r)["pipeline"] for r in proxy.requests if r.path.endswith("_bulk")]
    assert set(sent) == {"_none"}
    # The pipeline removes roots, so they are there only if it did not run.
    assert all(source["roots"] for source in stored(cluster, index_name).values())


def test_refresh_restores_deleted_pipelines(cluster, index_name):
    archive = sample_archive(index_name, cluster)
    cluster.request("DELETE", "_ingest", "pipeline", f"{index_name}.rootdex-labels")
    try:
        cluster.request("DELETE", "_ingest", "pipeline", f"{index_name}.rootdex")
    except ClusterError as error:  # Elasticsearch keeps one that an index uses
        assert error.status == 400
    archive.refresh()
    assert put(cluster, index_name, "new", {"text": FOOTBALL})["topic"] == "spor"


@pytest.mark.parametrize("part", ["source", "text_tables"])
def test_a_new_script_or_alphabet_is_installed(cluster, index_name, monkeypatch, part):
    def description():
        name = f"{index_name}.rootdex-labels"
        return cluster.request("GET", "_ingest", "pipeline", name)[name]["description"]

    archive = sample_archive(index_name, cluster)
    before = description()
    monkeypatch.setattr(f"rootdex.indexer.ingest.pipelines.{part}", lambda name: "changed")
    monkeypatch.setattr("rootdex.indexer.jobs.settled._release", lambda: "later")
    archive.refresh()
    assert description() != before
