import random
from dataclasses import replace

import pytest

from rootdex.analysis.errors import RootdexError
from rootdex.classifier import TooFewCategories
from rootdex.indexer import Archive, Sizing
from rootdex.indexer.cluster import Action, bulk
from support.archives import (
    FOOTBALL,
    Dying,
    Killed,
    assert_labelled,
    before,
    edit,
    ending,
    proxied,
    put,
    reversed_labels,
    sample_archive,
    samples,
    stored,
    writes,
)
from support.proxy import Answer, once

LABELLED = [article for article in samples() if article.categories]


@pytest.fixture
def archive(cluster, index_name):
    return sample_archive(index_name, cluster, strategy="surface")


def relabel_all(archive):
    changes = {a.id: {"category": a.categories[0]} for a in reversed_labels() if a.categories}
    edit(archive.cluster, archive.name, changes)


def live(archive):
    return next(each["version"] for each in archive.models() if each["live"])


def test_with_nothing_changed_nothing_is_written(cluster, cluster_url, index_name):
    sample_archive(index_name, cluster)
    with proxied(index_name, cluster_url) as (archive, proxy):
        report = archive.refresh()
    assert (report.outcome, report.written, writes(proxy)) == ("unchanged", 0, [])


def test_a_dry_run_reports_the_real_runs_moves_and_writes_nothing(archive, cluster_url):
    relabel_all(archive)
    with proxied(archive.name, cluster_url) as (watched, proxy):
        planned = watched.refresh(dry_run=True)
    assert (writes(proxy), planned.moved) == ([], 110)
    assert replace(planned, dry_run=False) == archive.refresh()


def test_a_clearly_worse_model_is_kept_out_unless_forced(archive, cluster):
    good = live(archive)
    names = [article.categories[0] for article in LABELLED]
    random.Random(0).shuffle(names)
    changes = {a.id: {"category": name} for a, name in zip(LABELLED, names, strict=True)}
    edit(cluster, archive.name, changes)
    report = archive.refresh()
    assert (report.outcome, report.model_version, report.moved) == ("rejected", good, 0)
    assert_labelled(archive)
    assert archive.refresh(force=True).outcome == "published"
    assert live(archive) != good
    assert_labelled(archive)


def test_other_clients_edits_get_their_roots_and_topic(archive, cluster):
    changes = {"tr-001": {"category": "Kültür"}, "tr-002": {"text": "Zürafa ve enflasyon"}}
    edit(cluster, archive.name, changes)
    assert archive.refresh().repaired == 1
    now = stored(cluster, archive.name)
    assert (now["tr-001"]["category"], now["tr-001"]["topic"]) == ("Kültür", "kültür")
    assert now["tr-002"]["roots"]["surface"].endswith("zürafa ve enflasyon")
    assert_labelled(archive)


def test_a_large_change_is_relabelled_on_the_data_nodes_and_keeps_root_search(
    cluster, cluster_url, index_name
):
    found = sample_archive(index_name, cluster).search("öğrenci", size=50)["hits"]
    with proxied(index_name, cluster_url) as (archive, proxy):
        relabel_all(archive)
        proxy.requests.clear()
        archive.refresh()
        sent = [path.rpartition("/")[2] for _, path in writes(proxy)]
        assert "_update_by_query" in sent and "_bulk" not in sent
        assert_labelled(archive)
        again = archive.search("öğrenci", size=50)["hits"]
        assert found and {hit["id"] for hit in again} == {hit["id"] for hit in found}
        assert archive.refresh().written == 0


def test_what_the_data_nodes_leave_wrong_is_written_from_python(archive, cluster, cluster_url):
    relabel_all(archive)
    wrong = {"processors": [{"set": {"field": "predicted_category", "value": "wrong"}}]}

    def spoil():
        cluster.request("PUT", "_ingest", "pipeline", f"{archive.name}.rootdex-labels", body=wrong)

    with proxied(archive.name, cluster_url, before(ending("_update_by_query"), spoil)) as (slow, _):
        slow.refresh()
    assert_labelled(archive)


def test_a_cluster_that_refuses_the_job_is_relabelled_from_python(archive, cluster_url):
    relabel_all(archive)
    with proxied(archive.name, cluster_url, once(Answer(403), "_update_by_query")) as (denied, _):
        assert denied.refresh().moved == 110
    assert_labelled(archive)


@pytest.mark.parametrize("write", ["_bulk", "_update_by_query"])
def test_an_edit_made_during_write_back_stands(archive, cluster, cluster_url, write):
    if write == "_bulk":
        edit(cluster, archive.name, {"tr-001": {"category": "ekonomi"}})
    else:
        relabel_all(archive)
    rule = before(ending(write), lambda: archive.correct("tr-001", "magazin"))
    with proxied(archive.name, cluster_url, rule) as (slow, _):
        slow.refresh()
    source = stored(cluster, archive.name)["tr-001"]
    assert (source["category"], source["topic"]) == ("magazin", "magazin")
    assert_labelled(archive)


def test_an_article_written_during_training_gets_the_new_models_label(
    archive, cluster, cluster_url
):
    relabel_all(archive)
    rule = before(
        lambda request: request.method == "PUT",
        lambda: cluster.request("PUT", archive.name, "_doc", "new", body={"text": FOOTBALL}),
    )
    with proxied(archive.name, cluster_url, rule) as (slow, _):
        slow.refresh()
    assert archive.article("new")["topic"] == "rops"


def test_an_article_deleted_during_write_back_stays_deleted(archive, cluster, cluster_url):
    edit(cluster, archive.name, {"tr-001": {"category": "ekonomi"}})
    rule = before(ending("_bulk"), lambda: archive.delete(["tr-001"]))
    with proxied(archive.name, cluster_url, rule) as (slow, _):
        slow.refresh()
    assert "tr-001" not in stored(cluster, archive.name)


@pytest.mark.parametrize(
    ("moment", "outcome"),
    [("/side-write", "superseded"), ("/_ingest/", "published"), ("/_update_by_query", "published")],
)
def test_of_two_refreshes_at_once_the_archive_follows_one(
    archive, cluster, cluster_url, moment, outcome
):
    relabel_all(archive)
    rule = before(
        lambda request: request.method != "GET" and moment in request.path,
        lambda: archive.refresh(classifier="centroid", max_terms=30, force=True),
    )
    with proxied(archive.name, cluster_url, rule) as (slow, _):
        report = slow.refresh()
    assert (report.outcome, report.model_version) == (outcome, live(archive))
    assert archive.model().settings.classifier == "centroid"
    assert put(cluster, archive.name, "new", {"text": FOOTBALL})["model_version"] == live(archive)
    assert_labelled(archive)


@pytest.mark.parametrize("moment", ["/side-write", "/_ingest/", "/_update_by_query"])
def test_a_killed_refresh_is_finished_by_the_next(archive, cluster, cluster_url, moment):
    relabel_all(archive)
    dying = Dying(cluster_url, lambda method, path: method != "GET" and moment in path)
    with pytest.raises(Killed):
        Archive(archive.name, dying).refresh()
    assert archive.refresh().moved == 110
    assert put(cluster, archive.name, "new", {"text": FOOTBALL})["topic"] == "rops"
    assert_labelled(archive)


def test_a_rollback_relabels_and_lasts(archive, cluster):
    with pytest.raises(RootdexError, match="no earlier model"):
        archive.roll_back()
    first = live(archive)
    relabel_all(archive)
    second = archive.refresh().model_version
    assert (archive.roll_back().moved, live(archive)) == (110, first)
    assert put(cluster, archive.name, "new", {"text": FOOTBALL})["topic"] == "spor"
    assert archive.refresh().outcome == "withdrawn"
    assert_labelled(archive)

    third = archive.refresh(classifier="nb", force=True).model_version
    assert [each["version"] for each in archive.models()] == [third, second, first]
    assert archive.roll_back().model_version == first
    assert archive.roll_back(second).model_version == second
    assert archive.refresh().outcome == "unchanged"


def test_training_options_last(archive):
    archive.refresh(classifier="nb", force=True)
    assert archive.refresh().outcome == "unchanged"


def test_an_archive_gets_its_first_model_once_it_has_categories(cluster, index_name):
    archive = Archive(index_name, cluster)
    archive.index([replace(a, categories=()) for a in samples()], "tr", strategy="surface")
    assert put(cluster, index_name, "new", {"text": FOOTBALL})["topic"] is None
    with pytest.raises(TooFewCategories):
        archive.refresh()
    assert stored(cluster, index_name)["new"]["roots"]
    edit(cluster, index_name, {a.id: {"category": a.categories[0]} for a in LABELLED})
    assert archive.refresh().outcome == "published"
    assert_labelled(archive)


def test_one_shard_and_three_give_the_same_model_and_facets(archive, cluster, cluster_url):
    sizing = Sizing(shards=3, replicas=0)
    other = sample_archive(f"{archive.name}-b", cluster, strategy="surface", sizing=sizing)
    with proxied(other.name, cluster_url) as (watched, proxy):
        version = watched.refresh(classifier="svm", force=True).model_version
    assert sum(b'"slice"' in request.body for request in proxy.requests) >= 3
    assert version == archive.refresh(classifier="svm", force=True).model_version
    assert other.search()["facets"] == archive.search()["facets"]


def test_a_repeated_story_is_never_scored_by_a_model_that_saw_it(cluster, index_name):
    """The labels are random, so only a copy on the other side could make the holdout look good."""
    dice = random.Random(0)
    archive = Archive(index_name, cluster)
    stories = [replace(a, categories=(dice.choice("abcde"),)) for a in samples()]
    archive.index(stories, "tr", strategy="surface")
    copies = [
        Action("index", f"{a.id}-{n}", {"title": a.title, "text": a.text, "category": a.categories})
        for a in stories
        for n in range(2)
    ]
    bulk(cluster, index_name, copies)
    report = archive.refresh(force=True)
    assert report.articles == 330
    assert report.accuracy < 0.4


def test_a_new_least_confidence_holds_though_the_cluster_refuses_the_job(archive, cluster_url):
    archive.index(replace(each, id=f"new-{each.id}", categories=()) for each in samples())
    archive.index(replace(each, id=f"more-{each.id}", categories=()) for each in samples())
    archive.refresh(max_unlabelled=0, force=True)
    with proxied(archive.name, cluster_url, once(Answer(403), "_update_by_query")) as (slow, proxy):
        slow.refresh(min_confidence=1)
        assert any(each.path.endswith("_update_by_query") for each in proxy.requests)
    guessed = archive.export(labelled_by="model")
    assert [each["id"] for each in guessed if each["confidence"] < 1] == []
