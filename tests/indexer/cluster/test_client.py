import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

from rootdex.indexer.cluster import (
    Cluster,
    ClusterError,
    Conflict,
    NotFound,
    Unreachable,
    WriteBlocked,
    backoff,
    client,
)
from rootdex.indexer.cluster.errors import TooLargeError, TransientError, error_from
from support.proxy import Answer, Cut, Edit, FaultyProxy, Stall, at_random, once


@pytest.fixture
def closed_url():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("aİğ/?#%&+ ,*.\\\n😀", min_size=1, max_size=12))
def test_any_id_stays_one_path_part(cluster, index_name, identifier):
    cluster.request("PUT", index_name, "_doc", identifier, body={"title": identifier})
    stored = cluster.request("GET", index_name, "_doc", identifier)
    assert (stored["_id"], stored["_source"]) == (identifier, {"title": identifier})


def test_an_empty_path_part_does_not_reach_the_parent(cluster, index_name):
    cluster.request("PUT", index_name)
    with pytest.raises(ClusterError, match="empty"):
        cluster.request("DELETE", index_name, "")
    assert cluster.exists(index_name)


def test_query_parameters_are_written_as_the_engine_reads_them(cluster, index_name):
    cluster.request("PUT", index_name, "_doc", "1", body={"a": 1, "b": 2, "c": 3}, refresh=True)
    reply = cluster.request("GET", index_name, "_doc", "1", _source=["a", "c"], routing=None)
    assert reply["_source"] == {"a": 1, "c": 3}


def test_half_an_emoji_from_another_client_does_not_spoil_a_reply(cluster, index_name):
    source = rb'{"cut": "a\ud83d", "whole": "\ud83d\ude00", "text": "\\ud83d"}'
    cluster.request("PUT", index_name, "_doc", "1", body=source)
    stored = cluster.request("GET", index_name, "_doc", "1")["_source"]
    assert stored == {"cut": "a\ufffd", "whole": "😀", "text": "\\ud83d"}


def test_errors_carry_status_and_kind(cluster, index_name):
    with pytest.raises(NotFound, match=index_name) as missing:
        cluster.request("POST", index_name, "_search")
    assert (missing.value.status, missing.value.kind) == (404, "index_not_found_exception")
    assert not cluster.exists(index_name)

    cluster.request("PUT", index_name, "_create", "1", body={})
    with pytest.raises(Conflict) as conflict:
        cluster.request("PUT", index_name, "_create", "1", body={})
    assert (conflict.value.status, conflict.value.repeated) == (409, False)

    with pytest.raises(ClusterError, match="no_such_query") as refused:
        cluster.request("POST", index_name, "_search", body={"query": {"no_such_query": {}}})
    assert refused.value.status == 400


@pytest.mark.parametrize("block", ["write", "read_only"])
def test_a_write_block_is_not_retried(cluster, cluster_url, index_name, block):
    cluster.request("PUT", index_name, body={"settings": {f"blocks.{block}": True}})
    try:
        with FaultyProxy(cluster_url) as proxy, pytest.raises(WriteBlocked, match="lift"):
            Cluster([proxy.url]).request("PUT", index_name, "_doc", "1", body={})
    finally:
        cluster.request("PUT", index_name, "_settings", body={f"index.blocks.{block}": False})
    assert len(proxy.requests) == 1


@pytest.mark.parametrize(
    ("status", "kind", "reason", "expected"),
    [
        (503, "cluster_block_exception", "[SERVICE_UNAVAILABLE/1/state not", TransientError),
        (429, "cluster_block_exception", "disk usage exceeded flood-stage", WriteBlocked),
        (None, "search_phase_execution_exception", "due to missing shards", TransientError),
        (None, "search_phase_execution_exception", "all shards failed", TransientError),
        (None, "illegal_state_exception", "scroll_id references node [a]", TransientError),
        (500, "node_closed_exception", "node closed", TransientError),
        (
            429,
            "rejected_execution_exception",
            "coordinating_operation_bytes=9, max_coordinating_and_primary_bytes=10",
            TransientError,
        ),
        (
            429,
            "rejected_execution_exception",
            "coordinating_operation_bytes=11, max_coordinating_and_primary_bytes=10",
            TooLargeError,
        ),
    ],
)
def test_the_status_alone_does_not_decide_on_a_retry(status, kind, reason, expected):
    assert type(error_from(status, {"type": kind, "reason": reason})) is expected


@pytest.mark.parametrize(
    "fault", [Answer(429), Answer(502, b"<html>"), Answer(503), Answer(504), Cut(), Stall(3)]
)
def test_a_passing_fault_is_retried(cluster_url, fault):
    with FaultyProxy(cluster_url, once(fault)) as proxy:
        assert "version" in Cluster([proxy.url], timeout=1.5).request("GET")
    assert len(proxy.requests) == 2


def test_a_conflict_after_a_lost_reply_says_so(cluster_url, index_name):
    with FaultyProxy(cluster_url, once(Cut())) as proxy, pytest.raises(Conflict) as conflict:
        Cluster([proxy.url]).request("PUT", index_name)
    assert conflict.value.repeated


def test_many_threads_get_their_own_replies_while_a_fifth_fail(cluster, cluster_url, index_name):
    for number in range(4):
        cluster.request("PUT", index_name, "_doc", str(number), body={})
    ids = [str(number % 4) for number in range(200)]
    with FaultyProxy(cluster_url, at_random(0.2)) as proxy, ThreadPoolExecutor(40) as threads:
        faulty = Cluster([proxy.url])
        replies = threads.map(lambda id_: faulty.request("GET", index_name, "_doc", id_), ids)
        assert [reply["_id"] for reply in replies] == ids
    assert len(proxy.requests) > len(ids)


def test_a_search_that_misses_a_shard_is_never_returned(cluster, cluster_url, index_name):
    cluster.request("PUT", index_name, "_doc", "1", body={}, refresh=True)
    partial = Edit(lambda reply: reply.update(count=0, _shards={"total": 2, "successful": 1}))
    with FaultyProxy(cluster_url, once(partial)) as proxy:
        assert Cluster([proxy.url]).request("GET", index_name, "_count")["count"] == 1
        proxy.rule = lambda request: partial
        with pytest.raises(Unreachable, match="shards"):
            Cluster([proxy.url], patience=0.1).request("GET", index_name, "_count")


def test_a_cluster_that_was_never_reached_fails_at_once(closed_url):
    started = time.monotonic()
    with pytest.raises(Unreachable, match=f"{closed_url}.*Check the URL"):
        Cluster([closed_url], patience=600).request("GET")
    assert time.monotonic() - started < 30


def test_a_port_that_never_answers_is_given_up_early(monkeypatch):
    monkeypatch.setattr(client, "_FIRST_REPLY_SECONDS", 0.1)
    monkeypatch.setattr(client, "_FIRST_CONTACT_SECONDS", 0.1)
    with (
        socket.create_server(("127.0.0.1", 0)) as mute,
        pytest.raises(Unreachable, match=r"no answer in 0\.1 s"),
    ):
        Cluster([f"http://127.0.0.1:{mute.getsockname()[1]}"]).request("GET")


def test_patience_bounds_the_retrying(cluster_url):
    with FaultyProxy(cluster_url) as proxy:
        impatient = Cluster([proxy.url], patience=0.3)
        impatient.request("GET")
        proxy.rule = lambda request: Answer(503)
        with pytest.raises(Unreachable) as unavailable:
            impatient.request("GET")
    assert unavailable.value.status == 503
    assert 3 <= len(proxy.requests) <= 8


def test_shards_that_are_missing_for_a_full_disk_are_not_waited_for(cluster_url, monkeypatch):
    def fill(reply):
        for node in reply["nodes"].values():
            node["fs"]["total"]["available_in_bytes"] = 3 * 2**20

    monkeypatch.setattr(backoff, "_QUIET_SECONDS", 0.05)
    with (
        FaultyProxy(
            cluster_url, lambda r: Edit(fill) if "stats" in r.path else Answer(503)
        ) as proxy,
        pytest.raises(WriteBlocked, match=r"disk is full.* has 3 MB"),
    ):
        Cluster([proxy.url], patience=5).request("GET")


def test_work_moves_to_the_nodes_that_are_left(cluster_url, closed_url):
    with FaultyProxy(cluster_url) as first, FaultyProxy(cluster_url) as second:
        several = Cluster([closed_url, first.url, second.url])
        for _ in range(6):
            several.request("GET")
        assert first.requests
        assert second.requests
        first.requests.clear()
        first.rule = lambda request: Cut(forwarded=False)
        assert all("version" in several.request("GET") for _ in range(10))
    assert len(first.requests) == 1


@pytest.mark.parametrize(
    ("answer", "cause"),
    [(Answer(200, b"<html>"), "not answer in JSON"), (Answer(302), "redirects")],
)
def test_another_kind_of_server_is_named_as_such(cluster_url, answer, cause):
    with FaultyProxy(cluster_url, once(answer)) as proxy, pytest.raises(ClusterError, match=cause):
        Cluster([proxy.url]).request("GET")
