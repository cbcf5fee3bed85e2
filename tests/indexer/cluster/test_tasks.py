import pytest

from rootdex.indexer.cluster import (
    Action,
    Cluster,
    ClusterError,
    NotFound,
    WriteBlocked,
    bulk,
    run_task,
)
from support.proxy import Answer, Cut, Edit, FaultyProxy, at_random, once

MARK = {"script": {"source": "ctx._source.marked = true"}}


@pytest.fixture
def index(cluster, index_name):
    cluster.request("PUT", index_name, body={"settings": {"number_of_shards": 2}})
    bulk(cluster, index_name, (Action("index", str(n), {}) for n in range(60)), refresh=True)
    return index_name


def mark(cluster, index, **options):
    options = {"conflicts": "proceed", "refresh": True, "scroll_size": 10} | options
    return run_task(cluster, index, "_update_by_query", body=MARK, **options)


def marked(cluster, index):
    cluster.request("POST", index, "_refresh")
    return cluster.request("POST", index, "_count", q="marked:true")["count"]


def submissions(proxy):
    return sum(request.path.endswith("_by_query") for request in proxy.requests)


def running(cluster, index):
    tasks = cluster.request("GET", "_tasks", actions="*byquery", detailed=True, group_by="none")
    return [task for task in tasks["tasks"] if index in task["description"]]


@pytest.mark.parametrize("slices", [1, "auto"])
def test_progress_adds_up(cluster, index, slices):
    done = []
    report = mark(cluster, index, on_done=done.append, slices=slices, requests_per_second=30)
    assert report["updated"] == sum(done) == marked(cluster, index) == 60
    assert len(done) > 2


def test_reindex_and_delete(cluster, index):
    body = {"source": {"index": index}, "dest": {"index": f"{index}-copy"}}
    assert run_task(cluster, "_reindex", body=body)["created"] == 60
    body = {"query": {"ids": {"values": ["1", "2"]}}}
    assert run_task(cluster, index, "_delete_by_query", body=body)["deleted"] == 2


def test_failures_are_raised(cluster, index):
    with pytest.raises(NotFound):
        mark(cluster, f"{index}-absent")
    with pytest.raises(ClusterError, match="by zero"):
        run_task(cluster, index, "_update_by_query", body={"script": "int n = 0; n = 1 / n"})
    cluster.request("PUT", index, "_settings", body={"blocks.write": True})
    with pytest.raises(WriteBlocked):
        mark(cluster, index)


@pytest.mark.parametrize(
    "fault",
    [Answer(404), Edit(lambda state: state["task"].update(headers={}))],
    ids=["forgotten", "number reused"],
)
def test_a_lost_task_is_submitted_again(cluster, cluster_url, index, fault):
    with FaultyProxy(cluster_url, once(fault, skip=1)) as proxy:
        mark(Cluster([proxy.url]), index)
    assert submissions(proxy) == 2
    assert marked(cluster, index) == 60


def test_a_cluster_that_keeps_no_reports_ends_in_an_error(cluster_url, index):
    with (
        FaultyProxy(cluster_url, lambda sent: "/_tasks/" in sent.path and Answer(404)) as proxy,
        pytest.raises(ClusterError, match="disk space"),
    ):
        run_task(
            Cluster([proxy.url]), index, "_delete_by_query", body={"query": {"match_none": {}}}
        )


def test_a_run_whose_reply_was_lost_ends_before_the_next_begins(cluster, cluster_url, index):
    rivals = []

    def rule(request):
        if request.path.endswith("_by_query"):
            rivals.append(running(cluster, index))
            return Cut() if len(rivals) == 1 else None
        return None

    with FaultyProxy(cluster_url, rule) as proxy:
        mark(Cluster([proxy.url]), index, requests_per_second=100)
    assert rivals == [[], []]


def test_it_finishes_while_a_fifth_of_requests_fail(cluster, cluster_url, index):
    with FaultyProxy(cluster_url, at_random(0.2, seed=1)) as proxy:
        mark(Cluster([proxy.url]), index, requests_per_second=100)
    assert marked(cluster, index) == 60


def test_an_interrupt_cancels_the_task(cluster, index):
    def interrupt(done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        mark(cluster, index, on_done=interrupt, requests_per_second=5)
    assert all(task["cancelled"] for task in running(cluster, index))
    assert marked(cluster, index) < 60
