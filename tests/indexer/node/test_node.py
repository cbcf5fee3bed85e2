"""The embedded node. Each start takes seconds, so one test follows one node through its life."""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.cluster import Action, Cluster, Unreachable, bulk, connect, run_task, scroll
from rootdex.indexer.node import Node, account


@pytest.fixture
def node(tmp_path, monkeypatch):
    # pytest's folders are private, like root's home.
    monkeypatch.setenv("ROOTDEX_HOME", str(tmp_path / "haber arşivi"))
    node = Node()
    yield node
    node.stop()


def test_a_node_through_its_life(node, monkeypatch):
    monkeypatch.setenv("ROOTDEX_PASSWORD", "gizli")
    command = [sys.executable, "-m", "rootdex.cli", "node", "start", "--json"]
    with ThreadPoolExecutor() as threads:
        first, second = threads.map(subprocess.check_output, [command, command])
    started = node.status()
    assert json.loads(first) == json.loads(second)
    assert json.loads(first)["url"] == started.url

    process = psutil.Process(started.pid)
    assert process.uids().real != 0
    assert "ROOTDEX_PASSWORD" not in process.environ()
    listening = [c.laddr.ip for c in process.net_connections() if c.status == "LISTEN"]
    assert all(address.removeprefix("::ffff:").startswith("127.") for address in listening)
    with pytest.raises(RootdexError, match="ROOTDEX_HOME"):
        Node(version="0.1").start()

    cluster = connect()
    assert cluster.urls == [started.url]
    bulk(cluster, "kept", (Action("index", str(n), {}) for n in range(200)), refresh=True)

    # Jobs of every kind are under way when the node is killed, and a new one takes its port.
    def slowly():
        for number in range(6000):
            if number == 3000:
                killed.result()
            yield Action("index", str(number), {})

    def kill_when_marking():
        while not cluster.request("GET", "_tasks", actions="*byquery")["nodes"]:
            time.sleep(0.01)
        process.kill()
        while node.status():
            time.sleep(0.01)

    pages = scroll(cluster, "kept", {}, size=10)
    read = next(pages)
    with ThreadPoolExecutor() as threads:
        killed = threads.submit(kill_when_marking)
        written = threads.submit(bulk, cluster, "new", slowly(), refresh=True)
        marked = threads.submit(
            run_task,
            cluster,
            "kept",
            "_update_by_query",
            body={"script": "ctx._source.marked = true"},
            conflicts="proceed",
            refresh=True,
            scroll_size=20,
            requests_per_second=100,
        )
        killed.result()
        restarted = node.start()
        read += [hit for page in pages for hit in page]
    assert (restarted.url, restarted.pid == started.pid) == (started.url, False)
    assert sorted(int(hit["_id"]) for hit in read) == list(range(200))
    assert written.result().written == cluster.request("GET", "new", "_count")["count"] == 6000
    assert marked.result()["total"] == 200
    assert cluster.request("GET", "kept", "_count", q="marked:true")["count"] == 200

    # With its record lost, the running node is found rather than started twice.
    (node.home / "node.json").write_text("{")
    assert node.start() == restarted

    assert node.stop()
    assert node.status() is None
    with pytest.raises(Unreachable):
        Cluster(cluster.urls).request("GET")
    assert not node.stop()


def test_a_reused_pid_is_neither_trusted_nor_signalled(node):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        node.home.mkdir()
        record = {"pid": bystander.pid, "port": 1, "version": "3.5.0", "ready": True}
        (node.home / "node.json").write_text(json.dumps(record))
        assert node.status() is None
        assert not node.stop()
        bystander.communicate(b"\n")
    assert bystander.returncode == 0


def test_a_failed_start_names_its_cause(node, monkeypatch):
    monkeypatch.setenv("ROOTDEX_JAVA_OPTS", "-Xmx4gigs")
    with pytest.raises(RootdexError, match=r"Xmx4gigs.*node\.log"):
        node.start()
    assert node.status() is None


def test_an_unknown_version_lists_the_known_ones(node):
    with pytest.raises(RootdexError, match=r"2\.19\.1 or 3\.5\.0"):
        Node(version="1.0").start()


def test_data_is_not_opened_by_an_older_version(node):
    node.home.mkdir()
    (node.home / "node.json").write_text('{"version": "3.5.0", "port": 1}')
    with pytest.raises(RootdexError, match="cannot read"):
        Node(version="2.19.1").start()


def test_a_home_that_is_a_file_is_refused(node):
    node.home.write_text("notes")
    with pytest.raises(RootdexError, match="ROOTDEX_HOME"):
        node.start()
    assert node.home.read_text() == "notes"


as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root's node changes account")


@as_root
def test_root_leaves_another_users_node_alone(node):
    data = node.home / "node/data"
    data.mkdir(parents=True)
    os.chown(data, 4242, 4242)
    with pytest.raises(RootdexError, match="another user"):
        node.start()
    assert data.stat().st_uid == 4242
    data.rmdir()


@as_root
def test_without_mounts_a_private_home_links_to_its_files(tmp_path, monkeypatch):
    monkeypatch.setattr(account, "_may_mount", lambda: False)
    monkeypatch.setattr(account, "SYSTEM_HOME", tmp_path / "system")
    folder = tmp_path / "home/node"
    folder.mkdir(parents=True)
    (folder / "data").write_text("kept")
    inside, prefix, options = account.way_in(folder)
    assert (folder.resolve(), prefix) == (inside, [])
    assert inside.is_relative_to(tmp_path / "system")
    assert (inside / "data").read_text() == "kept"
    assert options["user"] != 0
