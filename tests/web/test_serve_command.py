import json
import os
import re
import signal
import socket
import subprocess
import sys

import httpx
import pytest

from rootdex.analysis.errors import RootdexError
from rootdex.cli.commands.serve import serve
from rootdex.cli.options.cluster import ClusterOptions
from rootdex.web import server

ROOTDEX = [sys.executable, "-m", "rootdex.cli"]


def test_the_command_serves_what_search_prints(cluster_url, archive):
    options = ["--index", archive.name, "--url", cluster_url]
    printed = subprocess.check_output([*ROOTDEX, "search", "öğrenci", "--json", *options])
    command = [*ROOTDEX, "serve", "--port", "0", *options]
    environment = os.environ | {"ROOTDEX_TOKEN": ""}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as running:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", running.stderr.readline())[0]
            served = httpx.get(f"{url}api/search?q=öğrenci", timeout=60, trust_env=False).json()
        finally:
            running.send_signal(signal.SIGINT)
        assert (running.wait(30), running.stderr.read()) == (0, "")
    assert served == json.loads(printed)
    assert served["total"] > 0


def test_a_missing_index_stops_the_command(cluster_url):
    command = [*ROOTDEX, "serve", "--index", "test-none", "--port", "0", "--url", cluster_url]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (ended.returncode, "There is no index 'test-none'" in ended.stderr) == (1, True)


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "0", "192.0.2.1", "archive.example"])
def test_other_addresses_need_a_token(monkeypatch, cluster_url, archive, host):
    monkeypatch.setattr(server, "listen", lambda *address: pytest.fail(f"listened on {address}"))
    for token, remedy in (("", "Set ROOTDEX_TOKEN"), ("short", "at least 16 characters")):
        monkeypatch.setenv("ROOTDEX_TOKEN", token)
        with pytest.raises(RootdexError, match=remedy):
            serve([archive.name], ClusterOptions(cluster_url), host=host)
    server.check_exposure(host, "x" * 16)


def test_a_port_in_use_is_explained():
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(RootdexError, match="Choose another --port"),
    ):
        server.listen("127.0.0.1", taken.getsockname()[1])
