"""Archives that the first release really wrote, under today's commands."""

from importlib.resources import files

import pytest

from rootdex.analysis import RootdexError, WordLists
from rootdex.classifier import Model
from rootdex.indexer import Archive, Article
from rootdex.indexer.schema.metadata import FORMAT, read_metadata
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
from support.languages import SPANISH
from support.releases import FORMAT_1, release

SAMPLE = files("rootdex.indexer") / "samples" / "tr.jsonl"
FIRST = samples()[0].id


@pytest.fixture(scope="module")
def first_release(tmp_path_factory):
    return release(FORMAT_1, tmp_path_factory.mktemp("release"))


@pytest.fixture
def old(first_release, cluster_url, index_name):
    return lambda *words: first_release(*words, "--index", index_name, "--url", cluster_url)


def stored_meta(cluster, name):
    (index,) = cluster.request("GET", name, "_mapping").values()
    return index["mappings"]["_meta"]["rootdex"]


def by_id(archive):
    return {record["id"]: record for record in archive.export()}


def test_everything_lasts_through_reads_a_killed_upgrade_and_a_whole_one(
    old, cluster, cluster_url, index_name, tmp_path
):
    (tmp_path / "protected.txt").write_text("kalemler", "utf-8")
    old("index", SAMPLE, "--language", "tr", "--protected-words", tmp_path / "protected.txt")
    old("correct", FIRST, "yerel")
    old("categories", "rename", "spor", "Sporlar")
    old("refresh", "--classifier", "svm", "--force")
    old("models", "--save", tmp_path / "old.model")
    archive = Archive(index_name, cluster)
    articles, models = by_id(archive), archive.models()
    hits = archive.search("ogrenciler", size=100)["hits"]
    assert hits and all("<mark>" in str(hit["highlights"]) for hit in hits)
    assert archive.refresh(dry_run=True).moved == 0
    assert archive.analyze("kitabı")[0].terms["lemma+ascii"] == "kitap"
    assert stored_meta(cluster, index_name)["format"] == 1

    with pytest.raises(Killed):
        dying = Dying(cluster_url, lambda method, path: path == "/_aliases")
        Archive(index_name, dying).refresh()
    assert by_id(archive) == articles

    archive.index([])  # which upgrades the index, and leaves the model alone
    assert stored_meta(cluster, index_name)["format"] == FORMAT
    assert read_metadata(cluster, index_name).is_current
    assert len(indexes_of(cluster, index_name)) == 1
    assert (by_id(archive), archive.models()) == (articles, models)
    assert (archive.strategy, archive.word_lists) == ("lemma", WordLists(protected=("kalemler",)))
    assert archive.search("ogrenciler")["total"] == len(hits)
    assert Model.load(tmp_path / "old.model").version == archive.model().version
    assert put(cluster, index_name, "theirs", {"text": FOOTBALL})["topic"] == "Sporlar"
    assert archive.undo_correction(FIRST)["corrected_at"] is None
    assert archive.refresh().outcome == "published"
    assert archive.roll_back().model_version == models[0]["version"]
    assert archive.roll_back().model_version == models[1]["version"]
    assert_labelled(archive)


def test_edits_need_no_upgrade_and_index_keeps_a_chosen_strategy(old, cluster, index_name):
    old("index", SAMPLE, "--language", "tr", "--strategy", "lemma+ascii")
    archive = Archive(index_name, cluster)
    archive.correct(FIRST, "yerel")
    assert archive.delete([samples()[1].id]) == []
    archive.rename_categories(["spor"], "Sporlar")
    assert stored_meta(cluster, index_name)["format"] == 1

    archive.index([Article("new", FOOTBALL)], strategy="lemma+ascii")
    assert read_metadata(cluster, index_name).is_current
    assert archive.strategy == "lemma+ascii"
    assert (archive.article(FIRST)["topic"], archive.article("new")["topic"]) == (
        "yerel",
        "Sporlar",
    )


def test_an_adopted_index_is_left_in_place(old, cluster, index_name):
    for number, article in enumerate(samples()[:30]):
        put(
            cluster, index_name, str(number), {"text": article.text, "category": article.categories}
        )
    old("adopt", "--language", "tr")
    archive = Archive(index_name, cluster)
    assert archive.refresh().outcome == "published"
    assert indexes_of(cluster, index_name) == [index_name]
    assert_labelled(archive)


@pytest.mark.parametrize("first", ["correct", "refresh", "clash"])
def test_a_strict_adopted_index_gets_the_language_field(old, cluster, index_name, first):
    names = ["text", "category", *(["other_language"] if first == "clash" else [])]
    mappings = {"dynamic": "strict", "properties": {name: {"type": "text"} for name in names}}
    cluster.request("PUT", index_name, body={"mappings": mappings})
    for number, article in enumerate(samples()[:30]):
        source = {"text": article.text, "category": article.categories}
        put(cluster, index_name, str(number), source)
    old("adopt", "--language", "tr")
    archive = Archive(index_name, cluster)
    if first == "clash":
        with pytest.raises(RootdexError, match="other_language of its own"):
            archive.refresh()
        return
    if first == "correct":
        assert archive.correct("0", "yerel")["topic"] == "yerel"
    archive.refresh()
    assert put(cluster, index_name, "theirs", {"text": SPANISH})["other_language"] == "es"


def test_a_better_morphology_rebuilds_and_a_later_release_is_left_alone(cluster, index_name):
    def analysed_by(version):
        meta = stored_meta(cluster, index_name) | {"analysis_version": version}
        cluster.request("PUT", index_name, "_mapping", body={"_meta": {"rootdex": meta}})
        return Archive(index_name, cluster)

    total = sample_archive(index_name, cluster).search("öğrenci")["total"]
    current = read_metadata(cluster, index_name)
    with pytest.raises(RootdexError, match="Upgrade rootdex"):
        analysed_by(current.analysis_version + 1).refresh()
    archive = analysed_by(current.analysis_version - 1)
    assert archive.search("öğrenci")["total"] == total
    archive.refresh()
    rebuilt = read_metadata(cluster, index_name)
    assert rebuilt.is_current and rebuilt.index != current.index
