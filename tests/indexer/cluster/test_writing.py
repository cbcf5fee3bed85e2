import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

from rootdex.indexer.cluster import (
    Action,
    BulkResult,
    Cluster,
    NotFound,
    Unreachable,
    WriteBlocked,
    bulk,
    writing,
)
from support.proxy import Answer, Cut, FailItems, FaultyProxy, Stall, at_random, once


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(writing, "BATCH_ACTIONS", 10)


def numbered(count):
    return (Action("index", str(number), {"number": number}) for number in range(count))


def stored(cluster, index):
    cluster.request("POST", index, "_refresh")
    hits = cluster.request("POST", index, "_search", size=1000)["hits"]["hits"]
    return {hit["_id"]: hit["_source"] for hit in hits}


def test_each_outcome_is_reported_by_id(cluster, index_name):
    bulk(cluster, index_name, numbered(3))
    done = []
    actions = [
        Action("update", "0", {"doc": {"seen": True}}),
        Action("delete", "1"),
        Action("index", "pretty", b'{\n  "number": 7\n}\n'),
        Action("create", "2", {}),
        Action("index", "0", {}, {"if_seq_no": 0, "if_primary_term": 1}),
        Action("update", "absent", {"doc": {}}),
        Action("delete", "gone"),
        Action("index", "ğ" * 257, {}),
        Action("index", "", {}),
        Action("index", "half emoji", {"title": "\ud83d"}),
        Action("index", "wordy", {"number": "seven"}),
    ]
    result = bulk(cluster, index_name, actions, on_done=done.append)
    assert (result.written, result.conflicts, result.missing) == (3, ["2", "0"], ["absent", "gone"])
    assert [identifier for identifier, _ in result.rejected] == [
        "ğ" * 257,
        "",
        "half emoji",
        "wordy",
    ]
    assert "seven" in result.rejected[-1][1]
    assert sum(done) == 8
    assert stored(cluster, index_name) == {
        "0": {"number": 0, "seen": True},
        "2": {"number": 2},
        "pretty": {"number": 7},
    }


def test_nothing_to_write_sends_nothing(cluster, index_name):
    assert bulk(cluster, index_name, []) == BulkResult()
    assert not cluster.exists(index_name)


@pytest.mark.parametrize(
    ("status", "kind"),
    [(429, "rejected_execution_exception"), (503, "unavailable_shards_exception")],
)
def test_only_the_failed_item_is_sent_again(cluster, cluster_url, index_name, status, kind):
    with FaultyProxy(cluster_url, once(FailItems("3".__eq__, status, kind))) as proxy:
        assert bulk(Cluster([proxy.url]), index_name, numbered(8)) == BulkResult(written=8)
    assert [request.bulk_ids() for request in proxy.requests[1:]] == [["3"]]
    assert len(stored(cluster, index_name)) == 8


def test_a_reply_that_times_out_leaves_one_copy(cluster, cluster_url, index_name):
    bulk(cluster, index_name, numbered(1))
    with FaultyProxy(cluster_url, once(Stall(3))) as proxy:
        assert bulk(Cluster([proxy.url], timeout=1), index_name, numbered(8)).written == 8
    assert len(proxy.requests) >= 2
    assert len(stored(cluster, index_name)) == 8


def test_a_delete_whose_reply_is_lost_is_not_called_missing(cluster, cluster_url, index_name):
    bulk(cluster, index_name, numbered(1))
    with FaultyProxy(cluster_url, once(Cut())) as proxy:
        assert bulk(Cluster([proxy.url]), index_name, [Action("delete", "0")]) == BulkResult(1)


def test_all_are_stored_while_a_fifth_of_requests_fail(cluster, cluster_url, index_name):
    with FaultyProxy(cluster_url, at_random(0.2)) as proxy:
        assert bulk(Cluster([proxy.url]), index_name, numbered(300)) == BulkResult(written=300)
    assert len(proxy.requests) > 30
    assert len(stored(cluster, index_name)) == 300


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.tuples(st.sampled_from("abcdef"), st.booleans()), min_size=15, max_size=40),
    st.randoms(use_true_random=True),
)
def test_the_last_action_on_an_id_wins(cluster, cluster_url, index_name, steps, dice):
    steps = [(identifier, True) for identifier in "abcdef"] + steps
    actions = [
        Action("index", identifier, {"step": step}) if keep else Action("delete", identifier)
        for step, (identifier, keep) in enumerate(steps)
    ]
    fault = FailItems(lambda identifier: dice.random() < 0.2)
    with FaultyProxy(cluster_url, lambda request: fault) as proxy:
        bulk(Cluster([proxy.url]), index_name, actions, threads=4)
    last = {action.id: action.body for action in actions}
    assert stored(cluster, index_name) == {name: body for name, body in last.items() if body}


def test_a_batch_that_is_too_large_is_split(cluster, cluster_url, index_name):
    actions = [*numbered(8), Action("index", "huge", {"text": "x" * 500})]
    with FaultyProxy(cluster_url, lambda sent: len(sent.body) > 120 and Answer(413, b"")) as proxy:
        result = bulk(Cluster([proxy.url]), index_name, actions)
    assert result.written == len(stored(cluster, index_name)) == 8
    assert [identifier for identifier, _ in result.rejected] == ["huge"]


def test_batches_are_bounded_in_bytes_and_input_is_read_lazily(
    cluster_url, index_name, monkeypatch
):
    monkeypatch.setattr(writing, "BATCH_BYTES", 200)
    done = []

    def watched():
        for number, action in enumerate(numbered(150)):
            assert number - sum(done) < 40
            yield action

    with FaultyProxy(cluster_url) as proxy:
        bulk(Cluster([proxy.url]), index_name, watched(), on_done=done.append)
    assert sum(done) == 150
    assert max(len(request.body) for request in proxy.requests) <= 200


def test_a_write_block_stops_the_job_early(cluster, index_name):
    cluster.request("PUT", index_name, body={"settings": {"blocks.write": True}})
    actions = numbered(10_000)
    with pytest.raises(WriteBlocked, match=index_name):
        bulk(cluster, index_name, actions)
    assert len(list(actions)) > 9_000


def test_a_full_disk_is_not_mistaken_for_a_busy_cluster(cluster, index_name):
    # The engine sets this block itself when the disk fills, and lifts it while there is room.
    cluster.request("PUT", index_name, body={"settings": {"blocks.read_only_allow_delete": True}})
    with pytest.raises(WriteBlocked, match="disk is full"):
        bulk(cluster, index_name, numbered(5))


def test_items_that_never_succeed_end_in_an_error(cluster_url, index_name):
    with (
        FaultyProxy(cluster_url, lambda request: FailItems("1".__eq__)) as proxy,
        pytest.raises(Unreachable),
    ):
        bulk(Cluster([proxy.url], patience=0.2), index_name, numbered(3))


def test_a_missing_index_is_an_error_not_a_list_of_missing_ids(cluster, index_name):
    with pytest.raises(NotFound, match=index_name):
        bulk(cluster, index_name, numbered(3), require_alias=True)


def test_an_error_in_the_input_reaches_the_caller(cluster, index_name):
    def broken():
        yield from numbered(25)
        raise LookupError

    with pytest.raises(LookupError):
        bulk(cluster, index_name, broken())
