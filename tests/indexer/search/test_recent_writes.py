import pytest

from rootdex.indexer import Archive, Article, Query, Sizing
from support.archives import edit, put


@pytest.mark.parametrize("shards", [1, 3])
def test_filters_follow_other_clients_at_once(cluster, index_name, shards):
    def by(author):
        query = Query(where=(("Yazar", author),))
        ids = sorted(hit["id"] for hit in archive.search(query)["hits"])
        assert ids == sorted(each["id"] for each in archive.export(query))
        return "".join(ids)

    archive = Archive(index_name, cluster)
    articles = [
        Article(each, "haber", date="2025-03-10", extra={"yazar": "Ajans"}) for each in "abc"
    ]
    archive.index(articles, "tr", sizing=Sizing(shards))
    put(cluster, index_name, "d", {"text": "haber", "yazar": "AJANS"})
    edit(cluster, index_name, {"a": {"yazar": "Masa", "date": "2024-06-10"}, "b": {"views": 1}})
    archive.index([Article("e", "başka")])
    assert (by("ajans"), by("masa")) == ("bcd", "a")
    assert [archive.search(date_from=y, date_to=y)["total"] for y in ("2024", "2025")] == [1, 2]


def test_words_follow_other_clients_though_a_job_ran_since(cluster, index_name):
    archive = Archive(index_name, cluster)
    archive.index([Article("a", "kitap"), Article("b", "haber")], "tr")
    assert archive.search("kitap")["total"] == 1
    edit(cluster, index_name, {"b": {"text": "kitaplarımızdan"}})
    assert archive.search("kitap")["total"] == 2
    archive.index([Article("c", "kitabın")])
    assert archive.search("kitap")["total"] == 3
