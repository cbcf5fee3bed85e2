import pytest
from hypothesis import given, strategies as st

from rootdex.analysis import strip_markup
from rootdex.analysis.text.forms import FORM
from rootdex.classifier import TooFewCategories
from rootdex.indexer import Archive, Article, Progress
from rootdex.indexer.jobs import index_forms
from rootdex.indexer.schema.metadata import read_metadata
from rootdex.indexer.search.lookup import Lookup, Shared
from rootdex.indexer.storage import vocabulary
from rootdex.indexer.storage.store import Store
from rootdex.indexer.storage.vocabulary import StoredVocabulary
from support.site import temporary_archive

PIECES = [
    *"aZİı1²Жǅ .,'’\"-‑+&)_\u0301\u00ad\x92ʼ\n😀𝐚",
    "x" * 70,
    "<b>",
    "<p>",
    "&scedil;",
    "&uuml;",
]


def occurrences(archive, word):
    store = Store(archive.cluster, read_metadata(archive.cluster, archive.name), Progress())
    entries = Lookup(store.metadata.analyzer, StoredVocabulary(store), Shared()).spelled(word)
    return sum(entry.total for entry in entries)


def test_the_cluster_cuts_the_forms_that_python_does(cluster):
    @given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
    def check(text):
        body = {"field": "text.as_written", "text": text}
        tokens = cluster.request("POST", archive.name, "_analyze", body=body)["tokens"]
        assert [token["token"] for token in tokens] == FORM.findall(strip_markup(text))

    with temporary_archive(cluster, [Article("a", "b")]) as archive:
        check()


def test_an_input_that_is_flushed_in_parts_is_counted_once(cluster, index_name, monkeypatch):
    monkeypatch.setattr(index_forms, "_FIRST_BYTES", 1)
    monkeypatch.setattr(index_forms, "_BYTES_A_FLUSH", 1)
    monkeypatch.setattr(vocabulary, "_MOST_CHUNKS", 1500)
    archive = Archive(index_name, cluster)
    archive.index([Article(str(number), f"göl {number}") for number in range(2500)], "tr")
    assert [occurrences(archive, word) for word in ("göl", "7", "1700", "2499")] == [2500, 1, 1, 1]
    store = Store(cluster, read_metadata(cluster, index_name), Progress())
    assert not store.settings("index.search.idle.after")


def test_each_text_is_counted_once_and_a_rebuild_forgets_the_deleted(cluster, index_name):
    archive, articles = Archive(index_name, cluster), [Article("a", "göl göl"), Article("b", "göl")]
    archive.index(articles[:1], "tr")
    archive.index(articles)
    assert occurrences(archive, "göl") == 3
    archive.delete(["a"])
    archive.rebuild()
    assert occurrences(archive, "göl") == 1
    with pytest.raises(TooFewCategories):
        archive.refresh()
    side = f"{index_name}.rootdex-models"
    cluster.request("POST", side, "_refresh")
    ids = [hit["_id"] for hit in cluster.request("GET", side, "_search")["hits"]["hits"]]
    assert len([each for each in ids if "-forms-" in each]) == 1
