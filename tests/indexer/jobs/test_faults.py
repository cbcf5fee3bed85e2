import random
from base64 import b64decode, b64encode
from dataclasses import replace

import pytest

from rootdex.analysis.errors import RootdexError
from rootdex.indexer import Archive, Sizing
from rootdex.indexer.cluster import Unreachable, WriteBlocked
from rootdex.indexer.storage import model_store, store
from support.archives import (
    FOOTBALL,
    Dying,
    Killed,
    assert_labelled,
    before,
    edit,
    ending,
    indexes_of,
    proxied,
    put,
    reversed_labels,
    sample_archive,
    samples,
    stored,
    writes,
)
from support.proxy import Answer, Edit, FailItems, Stall, at_random, once

IDS = {article.id for article in samples()}


@pytest.fixture
def archive(cluster, index_name):
    return sample_archive(index_name, cluster, strategy="surface")


def test_a_bulk_item_that_gets_429_is_sent_again_alone(cluster, cluster_url, index_name):
    rule = once(FailItems(lambda identifier: identifier == "tr-007"), "_bulk")
    with proxied(index_name, cluster_url, rule) as (archive, proxy):
        assert archive.index(samples(), "tr", strategy="surface").written == 110
    sent = [key for r in proxy.requests if r.path.endswith("_bulk") for key in r.bulk_ids()]
    assert sorted(sent) == sorted([*IDS, "tr-007"])
    assert set(stored(cluster, index_name)) == IDS


def test_a_stored_bulk_whose_reply_times_out_leaves_one_copy(archive, cluster, cluster_url):
    more = [replace(article, id=f"{article.id}-b") for article in samples()]
    with proxied(archive.name, cluster_url, once(Stall(5), "_bulk"), timeout=1) as (slow, proxy):
        report = slow.index(more)
    assert sum(request.path.endswith("_bulk") for request in proxy.requests) > 1
    assert (report.written, report.rejected) == (110, [])
    assert len(stored(cluster, archive.name)) == 220


def lose_a_shard(reply):
    reply["_shards"] |= {"successful": 0, "failed": 1}
    del reply["hits"]["hits"][10:]


def test_a_broken_read_resumes_or_fails_and_never_trains_on_a_part(
    archive, cluster, cluster_url, monkeypatch
):
    monkeypatch.setattr(store, "_PAGE", 25)
    expired = Answer(404, {"error": {"type": "search_context_missing_exception"}})
    with proxied(archive.name, cluster_url, patience=1) as (flaky, proxy):
        for fault in (expired, Edit(lose_a_shard)):
            proxy.rule = once(fault, "/scroll", skip=1, method="POST")
            report = flaky.refresh(force=True, dry_run=True)
            assert (report.outcome, report.articles) == ("unchanged", 110)
        assert any(b"search_after" in request.body for request in proxy.requests)
        proxy.rule = lambda request: Edit(lose_a_shard) if ending("_search")(request) else None
        with pytest.raises(Unreachable):
            flaky.refresh(force=True)
    assert writes(proxy) == []


def test_a_document_that_cannot_be_fetched_is_not_taken_for_deleted(archive, cluster_url):
    def spoil(reply):
        reply["docs"] = [{"error": {"type": "corrupt_index_exception", "reason": "bad checksum"}}]

    with (
        proxied(archive.name, cluster_url, once(Edit(spoil), "_mget")) as (flaky, _),
        pytest.raises(RootdexError, match="bad checksum"),
    ):
        flaky.article("tr-001")


def test_a_refused_document_holds_up_no_other(archive, cluster, cluster_url):
    edit(cluster, archive.name, {"tr-001": {"category": "kültür"}, "tr-002": {"text": "Zürafa"}})
    refusal = FailItems(lambda key: key == "tr-001", 400, "mapper_parsing_exception")
    with (
        proxied(archive.name, cluster_url, once(refusal, "_bulk")) as (flaky, _),
        pytest.raises(RootdexError, match="first 'tr-001'"),
    ):
        flaky.refresh()
    assert stored(cluster, archive.name)["tr-002"]["roots"]["surface"].endswith("zürafa")


@pytest.mark.parametrize("seed", [1, 2])
def test_every_job_survives_a_fifth_of_its_requests_failing(cluster, cluster_url, index_name, seed):
    with proxied(index_name, cluster_url, at_random(0.2, seed)) as (flaky, _):
        flaky.index(samples(), "tr", strategy="surface", sizing=Sizing(shards=2))
        flaky.index(reversed_labels())
        assert flaky.refresh().outcome == "published"
        flaky.rebuild()
        flaky.rename_categories(["rops"], "futbol")
        assert flaky.delete(["tr-002"]) == []
    archive = Archive(index_name, cluster)
    assert set(stored(cluster, index_name)) == IDS - {"tr-002"}
    assert (len(indexes_of(cluster, index_name)), len(archive.models())) == (1, 2)
    assert archive.categories()["futbol"]["editor"] == 18
    assert_labelled(archive)


def test_a_first_index_killed_before_each_write_in_turn_ends_whole(
    cluster, cluster_url, index_name, monkeypatch
):
    monkeypatch.setattr("rootdex.indexer.jobs.upgrade._WATCH_SECONDS", 0.1)
    monkeypatch.setattr("rootdex.indexer.jobs.rebuild.rebuild._GRACE_SECONDS", 0.1)
    monkeypatch.setattr(store, "_REBUILD_PATIENCE", 0.1)

    def killed_at(turn):
        turns = iter(range(turn, -1, -1))
        dying = Dying(cluster_url, lambda method, _: method in ("PUT", "POST") and not next(turns))
        try:
            Archive(index_name, dying).index(samples(), "tr", strategy="surface")
        except Killed:
            return True
        return False

    assert next(turn for turn in range(50) if not killed_at(turn)) > 2
    assert set(stored(cluster, index_name)) == IDS
    assert put(cluster, index_name, "new", {"text": FOOTBALL})["topic"] == "spor"
    assert_labelled(Archive(index_name, cluster))


def test_two_first_runs_at_once_share_the_archive(cluster, cluster_url, index_name):
    rule = before(
        lambda request: request.method == "PUT" and request.path.endswith("-000001"),
        lambda: Archive(index_name, cluster).index(samples()[:55], "tr", strategy="surface"),
    )
    with proxied(index_name, cluster_url, rule) as (slow, _):
        slow.index(samples()[55:], "tr", strategy="surface")
    assert set(stored(cluster, index_name)) == IDS
    assert_labelled(Archive(index_name, cluster))


def test_an_archive_deleted_in_mid_job_is_not_made_again_bare(archive, cluster, cluster_url):
    rule = before(ending("_bulk"), lambda: cluster.request("DELETE", f"{archive.name}-000001"))
    with proxied(archive.name, cluster_url, rule) as (slow, _), pytest.raises(RootdexError):
        slow.index(reversed_labels())
    assert indexes_of(cluster, archive.name) == []


def test_articles_of_one_date_are_paged_once_each(cluster, index_name):
    archive = Archive(index_name, cluster)
    articles = [replace(article, date="2025-01-01") for article in samples()]
    random.Random(0).shuffle(articles)
    archive.index(articles, "tr", strategy="surface", sizing=Sizing(shards=3))
    for _ in range(5):
        body = {"text": FOOTBALL, "date": "2025-01-01"}
        cluster.request("POST", index_name, "_doc", body=body, refresh=True)
    pages = [archive.search(size=7)]
    while cursor := pages[-1]["next"]:
        pages.append(archive.search(size=7, after=cursor))
    seen = [hit["id"] for page in pages for hit in page["hits"]]
    assert sorted(seen) == sorted(stored(cluster, index_name))


def test_a_blocked_index_stops_writers_early_and_can_be_read(archive, cluster, cluster_url):
    cluster.request("PUT", archive.name, "_block", "write")
    with proxied(archive.name, cluster_url) as (watched, proxy):
        for command in (lambda: watched.index(samples()), watched.refresh, watched.roll_back):
            with pytest.raises(WriteBlocked, match=r"index\.blocks\.write"):
                command()
        assert watched.refresh(dry_run=True).outcome == "unchanged"
        assert len(list(watched.export())) == 110
    assert writes(proxy) == []
    with pytest.raises(WriteBlocked):
        archive.correct("tr-001", "kültür")


def test_a_damaged_stored_model_names_a_remedy_that_works(archive, cluster):
    models = f"{archive.name}.rootdex-models"
    ((key, blob),) = [pair for pair in stored(cluster, models).items() if "model" in pair[1]]
    for damaged in ("not base64", b64encode(b64decode(blob["model"])[:-9]).decode()):
        put(cluster, models, key, {"model": damaged})
        with pytest.raises(RootdexError, match=r"damaged.*refresh --force"):
            archive.index(samples())
    archive.refresh(force=True)
    assert archive.index(samples()).unchanged == 110
    cluster.request("DELETE", models)
    assert archive.refresh().outcome == "published"


def test_a_model_in_parts_is_read_and_pruned_whole(cluster, index_name, monkeypatch):
    monkeypatch.setattr(model_store, "_PART_CHARACTERS", 5000)
    monkeypatch.setattr(model_store, "now", lambda: "2020-01-01")
    archive = sample_archive(index_name, cluster, strategy="surface")
    first, models = archive.model().version, f"{index_name}.rootdex-models"
    second = archive.refresh(classifier="centroid", force=True).model_version

    def parts(version):
        found = stored(cluster, models).items()
        return sorted(key for key, source in found if version in key and "model" in source)

    kept = parts(second)
    assert len(kept) > 2 and len(parts(first)) > 2
    model_store.prune_models(archive._open(), [second])
    assert (parts(first), parts(second)) == ([], kept)
    assert Archive(index_name, cluster).model().version == second
    cluster.request("DELETE", models, "_doc", kept[-1])
    with pytest.raises(RootdexError, match=r"missing.*refresh --force"):
        Archive(index_name, cluster).model()
