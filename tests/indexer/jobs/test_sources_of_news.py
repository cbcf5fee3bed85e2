"""Wires, feeds, mixed files and Python's own data, into an archive."""

import json

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from rootdex.analysis.errors import RootdexError
from rootdex.cli.app import build_app
from rootdex.indexer import Archive, Article
from support.archives import FOOTBALL, sample_archive, samples
from support.wires import ID, newsml, ninjs, nitf


@pytest.fixture
def archive(cluster, index_name):
    return Archive(index_name, cluster)


@pytest.fixture
def send(archive, tmp_path_factory):
    def send(*contents, **options):
        folder = tmp_path_factory.mktemp("inbox")
        for number, content in enumerate(contents):
            (folder / str(number)).write_text(content, "utf-8")
        report = archive.index(folder, "tr", strategy="surface", **options)
        return report, [article["text"] for article in archive.export()]

    return send


@pytest.mark.parametrize("wire", [newsml, nitf, ninjs])
def test_corrections_and_kills_in_any_order(send, wire):
    assert send(wire("Düzeltildi.", version=2), wire())[1] == ["Düzeltildi."]
    report, texts = send(wire(status="withheld", version=3))
    assert (report.removed, texts) == (1, [])
    assert send(wire("Düzeltildi.", version=2))[1] == []
    assert send(wire("Düzeltildi.", version=4))[1] == ["Düzeltildi."]
    assert send(wire(status="withheld", version=3))[1] == ["Düzeltildi."]
    assert send(wire(status="canceled", version=5), wire(version=6))[1] == []
    assert send(wire(status="withheld", version=6))[1] == send(wire(version=7))[1] == []
    assert send(wire("Geri geldi."), replace=True)[1] == ["Geri geldi."]


def test_a_kill_may_come_before_its_story(send):
    assert send(newsml(status="canceled", version=2))[1] == []
    report, texts = send(newsml())
    assert (report.withdrawn, texts) == (1, [])


def site(status, day):
    return f"""<rss xmlns:wp="http://wordpress.org/export/1.2/"><item><guid>g:1</guid>
    <title>Köprü</title><content:encoded>Açıldı.</content:encoded><wp:status>{status}</wp:status>
    <wp:post_modified>2025-02-0{day} 10:00:00</wp:post_modified></item></rss>"""


def test_an_archive_follows_a_posts_status_and_never_goes_back(send):
    steps = [
        ("draft", 1, 0),
        ("publish", 2, 1),
        ("draft", 1, 1),
        ("trash", 3, 0),
        ("publish", 2, 0),
    ]
    for status, day, stored in [*steps, ("publish", 4, 1)]:
        assert len(send(site(status, day))[1]) == stored
    assert send(site("private", 5), site("publish", 4))[1] == []


def feed(*sections):
    items = (
        f"<item><guid>g:{name}</guid><title>{FOOTBALL}</title><category>{name}</category></item>"
        for name in sections
    )
    return f"<rss>{''.join(items)}</rss>"


def test_guessed_sections_make_no_new_category(cluster, index_name, send):
    archive = sample_archive(index_name, cluster, strategy="surface")
    before = set(archive.categories())
    report, _ = send(feed("KULTUR", "galeri"))
    assert (report.other_sections, set(archive.categories())) == ({"galeri": 1}, before)
    assert archive.article("g:KULTUR")["category"] == "kültür"
    assert (archive.article("g:galeri")["section"], archive.article("g:galeri")["topic"]) == (
        "galeri",
        "spor",
    )


def test_an_archive_of_feeds_alone_takes_their_sections(archive, send):
    send(feed("spor"))
    send(feed("galeri"), newsml())
    assert archive.article(ID)["category"] == "Ekonomi"
    assert set(archive.categories()) == {"spor", "galeri", "Ekonomi"}


def test_a_data_frame_and_dicts(archive):
    frame = pd.DataFrame(
        {
            "id": [1, 2],
            "metin": [FOOTBALL, "Faiz düştü."],
            "kategori": pd.array(["spor", None], dtype="string"),
            "tarih": pd.to_datetime(["2025-02-04", None]),
            "tags": [np.array(["gol"]), None],
        }
    ).set_index("id")
    assert archive.index(frame, "tr", strategy="surface").new == 2
    archive.index([{"id": 3, "text": "Kar yağdı.", "category": "hava"}])
    archive.index(Article("4", "Kar durdu.", categories="hava"))
    first, second = archive.article("1"), archive.article("2")
    assert (first["category"], first["date"], first["tags"]) == ("spor", "2025-02-04", ["gol"])
    assert (second["category"], second["date"]) == (None, None)
    assert {each["id"] for each in archive.export("kar", categories="hava")} == {"3", "4"}
    assert archive.index(pd.DataFrame(archive.export())).unchanged == 4
    for bad, message in [([{"x": "a b c"}], "which column"), ([{"text": "a"}, 5], "Give a dict")]:
        with pytest.raises(RootdexError, match=message):
            archive.index(bad)


def test_a_model_takes_a_frame_by_its_columns(cluster, index_name):
    model = sample_archive(index_name, cluster, strategy="surface").model()
    frame = pd.DataFrame({"title": [FOOTBALL, None], "text": [None, None]})
    assert model.predict(frame) == ["spor", None]
    for bad in (frame[["title"]], {"text": FOOTBALL}, [{"text": FOOTBALL}], samples()):
        with pytest.raises(TypeError, match="strings"):
            model.predict(bad)


def test_a_mixed_file_fills_an_archive_for_each_language(
    cluster, cluster_url, index_name, tmp_path
):
    records = [
        {"id": "eu", "text": "Udalak liburutegi berria irekiko du datorren astean."},
        {"id": "es", "text": "El ayuntamiento abrirá la nueva biblioteca la semana que viene."},
        {"id": "said", "text": "Athletic", "hizkuntza": "es-ES"},
        {"id": "unknown", "text": "2025"},
    ]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    basque, spanish = Archive(index_name, cluster), Archive(f"{index_name}-es", cluster)
    words = [
        "index",
        str(tmp_path),
        "--index",
        f"{basque.name},{spanish.name}",
        "--url",
        cluster_url,
    ]
    try:
        result = CliRunner().invoke(build_app(), [*words, "--language", "eu,es", "--json"])
        assert json.loads(result.stdout)[spanish.name]["new"] == 2
        assert CliRunner().invoke(build_app(), words).stdout.count("2 unchanged") == 2
        assert {each["id"] for each in basque.export()} == {"eu", "unknown"}
        assert {each["id"] for each in spanish.export()} == {"es", "said"}
    finally:
        spanish.remove()
