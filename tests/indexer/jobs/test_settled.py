"""A refresh reads only what it needs, and an archive may be larger than the sample."""

from rootdex.indexer import Archive, Sizing, sampling
from rootdex.indexer.cluster import Action, bulk
from rootdex.indexer.jobs import archive_scan
from support.archives import (
    FOOTBALL,
    assert_labelled,
    before,
    edit,
    ending,
    proxied,
    reversed_labels,
    sample_archive,
    samples,
    writes,
)


def reads(proxy):
    return [each for each in proxy.requests if each.path.endswith(("_search", "_mtermvectors"))]


def test_with_nothing_changed_no_article_is_read(cluster, cluster_url, index_name):
    sample_archive(index_name, cluster)
    first, second = (article.id for article in samples()[:2])
    with proxied(index_name, cluster_url) as (archive, proxy):

        def is_skipped(**settings):
            proxy.requests.clear()
            archive.refresh(**settings)
            return not (reads(proxy) or writes(proxy))

        assert is_skipped()
        assert archive.refresh() == archive.refresh(force=True)
        for change in (
            lambda: edit(cluster, index_name, {first: {"text": FOOTBALL}}),
            lambda: bulk(cluster, index_name, [Action("delete", second, None)]),
            lambda: cluster.request(
                "DELETE", "_ingest", "pipeline", f"{index_name}.rootdex-labels"
            ),
        ):
            change()
            assert [is_skipped(), is_skipped()] == [False, True]
        assert [is_skipped(min_df=2), is_skipped(min_df=2)] == [False, True]
        assert first in {hit["id"] for hit in archive.search("derbi")["hits"]}
        archive.roll_back()
        assert archive.refresh(min_df=2).outcome == "withdrawn"


def test_a_write_during_a_refresh_is_seen_by_the_next(cluster, cluster_url, index_name):
    sample_archive(index_name, cluster)
    changed = samples()[40].id
    rule = before(
        ending("_mtermvectors"), lambda: edit(cluster, index_name, {changed: {"title": "zürafa"}})
    )
    late = before(
        lambda request: "_ingest" in request.path and request.method == "PUT",
        lambda: edit(cluster, index_name, {changed: {"text": "kanguru"}}),
    )
    with proxied(index_name, cluster_url, lambda request: rule(request) or late(request)) as (
        archive,
        _,
    ):
        archive.refresh(min_df=2)
        archive.refresh()
    assert Archive(index_name, cluster).search("kangurular zürafalar")["total"] == 1


def test_an_archive_beyond_the_sample_is_labelled_whole(cluster, index_name, monkeypatch):
    monkeypatch.setattr(sampling, "LABELLED_SIZE", 5000)
    monkeypatch.setattr(sampling, "UNLABELLED_SIZE", 500)
    monkeypatch.setattr(sampling, "LEAST_OF_CATEGORY", 5)
    monkeypatch.setattr(archive_scan, "_WORDS_A_PART", 1000)
    monkeypatch.setattr("rootdex.indexer.storage.store._PAGE", 20)
    archive = sample_archive(index_name, cluster, sizing=Sizing(2))
    report = archive.refresh(force=True)
    assert (report.outcome, report.articles, report.written) == ("unchanged", 110, 0)
    assert 25 <= report.labelled < 70
    edit(cluster, index_name, {a.id: {"category": list(a.categories)} for a in reversed_labels()})
    assert archive.refresh(force=True).moved == 110
    assert_labelled(archive)
