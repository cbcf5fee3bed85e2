"""Only letter case merges names: in Python, in the ingest script and in filters."""

import random

import orjson

from rootdex.indexer import Archive, Article
from support.archives import FOOTBALL, put
from support.releases import FORMAT_1, release

AWKWARD = 'Işık (a.b) "c" [d]* <1-2> \\ @&~#'
AUTHORS = ["Sıla", "Sila", "SILA", "SİLA", AWKWARD, "i" * 400]


def found(archive, author):
    return {hit["author"] for hit in archive.search(where=[("author", author)])["hits"]}


def test_the_cluster_spells_categories_as_python_does(cluster, index_name):
    names = ["sınır", "sinir", "SAĞLIK", "magazin", "Iritzia", "Straße", "ısı", "isı"]
    archive = Archive(index_name, cluster)
    articles = [Article(name, f"haber {n}", categories=(name,)) for n, name in enumerate(names)]
    archive.index(articles, "tr", strategy="surface")
    assert set(archive.search()["facets"]["topic"]) == set(names)
    archive.rename_categories(["sinir"], "nöroloji")
    assert set(archive.search()["facets"]["topic"]) == {*names, "nöroloji"} - {"sinir"}
    dice = random.Random(0)
    for name in names * 5:
        label = "".join(dice.choice("iıIİ" if c in "iıI" else [c, c.upper()]) for c in name)
        topic = put(cluster, index_name, "new", {"text": FOOTBALL, "category": label})["topic"]
        assert topic == archive.category_name(label), label


def test_a_filter_tells_small_letters_apart(cluster, index_name):
    archive = Archive(index_name, cluster)
    articles = [Article(name, FOOTBALL, extra={"author": name}) for name in AUTHORS]
    archive.index(articles, "tr", strategy="surface")
    assert found(archive, "sıla") == {"Sıla", "SILA"}
    assert found(archive, "Sila") == {"Sila", "SILA", "SİLA"}
    assert found(archive, "SILA") == set(AUTHORS[:4])
    assert found(archive, AWKWARD.replace("I", "ı")) == {AWKWARD}
    assert found(archive, "İ" * 400) == {"i" * 400}


def test_the_first_releases_filters_and_rules_last(cluster, cluster_url, index_name, tmp_path):
    rows = [("Sıla", "sağlık"), ("Sila", "sınır"), ("Işık", "spor")]
    lines = (orjson.dumps({"text": f"{a} yazdı", "author": a, "category": c}) for a, c in rows)
    (tmp_path / "news.jsonl").write_bytes(b"\n".join(lines))
    (tmp_path / "release").mkdir()
    old, target = release(FORMAT_1, tmp_path / "release"), ("--index", index_name)
    old("index", tmp_path / "news.jsonl", "--language", "tr", *target, "--url", cluster_url)
    old("categories", "rename", "sağlık", "Yaşam", *target, "--url", cluster_url)
    archive = Archive(index_name, cluster)
    assert found(archive, "ışık") == {"Işık"} and "Sıla" in found(archive, "Sıla")
    archive.refresh()
    assert found(archive, "Sıla") == {"Sıla"}
    labels = {"text": FOOTBALL, "category": ["sağlık", "SAĞLIK", "SINIR", "sinir"]}
    assert put(cluster, index_name, "new", labels)["topic"] == ["Yaşam", "sınır", "sinir"]
