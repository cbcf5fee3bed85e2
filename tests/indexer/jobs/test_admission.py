"""What `index` writes and what it holds back. The articles are model-written."""

from dataclasses import replace

import orjson
import pytest
from hypothesis import given, settings, strategies as st

from rootdex.analysis import RootdexError
from rootdex.indexer import Archive, Article, ReadOptions, exact_json, read_articles
from support.archives import FOOTBALL, Dying, Killed, assert_labelled, put, samples, stored
from support.site import temporary_archive

STORY = Article(
    "7", "Belediye köprüyü yarın trafiğe açacak, tören sabah yapılacak.", "Köprü açılıyor"
)
UPDATE = replace(STORY, text=f"{STORY.text} Vali de katılacak.")
RETRACTION = replace(STORY, text="Bu haber geri çekildi.", title="Düzeltme: Köprü açılıyor")
FEED = """<rss version="2.0"><channel><item><guid>urn:haber:7</guid><title>{}</title>
<description>{}</description></item></channel></rss>"""


@pytest.fixture
def archive(cluster, index_name):
    return Archive(index_name, cluster)


def numbered(articles):
    return [replace(article, id=str(number)) for number, article in enumerate(articles)]


def counts(report):
    return report.new, report.updated, report.unchanged, report.superseded, report.withdrawn


def test_another_months_stories_under_the_same_ids_overwrite_nothing(archive, cluster, tmp_path):
    january, february = numbered(samples()[:40]), numbered(samples()[40:85])
    archive.index(january, "tr")
    archive.correct("3", "yerel")
    before = stored(cluster, archive.name)
    with pytest.raises(RootdexError, match=r"ids of other stories.*--id-prefix.*--replace"):
        archive.index(february)
    assert stored(cluster, archive.name) == before

    path = tmp_path / "february.jsonl"
    path.write_bytes(b"\n".join(orjson.dumps({"id": a.id, "text": a.text}) for a in february))
    assert archive.index(read_articles([path], ReadOptions(id_prefix="feb-"))).new == 45
    assert archive.article("3")["category"] == "yerel"

    archive.index([replace(each, categories=()) for each in february], replace=True)
    archive.index([replace(each, id=f"jan-{each.id}") for each in january])
    archive.refresh(force=True)
    assert (archive.article("3")["text"], archive.article("3")["category"]) == (
        february[3].text,
        None,
    )


def test_one_clash_holds_up_no_other_article(archive):
    archive.index([STORY], "tr")
    report = archive.index([Article("7", FOOTBALL), Article("8", FOOTBALL)])
    assert (counts(report), [each for each, _ in report.rejected]) == ((1, 0, 0, 0, 0), ["7"])
    assert archive.article("7")["text"] == STORY.text


def test_a_replaced_version_returns_only_by_force(archive):
    assert counts(archive.index([STORY], "tr")) == (1, 0, 0, 0, 0)
    assert counts(archive.index([UPDATE])) == (0, 1, 0, 0, 0)
    assert counts(archive.index([STORY])) == (0, 0, 0, 1, 0)
    assert counts(archive.index([STORY, UPDATE])) == (0, 0, 1, 1, 0)
    assert counts(archive.index([RETRACTION])) == (0, 1, 0, 0, 0)
    assert counts(archive.index([STORY], replace=True)) == (0, 1, 0, 0, 0)


def test_nor_does_one_that_another_client_replaced(archive, cluster):
    archive.index([STORY], "tr")
    put(cluster, archive.name, "7", {"title": UPDATE.title, "text": UPDATE.text})
    assert archive.index([STORY]).superseded == 1


def test_a_killed_update_is_not_taken_for_a_replaced_one(archive, cluster_url):
    archive.index([STORY], "tr")
    with pytest.raises(Killed):
        Archive(archive.name, Dying(cluster_url, lambda _, path: path.endswith("_bulk"))).index(
            [UPDATE]
        )
    assert archive.index([UPDATE]).updated == 1


@pytest.mark.parametrize("runs", [["1 2", "1 2", "1"], ["2", "1 2", "1"], ["1", "2", "1 2"]])
def test_a_feeds_retraction_stands(archive, tmp_path, runs):
    (tmp_path / "1").write_text(FEED.format("Köprü açılıyor", STORY.text), "utf-8")
    (tmp_path / "2").write_text(FEED.format("İptal", "Lütfen kullanmayınız."), "utf-8")
    for run in runs:
        assert not archive.index(read_articles([tmp_path / n for n in run.split()]), "tr").rejected
    assert [each["title"] for each in archive.export()] == ["İptal"]


@settings(max_examples=6)
@given(st.lists(st.lists(st.integers(1, 4), min_size=1, max_size=3), min_size=1, max_size=3))
def test_the_latest_date_wins_in_any_order(cluster, runs):
    def version(day):
        return replace(STORY, text=f"{STORY.text} {day}", date=f"2025-03-0{day}")

    with temporary_archive(cluster, list(map(version, runs[0]))) as archive:
        for run in runs[1:]:
            archive.index(list(map(version, run)))
        assert archive.article("7")["text"] == version(max(map(max, runs))).text


def test_a_deleted_article_stays_out_until_it_is_forced_in(archive):
    archive.index([STORY, Article("8", FOOTBALL)], "tr")
    archive.delete(["7"])
    archive.rebuild()
    assert counts(archive.index([UPDATE])) == (0, 0, 0, 0, 1)
    assert counts(archive.index([STORY], replace=True)) == (1, 0, 0, 0, 0)
    assert counts(archive.index([STORY])) == (0, 0, 1, 0, 0)


def test_an_edited_text_file_is_one_article_but_a_reused_name_is_two(archive, tmp_path):
    def index(text):
        (tmp_path / "1.txt").write_text(text, "utf-8")
        archive.index(read_articles([tmp_path]), "tr")
        return {each["text"]: each["category"] for each in archive.export()}

    index(STORY.text)
    archive.correct(next(archive.export())["id"], "yerel")
    assert index(UPDATE.text) == index(UPDATE.text) == index(STORY.text) == {UPDATE.text: "yerel"}
    archive.delete([next(archive.export())["id"]])
    assert index(UPDATE.text) == {}
    assert index(FOOTBALL) == {FOOTBALL: None}
    assert index("Borsa günü düşüşle kapattı.").keys() == {FOOTBALL, "Borsa günü düşüşle kapattı."}


def test_a_record_with_no_text_erases_nothing(archive):
    archive.index([replace(STORY, date="2025-01-02", extra={"yazar": "Ajans"})], "tr")
    archive.index([Article("7", "", "Yeni başlık", ("yerel",))])
    found = archive.article("7")
    kept = [found[name] for name in ("title", "text", "date", "yazar", "category")]
    assert kept == ["Yeni başlık", STORY.text, "2025-01-02", "Ajans", "yerel"]


@pytest.mark.parametrize("runs", [[[0, 1]], [[0], [1]]])
def test_a_bulk_files_update_erases_nothing(archive, tmp_path, runs):
    whole = {"title": "Derbi", "text": FOOTBALL, "category": "spor", "date": "2025-03-01", "a": 1}
    text = f"{FOOTBALL} Ek."
    steps = [{"index": {"_id": "x"}}, whole], [{"update": {"_id": "x"}}, {"doc": {"text": text}}]
    for run in runs:
        lines = [orjson.dumps(line) for step in run for line in steps[step]]
        (path := tmp_path / "bulk.ndjson").write_bytes(b"\n".join(lines))
        archive.index(read_articles([path]), "tr", strategy="surface")
    assert archive.article("x").items() >= (whole | {"text": text}).items()


@pytest.mark.parametrize(("text", "category"), [(FOOTBALL, "kültür"), ("Faizler düştü.", None)])
def test_only_the_same_story_returns_to_its_correction(archive, text, category):
    archive.index([*samples(), Article("x", FOOTBALL)], "tr", strategy="surface")
    archive.correct("x", "kültür")
    archive.delete("x")
    archive.index([Article("x", text)], replace=True)
    archive.refresh()
    assert archive.article("x")["category"] == category


def test_the_first_model_labels_the_articles_that_were_there(archive):
    archive.index([Article("early", FOOTBALL)], "tr")
    assert archive.index(samples()).trained
    assert archive.article("early")["topic"] == "spor"
    assert_labelled(archive)


def test_an_empty_inbox_is_no_error(archive, tmp_path):
    archive.index([STORY], "tr")
    assert counts(archive.index(read_articles([tmp_path]))) == (0, 0, 0, 0, 0)


def test_long_numbers_and_columns_named_like_ours_last(archive, tmp_path):
    long, path = 10**29 + 7, tmp_path / "a.jsonl"
    path.write_text(
        f'{{"id": "n", "text": "gol", "category": "spor", "serial": {long}, "topic": "derbi",'
        ' "price": 12345678901234567.89, "model_version": "v2", "confidence": "high"}'
    )
    archive.index(read_articles([path]), "tr")
    archive.correct("n", "yerel")
    archive.rebuild()
    found = archive.article("n")
    assert (found["serial"], found["price"]) == (long, "12345678901234567.89")
    assert [found[f"original_{n}"] for n in ("topic", "model_version", "confidence")] == [
        "derbi",
        "v2",
        "high",
    ]


def test_an_export_reads_back_whatever_other_clients_stored(archive, cluster, tmp_path):
    archive.index([STORY], "tr")
    put(cluster, archive.name, "null", {"views": 3})
    put(
        cluster,
        archive.name,
        " 1.0",
        {"text": "gol", "date": "dün", "category": "None", "body": "x"},
    )
    records = sorted(archive.export(), key=lambda each: each["id"])
    (tmp_path / "all.jsonl").write_bytes(b"\n".join(map(exact_json.dumps, records)))
    with temporary_archive(cluster, read_articles([tmp_path / "all.jsonl"])) as copy:
        assert sorted(copy.export(), key=lambda each: each["id"]) == records
