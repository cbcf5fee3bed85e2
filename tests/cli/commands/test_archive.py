"""The commands as a shell runs them."""

import gzip
import json
import socket
import subprocess
import sys
from importlib.resources import files

import pytest

from support.servers import delete_named

SAMPLE = str(files("rootdex.indexer").joinpath("samples", "tr.jsonl"))


@pytest.fixture
def rootdex(cluster_url, tmp_path, monkeypatch):
    monkeypatch.setenv("ROOTDEX_URL", cluster_url)

    def run(*words, code=0, stdin=""):
        command = [sys.executable, "-m", "rootdex.cli", *words]
        done = subprocess.run(
            command, input=stdin, capture_output=True, encoding="utf-8", cwd=tmp_path, check=False
        )
        assert (done.returncode, "Traceback" in done.stderr) == (code, False), done.stderr
        return done.stderr if code else done.stdout

    return run


def test_demo(rootdex, cluster):
    try:
        shown = rootdex("demo")
    finally:
        for name in ("demo-tr", "demo-eu"):
            delete_named(cluster, name)
    assert "[öğrenci]" in shown
    assert "[ikasle]" in shown
    assert shown.count("Categories: ") == 2
    assert "rootdex serve" in shown.splitlines()[-1]


def test_index_search_export_and_index_again(rootdex, index_name, tmp_path):
    assert json.loads(rootdex("index", SAMPLE, "-i", index_name, "-l", "tr", "--json"))["trained"]
    lines = rootdex("search", "-", "-i", index_name, "--json", stdin="öğrenci\n\nogrenci\n")
    proper, everything, typed = map(json.loads, lines.splitlines())
    assert proper["facets"] == typed["facets"]
    assert sum(everything["facets"]["topic"].values()) == everything["total"] == 110

    rootdex("export", "-i", index_name, "-o", "all.jsonl.gz")
    rootdex("index", "all.jsonl.gz", "-i", f"{index_name}-copy", "-l", "tr")
    exported = gzip.decompress((tmp_path / "all.jsonl.gz").read_bytes()).decode().splitlines()
    assert sorted(rootdex("export", "-i", f"{index_name}-copy").splitlines()) == sorted(exported)


def test_a_malformed_line_is_named_and_the_rest_are_indexed(rootdex, index_name, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "bir"}\n{"text": \n{"text": "iki"}\n')
    assert "a.jsonl, line 2" in rootdex("index", "a.jsonl", "-i", index_name, "-l", "tr", code=3)
    assert json.loads(rootdex("search", "", "-i", index_name, "--json"))["total"] == 2


def test_a_dry_run_and_a_missing_file_make_no_index(rootdex, cluster, index_name):
    assert "ekonomi" in rootdex("index", SAMPLE, "-i", index_name, "--dry-run")
    assert "absent.jsonl" in rootdex("index", "absent.jsonl", "-i", index_name, "-l", "tr", code=1)
    assert "--language" in rootdex("index", SAMPLE, "-i", index_name, code=1)
    assert "There is no index" in rootdex("search", "okul", "-i", index_name, code=1)
    assert not cluster.request("GET", f"{index_name}*", "_alias", expand_wildcards="all")


def test_an_unreachable_cluster_is_named(rootdex):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        assert url in rootdex("refresh", "-i", "news", "--url", url, code=1)


def test_analyze_gives_a_line_for_each_line(rootdex):
    lines = rootdex(
        "analyze", "-l", "tr", "--strategy", "lemma+stop", stdin="Kitabı\nve\n\nevler\n"
    )
    assert lines == "kitap\n\n\nev\n"
    explained = rootdex("analyze", "-l", "tr", "--strategy", "shortest", "--explain", "kalem")
    assert explained.startswith("kalem -> kale\tcandidates: kalem (noun)")


def test_analyzer_prints_a_body_that_creates_an_index(rootdex, cluster, index_name):
    body = rootdex("analyzer", SAMPLE, "-l", "tr", "--strategy", "lemma")
    cluster.request("PUT", index_name, body=body.encode())
    asked = {"analyzer": "rootdex", "text": "Öğrencilerin"}
    assert (
        cluster.request("POST", index_name, "_analyze", body=asked)["tokens"][0]["token"]
        == "öğrenci"
    )


def test_a_closed_list_refuses_a_slip_and_an_open_one_names_it(rootdex, index_name, tmp_path):
    (tmp_path / "list.txt").write_text("spor\nekonomi\nkültür\nsaglik\nteknoloji\n", "utf-8")
    options = ("-i", index_name, "-l", "tr", "--categories", "list.txt")
    assert "'sağlık' (did you mean 'saglik'?)" in rootdex("index", SAMPLE, *options, code=3)
    assert "Did you mean 'ekonomi'" in rootdex(
        "correct", "tr-001", "ekonmi", "-i", index_name, code=1
    )
    (tmp_path / "list.txt").write_text("")
    rootdex("refresh", "-i", index_name, "--categories", "list.txt", "--force")
    found = json.loads(rootdex("correct", "tr-001", "ekonmi", "-i", index_name, "--json"))
    assert found["_new_categories"] == {"ekonmi": "ekonomi"}
