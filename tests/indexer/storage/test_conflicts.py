import pytest

from rootdex.analysis import RootdexError
from rootdex.indexer.cluster import BulkResult
from rootdex.indexer.storage.conflicts import retry_conflicts
from support.archives import FOOTBALL, edit, proxied, put, sample_archive
from support.proxy import Before


def test_only_conflicts_are_tried_again():
    asked = []

    def attempt(ids):
        asked.append(ids)
        return BulkResult(written=1, conflicts=ids[1:])

    assert retry_conflicts("abc", attempt) == BulkResult(written=3)
    assert asked == [["a", "b", "c"], ["b", "c"], ["c"]]


def test_refresh_reports_an_article_that_it_could_never_write(cluster, cluster_url, index_name):
    sample_archive(index_name, cluster)
    put(cluster, index_name, "busy", {"text": FOOTBALL})
    views = iter(range(1000))
    interfere = Before(lambda: edit(cluster, index_name, {"busy": {"views": next(views)}}))

    def rule(request):
        return interfere if request.path == f"/{index_name}/_bulk" else None

    with (
        proxied(index_name, cluster_url, rule) as (archive, _),
        pytest.raises(RootdexError, match="'busy': another client kept changing it"),
    ):
        archive.refresh()
