from uuid import uuid4

import pytest

from rootdex.indexer.cluster import Action, Cluster, ClusterError, NotFound, bulk, scroll
from support.proxy import Answer, Before, Cut, Edit, FaultyProxy, at_random, once

COUNT = 300
EVERY = list(range(COUNT))


def fill(cluster, index):
    cluster.request("PUT", index, body={"settings": {"number_of_shards": 3}})
    actions = (Action("index", str(n), {"number": n, "day": n // 100}) for n in EVERY)
    bulk(cluster, index, actions, refresh=True)


@pytest.fixture(scope="module")
def index(cluster):
    name = f"test-{uuid4().hex}"
    fill(cluster, name)
    yield name
    cluster.request("DELETE", name)


def numbers(pages):
    return [hit["_source"]["number"] for page in pages for hit in page]


def open_scrolls(cluster, index):
    stats = cluster.request("GET", index, "_stats", "search")
    return stats["_all"]["total"]["search"]["scroll_current"]


@pytest.mark.parametrize(("slices", "size"), [(1, 1000), (1, 100), (2, 7), (5, 40)])
def test_every_hit_comes_once(cluster, index, slices, size):
    assert sorted(numbers(scroll(cluster, index, {}, slices=slices, size=size))) == EVERY


def test_no_hits_and_no_index(cluster, index):
    assert list(scroll(cluster, index, {"query": {"match_none": {}}})) == []
    with pytest.raises(NotFound):
        list(scroll(cluster, f"{index}-absent", {}))


def test_scrolls_are_cleared_also_when_left_early(cluster, index_name):
    fill(cluster, index_name)
    list(scroll(cluster, index_name, {}, slices=2, size=50))
    assert open_scrolls(cluster, index_name) == 0
    pages = scroll(cluster, index_name, {}, size=5)
    next(pages)
    assert open_scrolls(cluster, index_name) > 0
    pages.close()
    assert open_scrolls(cluster, index_name) == 0


def lose_a_shard(reply):
    del reply["hits"]["hits"][::3]
    reply["_shards"] |= {"successful": 2, "failed": 1}


@pytest.mark.parametrize("slices", [1, 2])
@pytest.mark.parametrize(
    "fault",
    [Cut(), Answer(503), Edit(lose_a_shard), Edit(lambda reply: reply["hits"]["hits"].pop())],
    ids=["reply lost", "unavailable", "shard failed", "silently short"],
)
def test_a_spoiled_page_is_made_up_for(cluster_url, index, fault, slices):
    with FaultyProxy(cluster_url, once(fault, "/scroll", skip=1)) as proxy:
        pages = scroll(Cluster([proxy.url]), index, {}, slices=slices, size=40)
        assert sorted(numbers(pages)) == EVERY
    assert any(b"search_after" in request.body for request in proxy.requests)


def test_an_expired_scroll_is_resumed_with_its_query_and_order(cluster, cluster_url, index):
    expired = []

    def expire(request):
        if request.path.endswith("/scroll") and not expired:
            body = {"scroll_id": request.json()["scroll_id"]}
            expired.append(cluster.request("DELETE", "_search", "scroll", body=body))

    body = {"query": {"range": {"number": {"gte": 50}}}, "sort": [{"day": "desc"}]}
    with FaultyProxy(cluster_url, expire) as proxy:
        found = numbers(scroll(Cluster([proxy.url]), index, body, slices=2, size=30))
    assert expired[0]["num_freed"] > 0
    assert sorted(found) == EVERY[50:]
    assert [n // 100 for n in found] == [2] * 100 + [1] * 100 + [0] * 50


def test_pages_smaller_than_the_number_of_shards_still_advance(cluster_url, index):
    body = {"query": {"range": {"number": {"lt": 20}}}}
    with FaultyProxy(cluster_url, once(Cut(), "/scroll")) as proxy:
        assert sorted(numbers(scroll(Cluster([proxy.url]), index, body, size=1))) == EVERY[:20]


@pytest.mark.parametrize("seed", range(3))
def test_it_finishes_while_a_fifth_of_requests_fail(cluster_url, index, seed):
    with FaultyProxy(cluster_url, at_random(0.2, seed)) as proxy:
        pages = scroll(Cluster([proxy.url]), index, {}, slices=seed + 1, size=15)
        assert sorted(numbers(pages)) == EVERY


def test_documents_that_change_during_a_resumed_read_come_once(cluster, cluster_url, index_name):
    fill(cluster, index_name)
    found = []
    with FaultyProxy(cluster_url, once(Cut(), "/scroll")) as proxy:
        for page in scroll(Cluster([proxy.url]), index_name, {}, size=30):
            found += numbers([page])
            ids = [str(n) for n in EVERY[len(found) % 11 :: 11]]
            edits = [Action("update", id_, {"doc": {"day": len(found)}}) for id_ in ids]
            bulk(cluster, index_name, edits, refresh=True)
    assert sorted(found) == EVERY


def test_an_index_replaced_in_mid_read_is_an_error(cluster, cluster_url, index_name):
    def replace():
        cluster.request("DELETE", index_name)
        cluster.request("PUT", index_name)

    fill(cluster, index_name)
    with (
        FaultyProxy(cluster_url, once(Before(replace), "/scroll")) as proxy,
        pytest.raises(ClusterError, match="replaced"),
    ):
        list(scroll(Cluster([proxy.url]), index_name, {}, size=30))
