import io
import json
import sys
from pathlib import Path

import pytest
import typer

from rootdex.cli.options.input import InputOptions

GOOD = '{"id": 1, "text": "Gol", "category": "spor"}\n'
SAVED = Path("rootdex-rejects.jsonl")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(path, refuse=(), **options):
    """The texts that a command gets, and its exit code."""
    try:
        with InputOptions(**options).read([path], "tr") as articles:
            texts = [article.text for article in articles]
            for article_id in refuse:
                articles.reject(article_id, "The cluster refused it.")
    except typer.Exit as stop:
        return texts, stop.exit_code
    return texts, 0


def test_a_clean_run_writes_nothing(save, capsys):
    assert run(save("a.jsonl", GOOD)) == (["Gol"], 0)
    assert (list(Path().iterdir()), capsys.readouterr().err) == ([], "")


def test_bad_records_can_be_mended_and_read_again(save, capsys):
    path = save("a.jsonl", '{"text": "Kar\n' + GOOD + '{"text": "Faiz", "date": "dün"}\n')
    assert run(path) == (["Gol"], 3)
    assert f"{path}, line 3: The date 'dün'" in capsys.readouterr().err
    fixed = SAVED.read_text("utf-8").replace('"Kar', '"Kar"}').replace('"dün"', '"2025-01-02"')
    assert run(save("fixed", fixed)) == (["Kar", "Faiz"], 0)


def test_a_shifted_row_is_not_taken_unchecked(save):
    run(save("a.csv", "text,label\nGol,spor\nAB, ABD,dünya\n"))
    assert run(save("again", SAVED.read_text("utf-8") + GOOD)) == (["Gol"], 3)


def test_no_file_is_overwritten():
    path, content = Path("a.jsonl"), GOOD + "çöp\n"
    path.write_text(content, "utf-8")
    run(path, rejects=path)
    run(path, rejects=path)
    assert path.read_text("utf-8") == content
    assert sorted(file.name for file in Path().iterdir()) == ["a-2.jsonl", "a-3.jsonl", "a.jsonl"]


def test_many_rejections_are_all_saved_but_not_all_shown(save, capsys):
    run(save("a.jsonl", GOOD + "çöp\n" * 500))
    assert len(capsys.readouterr().err.splitlines()) < 15
    assert SAVED.read_text("utf-8").count("\nçöp") == 500


@pytest.mark.parametrize("piped", [False, True])
def test_what_the_cluster_refused_is_saved(save, capsys, monkeypatch, piped):
    path = save("a.jsonl", GOOD + '{"text": "Kar", "id": "k"}\n')
    with io.TextIOWrapper(path.open("rb")) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        assert run("-" if piped else path, refuse=["k"]) == (["Gol", "Kar"], 3)
    assert "line 2: The cluster refused it." in capsys.readouterr().err
    assert run(SAVED) == (["Kar"], 0)


def test_preview(save, capsys):
    path = save("a.csv", "Haber;Kategori;Yazar\nDışişleri;dünya;Ay\n;spor;Ay\n".encode("cp1254"))
    with pytest.raises(typer.Exit):
        InputOptions().preview([path], None, as_json=True)
    findings = json.loads(capsys.readouterr().out)
    [kind] = findings["inputs"]
    assert (kind["format"], kind["encoding"], kind["other_columns"]) == ("csv", "cp1254", ["Yazar"])
    assert kind["columns"] == {"text": "Haber", "category": "Kategori"}
    assert (findings["categories"], findings["rejected"]) == ({"dünya": 1}, 1)
    with pytest.raises(typer.Exit):
        InputOptions().preview([path], None, as_json=False)
    shown = capsys.readouterr().out
    assert all(part in shown for part in ["cp1254", "Haber (text)", "Dışişleri", "1  dünya"])
    assert list(Path().iterdir()) == []
