import gzip
from contextlib import suppress

import pytest

from rootdex.analysis import RootdexError
from rootdex.indexer import Archive, Article, NoSuchArchive, list_archives
from rootdex.indexer.cluster import NotFound
from support.archives import (
    FOOTBALL,
    Dying,
    Killed,
    assert_labelled,
    indexes_of,
    put,
    sample_archive,
    samples,
)


def everything(archive):
    articles = sorted(archive.export(), key=lambda each: each["id"])
    return articles, archive.models(), archive.words(), archive.corrections("tr-001")


def names_in(cluster, name):
    indexes = cluster.request("GET", f"{name}*", "_alias", expand_wildcards="all")
    pipelines = []
    with suppress(NotFound):  # where there are none at all
        pipelines = cluster.request("GET", "_ingest", "pipeline", filter_path="*.description")
    return [*indexes, *(each for each in pipelines if name in each)]


def test_a_restored_archive_has_everything(cluster, cluster_url, index_name, tmp_path):
    archive, path = sample_archive(f"{index_name}-a", cluster), tmp_path / "news.backup"
    archive.correct("tr-001", "yerel")
    archive.delete(["tr-002"])
    archive.rename_categories(["spor"], "Sporlar")
    archive.change_words("protected", ["kalemler"])
    archive.change_words("synonyms", ["talebe => öğrenci"])
    archive.refresh(force=True, classifier="svm")
    before, found = everything(archive), archive.search("talebe")["total"]
    assert archive.backup(path) == len(samples()) - 1
    archive.remove()
    assert names_in(cluster, index_name) == []

    name = f"{index_name}-b"
    with pytest.raises(Killed):
        Archive(name, Dying(cluster_url, lambda _, path: path == "/_aliases")).restore(path)
    copy = Archive(name, cluster)
    with pytest.raises(NoSuchArchive):
        copy.search()
    assert copy.restore(path) == len(samples()) - 1
    assert everything(copy) == before and len(indexes_of(cluster, index_name)) == 1
    assert copy.search("talebe")["total"] == found > 0
    report = copy.refresh()
    assert (report.outcome, report.written) == ("unchanged", 0)
    assert copy.index(samples()).withdrawn == 1
    assert put(cluster, name, "new", {"text": FOOTBALL})["topic"] == "Sporlar"
    copy.roll_back()
    assert_labelled(copy)
    with pytest.raises(RootdexError, match="exists"):
        copy.restore(path)
    assert [each.articles for each in list_archives(cluster) if each.name == name] == [
        len(samples())
    ]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: data[:-20],
        lambda data: gzip.compress(gzip.decompress(data).rsplit(b"\n", 2)[0]),
        lambda data: gzip.compress(b'{"text": "an export"}'),
        lambda data: gzip.compress(b"12345\n"),
        lambda data: gzip.compress(b'{"rootdex_backup": 1}'),
        lambda data: b"text",
    ],
)
def test_a_damaged_backup_makes_nothing(cluster, index_name, tmp_path, spoil):
    archive, path = Archive(f"{index_name}-a", cluster), tmp_path / "news.backup"
    archive.index([Article("a", FOOTBALL)], "tr")
    archive.backup(path)
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(RootdexError, match=r"not whole|not a backup"):
        Archive(f"{index_name}-b", cluster).restore(path)
    assert names_in(cluster, f"{index_name}-b") == []


def test_an_adopted_index_is_backed_up_and_is_never_removed(cluster, index_name, tmp_path):
    name = f"{index_name}-a"
    for number, article in enumerate(samples()[:30]):
        put(cluster, name, str(number), {"text": article.text, "category": article.categories})
    archive = Archive(name, cluster)
    archive.adopt("tr")
    archive.backup(tmp_path / "cms.backup")
    archive.remove()
    assert names_in(cluster, name) == [name]
    assert put(cluster, name, "new", {"text": FOOTBALL}) == {"text": FOOTBALL}
    assert archive.adopt("tr").articles == 31

    copy = Archive(f"{index_name}-b", cluster)
    assert copy.restore(tmp_path / "cms.backup") == 30
    assert (copy.strategy, copy.refresh().written) == (None, 0)
    assert "topic" in put(cluster, copy.name, "new", {"text": FOOTBALL})


def test_an_index_that_is_not_an_archive_is_not_removed(cluster, index_name):
    put(cluster, index_name, "1", {"text": "theirs"})
    with pytest.raises(RootdexError, match="did not make"):
        Archive(index_name, cluster).remove()
    assert cluster.exists(index_name)
