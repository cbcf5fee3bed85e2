import json
import signal
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from rootdex.analysis.errors import RootdexError
from rootdex.classifier import Model
from rootdex.cli.app import build_app
from support.archives import before, edit, ending, indexes_of, sample_archive, samples
from support.proxy import FaultyProxy


@pytest.fixture
def archive(cluster, index_name):
    return sample_archive(index_name, cluster, strategy="surface")


@pytest.fixture
def run(archive, cluster_url):
    def invoke(*words, exit_code=0):
        arguments = [*words, "--index", archive.name, "--url", cluster_url]
        result = CliRunner().invoke(build_app(), arguments, catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return json.loads(result.stdout) if "--json" in words else result.stdout

    return invoke


def test_refresh_tells_by_its_exit_code_and_models_rolls_back(run, archive, tmp_path):
    (first,) = run("models", "--json")
    assert "up to date" in run("refresh")
    noise = {a.id: {"category": f"c{number % 7}"} for number, a in enumerate(samples())}
    edit(archive.cluster, archive.name, noise)
    assert "no better than guessing" in run("refresh", exit_code=4)
    second = run("refresh", "--force", "--json")["model_version"]
    assert f"* {second}" in run("models")
    assert f"Model {first['version']} is live" in run("models", "--rollback")
    run("models", "--save", str(tmp_path / "live.model"))
    assert Model.load(tmp_path / "live.model", warm=False).version == first["version"]
    with pytest.raises(RootdexError, match="add --rollback"):
        run("models", second)
    with pytest.raises(RootdexError, match="no model 123"):
        run("models", "123", "--rollback")


def test_categories_are_listed_renamed_and_merged(run):
    assert "spor" in run("categories")
    assert run("categories", "rename", "spor", "Spor haberleri", "--json")["changed"] >= 18
    run("categories", "merge", "sağlık", "kültür", "yaşam")
    counts = {name: each["editor"] for name, each in run("categories", "--json").items()}
    assert counts == {"yaşam": 36, "Spor haberleri": 18, "ekonomi": 18, "teknoloji": 18}
    for words in (["rename", "ekonomi"], ["rename", "a", "b", "c"], ["remove", "ekonomi"]):
        with pytest.raises(RootdexError, match="rename OLD NEW"):
            run("categories", *words)


def test_an_article_is_corrected_restored_and_deleted(run, archive, cluster_url):
    assert run("correct", "tr-001", "kültür", "sağlık") == "tr-001 is now under kültür, sağlık.\n"
    assert run("correct", "tr-001", "--undo", "--json")["topic"] == "spor"
    command = [sys.executable, "-m", "rootdex.cli", "delete", "-", "-i", archive.name]
    piped = "\ufefftr-001\r\n\r\ntr-002\r\n".encode()
    assert subprocess.check_output([*command, "--url", cluster_url], input=piped) == b"Deleted 2.\n"
    with pytest.raises(RootdexError, match="'tr-001'"):
        run("delete", "tr-001", "tr-003")
    assert archive.search()["total"] == 107


@pytest.mark.parametrize("ending_signal", [signal.SIGTERM, signal.SIGHUP])
def test_a_terminated_rebuild_lifts_its_write_block(archive, cluster_url, ending_signal):
    def is_last_step(request):
        return request.method == "PUT" and ending("_settings")(request)

    with FaultyProxy(
        cluster_url, before(is_last_step, lambda: process.send_signal(ending_signal))
    ) as proxy:
        command = ["rebuild", "--index", archive.name, "--url", proxy.url]
        process = subprocess.Popen([sys.executable, "-m", "rootdex.cli", *command])
        assert process.wait(120) == 128 + ending_signal
    edit(archive.cluster, archive.name, {"tr-001": {"views": 1}})
    assert indexes_of(archive.cluster, archive.name) == [f"{archive.name}-000001"]


def test_a_search_is_counted_before_it_is_deleted(run, archive):
    total = archive.search("öğrenci")["total"]
    with pytest.raises(RootdexError, match="Add --yes"):
        run("delete", "--query", "öğrenci")
    blanks = ((name, " ") for name in ("--query", "--from", "--copies-of", "--labelled-by"))
    for everything in (*blanks, ("-c", "spor", "--to", ""), ("--match", "any")):
        with pytest.raises(RootdexError, match="either ids"):
            run("delete", *everything, "--yes")
    assert run("delete", "-q", "öğrenci", "--yes", "--json")["deleted"] == total > 0
    assert archive.search()["total"] == len(samples()) - total


def test_word_lists_change_one_at_a_time(run, tmp_path):
    run("words", "add", "protected", "Kalemler", "evler")
    run("words", "add", "synonyms", "talebe=>öğrenci")
    (tmp_path / "overrides.txt").write_text("ağzı => ağız", "utf-8")
    run("rebuild", "--overrides", str(tmp_path / "overrides.txt"))
    assert run("words", "remove", "protected", "evler", "--json") == {
        "stop": [],
        "protected": ["kalemler"],
        "overrides": ["ağzı => ağız"],
        "synonyms": ["talebe => öğrenci"],
    }
    assert run("words", "remove", "overrides", "ağzı", "--json")["overrides"] == []
    with pytest.raises(RootdexError, match="not in the list stop"):
        run("words", "remove", "stop", "ve")


def test_an_excluded_word_is_no_option(run):
    assert (
        run("search", "-iran", "-öğrenci", "--json")["total"]
        == run("search", "NOT", "öğrenci", "--json")["total"]
    )
