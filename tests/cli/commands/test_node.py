import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from rootdex.cli.app import build_app


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("ROOTDEX_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def node(*arguments):
    result = CliRunner().invoke(build_app(), ["node", *arguments])
    assert result.exit_code == 0
    return result


def test_a_stopped_node_has_no_url(home):
    status = json.loads(node("status", "--json").stdout)
    assert (status["running"], status["url"], status["home"]) == (False, None, str(home))
    assert "rootdex node start" in node("status").stdout


def test_stopping_nothing_is_no_error_and_creates_nothing(home):
    assert "not running" in node("stop").stderr
    assert not home.exists()


def test_finding_the_node_imports_nothing_heavy():
    script = "import sys, rootdex.indexer.node as n; n.Node().status(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"rattler", "opensearchpy", "numpy", "filelock", "asyncio"}.intersection(loaded)
