"""The embedded node against web pages, a full disk, a lost port and too little heap."""

import socket
import time
from urllib.parse import urlsplit

import httpx
import psutil
import pytest

from rootdex.analysis.errors import RootdexError
from rootdex.indexer import Archive
from rootdex.indexer.cluster import Unreachable, WriteBlocked, connect
from rootdex.indexer.jobs.doctor_checks import Trial
from rootdex.indexer.node import Node, address, disk
from support.archives import sample_archive, samples
from support.servers import named, temporary_node
from support.site import serving


@pytest.fixture(scope="module")
def node():
    with temporary_node() as node, pytest.MonkeyPatch.context() as patch:
        patch.setenv("ROOTDEX_HOME", str(node.home))
        patch.setenv("ROOTDEX_JAVA_OPTS", "-Xmx300m")
        sample_archive("news", None, strategy="surface")
        yield node


@pytest.mark.parametrize("origin", ["https://other.example", "null", "http://127.0.0.1:8000"])
def test_another_sites_request_deletes_nothing(node, origin):
    url = f"{node.start().url}/news/_delete_by_query?q=*:*&refresh=true"
    assert httpx.post(url, headers={"origin": origin}, trust_env=False).status_code == 403
    assert Archive("news").search()["total"] == 110


def test_the_http_port_is_not_where_a_rebound_name_would_lead(node):
    status = node.start()
    url = urlsplit(status.url)
    listening = psutil.Process(status.pid).net_connections()
    held = {c.laddr.ip for c in listening if c.status == "LISTEN" and c.laddr.port == url.port}
    assert {each.removeprefix("::ffff:") for each in held} == {url.hostname}
    assert url.hostname.startswith("127.") and not url.hostname.startswith("127.0.")


def test_an_address_is_kept_unless_it_is_the_usual_one(monkeypatch):
    first, second = (address.choose_address("127.0.0.1") for _ in range(2))
    assert len({first, second, "127.0.0.1"}) == 3
    assert address.choose_address(first) == first
    monkeypatch.setenv("ROOTDEX_NODE_ADDRESS", "127.0.0.1")
    assert address.choose_address(first) == "127.0.0.1"


@pytest.mark.parametrize("chosen", ["0.0.0.0", "localhost"])
def test_only_a_loopback_address_can_be_chosen(monkeypatch, chosen):
    monkeypatch.setenv("ROOTDEX_NODE_ADDRESS", chosen)
    with pytest.raises(RootdexError, match="no loopback address"):
        address.choose_address("127.0.0.1")


def test_a_full_disk_stops_writes_before_any_is_sent_and_not_searches(node, monkeypatch):
    monkeypatch.setattr(disk, "LEAST_FREE_MB", 2**40)
    for job in (
        lambda: Archive("more").index(samples(), "tr", strategy="surface"),
        lambda: Archive("news").correct("tr-001", "kültür"),
    ):
        with pytest.raises(WriteBlocked, match=rf"disk is full: {node.home}.* MB free"):
            job()
    assert named(connect(), "more") == []
    assert Archive("news").search()["total"] == 110


def test_the_site_outlives_a_node_that_runs_out_of_heap_and_loses_its_port(node):
    old = urlsplit(node.start().url)
    with serving(Archive("news", connect(patience=1))) as site:
        assert site.get("api/search").json()["total"] == 110

        greedy = {"script": {"source": "new long[100000000].length", "lang": "painless"}}
        started = time.monotonic()
        with pytest.raises(Unreachable, match=r"out of heap.*ROOTDEX_JAVA_OPTS"):
            connect().request("POST", "news", "_search", body={"script_fields": {"a": greedy}})
        assert time.monotonic() - started < 30

        trial = Trial()
        with socket.create_server((old.hostname, old.port)):
            new = urlsplit(Node().start(trial).url)
            assert (new.hostname, new.port == old.port) == (old.hostname, False)
            assert site.get("api/search").json()["total"] == 110
    assert "node.log.1" in trial.notes[0]
    assert "OutOfMemoryError" in (node.home / "node.log.1").read_text()
