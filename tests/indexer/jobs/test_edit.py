from dataclasses import replace

import orjson
import pytest

from rootdex.indexer import Archive, Article, Query, read_articles
from rootdex.indexer.jobs.edit import BadEdit, NoSuchArticle
from support.archives import (
    FOOTBALL,
    Dying,
    Killed,
    assert_labelled,
    before,
    ending,
    proxied,
    put,
    sample_archive,
    samples,
    stored,
)
from support.proxy import Cut, once


@pytest.fixture
def archive(cluster, index_name):
    return sample_archive(index_name, cluster, strategy="surface")


def exported(archive, path, query=None):
    path.write_bytes(b"\n".join(map(orjson.dumps, archive.export(query))))
    return read_articles([path])


def test_a_correction_outlasts_the_file_and_can_be_undone(archive):
    assert archive.correct("tr-001", " KÜLTÜR ")["topic"] == "kültür"
    assert archive.index(samples()).written == 0
    archive.index([replace(samples()[0], text="Yeni metin")])
    article = archive.article("tr-001")
    assert (article["text"], article["category"]) == ("Yeni metin", "kültür")
    undone = archive.undo_correction("tr-001")
    assert (undone["topic"], undone["corrected_at"]) == ("spor", None)
    with pytest.raises(BadEdit, match="no correction"):
        archive.undo_correction("tr-001")


def test_a_removed_label_stays_removed_and_several_are_kept(archive):
    assert archive.correct("tr-001")["topic"] == "spor"
    assert archive.correct("tr-002", "spor", "sağlık")["topic"] == ["spor", "sağlık"]
    archive.index(samples())
    assert archive.article("tr-001")["category"] is None
    assert archive.search(labelled_by="model")["total"] == 21


def test_the_later_of_two_corrections_wins_whatever_its_offset(archive):
    def index(category, moment):
        archive.index([replace(samples()[0], categories=(category,), corrected_at=moment)])
        return archive.article("tr-001")["category"]

    assert index("a", "2025-01-01T12:00:00+00:00") == "a"
    assert index("b", "2025-01-01T14:00:00+03:00") == "a"
    assert index("c", "2025-01-01T11:00:00-03:00") == "c"


def test_a_correction_made_during_indexing_stands(archive, cluster_url):
    rule = before(ending("_bulk"), lambda: archive.correct("tr-001", "kültür"))
    with proxied(archive.name, cluster_url, rule) as (slow, _):
        slow.index([replace(samples()[0], text="Yeni metin")])
    article = archive.article("tr-001")
    assert (article["text"], article["topic"]) == ("Yeni metin", "kültür")


def test_of_several_articles_with_one_id_the_last_is_stored(archive):
    texts = [f"Meclis bütçeyi {day} günü görüşecek." for day in ("salı", "cuma", "pazar")]
    report = archive.index([Article("same", text) for text in texts])
    assert (report.rejected, archive.article("same")["text"]) == ([], texts[-1])


def test_a_correction_whose_reply_is_lost_can_still_be_undone(archive, cluster_url):
    with proxied(archive.name, cluster_url, once(Cut(), "_bulk")) as (flaky, _):
        flaky.correct("tr-001", "kültür")
    assert archive.undo_correction("tr-001")["category"] == "spor"


def test_bad_edits_are_refused_and_change_nothing(archive, cluster):
    earlier = stored(cluster, archive.name)
    for identifier in ("nobody", "", "x" * 600, "../_search", "*"):
        with pytest.raises(NoSuchArticle):
            archive.correct(identifier, "magazin")
    for name in (" ", "a\nb", "x" * 5000):
        with pytest.raises(BadEdit, match="needs a name"):
            archive.correct("tr-001", name)
    with pytest.raises(BadEdit, match="no category 'magazin'"):
        archive.rename_categories(["spor", "magazin"], "other")
    assert stored(cluster, archive.name) == earlier


def test_delete_tells_which_ids_were_missing(archive, cluster, cluster_url):
    with proxied(archive.name, cluster_url, once(Cut(), "_bulk")) as (flaky, _):
        assert flaky.delete(["tr-001", "*", "tr-002", "tr-001", ""]) == ["*", ""]
    assert set(stored(cluster, archive.name)) == {article.id for article in samples()[2:]}


def test_a_merge_holds_for_files_other_clients_and_the_next_model(archive, cluster):
    earlier = archive.categories()
    archive.rename_categories(["SPOR", "sağlık"], "Yaşam")
    merged = {by: earlier["spor"][by] + earlier["sağlık"][by] for by in ("editor", "model")}
    untouched = {name: earlier[name] for name in ("ekonomi", "kültür", "teknoloji")}
    assert archive.categories() == untouched | {"Yaşam": merged}
    assert archive.article("tr-001")["category"] == "Yaşam"
    assert archive.index(samples()).written == 0
    source = put(cluster, archive.name, "new", {"text": FOOTBALL, "category": "spor"})
    assert (source["predicted_category"], source["topic"]) == ("Yaşam", "Yaşam")
    archive.refresh()
    assert sorted(archive.model().categories) == ["Yaşam", *untouched]
    assert_labelled(archive)


def test_a_killed_rename_is_finished_by_the_next_even_after_a_refresh(archive, cluster_url):
    dying = Dying(cluster_url, lambda method, path: path.endswith("_bulk"))
    with pytest.raises(Killed):
        Archive(archive.name, dying).rename_categories(["spor"], "futbol")
    archive.refresh()
    assert archive.rename_categories(["spor"], "futbol") == 18
    assert "spor" not in {record["category"] for record in archive.export()}


def test_a_rename_made_during_a_refresh_stands(archive, cluster, cluster_url):
    put(cluster, archive.name, "new", {"text": FOOTBALL})
    rule = before(ending("_bulk"), lambda: archive.rename_categories(["spor"], "futbol"))
    with proxied(archive.name, cluster_url, rule) as (slow, _):
        slow.refresh()
    assert stored(cluster, archive.name)["new"]["topic"] == "futbol"


def test_an_export_is_read_back_with_its_labels(archive, cluster, tmp_path):
    archive.correct("tr-001", "kültür", "spor")
    archive.correct("tr-002")
    copy = Archive(f"{archive.name}-copy", cluster)
    copy.index(exported(archive, tmp_path / "all.jsonl"), "tr", strategy="surface")
    archive.refresh(force=True)

    def given(source):
        drifting = dict.fromkeys(("confidence", "model_version", "corrected_at"))
        return {r["id"]: r | drifting | {"is": bool(r["corrected_at"])} for r in source.export()}

    assert given(copy) == given(archive)
    assert archive.index(exported(archive, tmp_path / "again.jsonl")).written == 0
    some = Query(categories=("sağlık",), labelled_by="editor")
    assert len(list(exported(archive, tmp_path / "some.jsonl", some))) == 18


def test_an_index_run_that_a_refresh_overtakes_labels_by_the_new_model(archive, cluster_url):
    def overtake():
        archive.rename_categories(["spor"], "futbol")
        archive.refresh(classifier="nb", force=True)

    with proxied(archive.name, cluster_url, before(ending("_bulk"), overtake)) as (slow, _):
        report = slow.index([Article("late", FOOTBALL)])
    assert report.model_version == archive.model().version
    assert archive.article("late")["topic"] == "futbol"
    assert_labelled(archive)
