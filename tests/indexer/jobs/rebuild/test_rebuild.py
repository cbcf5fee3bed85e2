import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import count

import pytest

from rootdex.analysis.errors import RootdexError
from rootdex.indexer import Archive, Article, Sizing
from rootdex.indexer.cluster import WriteBlocked
from rootdex.indexer.jobs.rebuild import copying, rebuild
from rootdex.indexer.jobs.rebuild.alias_swap import Overtaken
from rootdex.indexer.storage import store
from support.archives import (
    FOOTBALL,
    Dying,
    Killed,
    assert_labelled,
    before,
    edit,
    ending,
    indexes_of,
    proxied,
    put,
    sample_archive,
    stored,
)
from support.proxy import Answer, Cut, once


@pytest.fixture
def archive(cluster, index_name, monkeypatch):
    monkeypatch.setattr(rebuild, "_GRACE_SECONDS", 0.2)
    return sample_archive(index_name, cluster, strategy="surface", sizing=Sizing(shards=2))


def assert_whole(archive, ids):
    """One index is left, it has these articles, and it takes and labels another."""
    cluster, name = archive.cluster, archive.name
    (index,) = indexes_of(cluster, name)
    assert list(cluster.request("GET", index, "_alias")[index]["aliases"]) == [name]
    assert set(stored(cluster, name)) == set(ids)
    assert put(cluster, name, "probe", {"text": FOOTBALL})["topic"] == "spor"


def test_a_new_strategy_changes_search_and_nothing_that_was_given(archive, cluster):
    archive.correct("tr-001", "kültür")
    earlier = stored(cluster, archive.name)
    found = archive.search("öğrenci")["total"]
    report = archive.rebuild("lemma", sizing=Sizing(shards=3, replicas=0))
    assert (report.articles, archive.strategy) == (110, "lemma")
    assert (report.refresh, archive.model().settings.strategy) == (None, "surface")
    assert archive.search("öğrenci")["total"] > found
    settings = cluster.request("GET", archive.name, "_settings", "index.number_of_shards")
    assert settings[report.index]["settings"]["index"]["number_of_shards"] == "3"
    for key, source in stored(cluster, archive.name).items():
        for name in ("title", "text", "date", "category", "source", "corrected_at"):
            assert source.get(name) == earlier[key].get(name)
    assert_labelled(archive)
    assert archive.refresh().repaired == 0
    assert archive.undo_correction("tr-001")["topic"] == "spor"
    assert_whole(archive, earlier)


@pytest.mark.parametrize("moment", ["/_bulk", "/_block/write"])
def test_writes_and_deletes_made_meanwhile_are_kept(archive, cluster, cluster_url, moment):
    def change():
        # As many go as come, so that the counts alone show nothing.
        cluster.request("PUT", archive.name, "_doc", "new", body={"text": FOOTBALL})
        cluster.request("DELETE", archive.name, "_doc", "tr-002")
        edit(cluster, archive.name, {"tr-001": {"text": "Zürafa"}})

    ids = set(stored(cluster, archive.name)) - {"tr-002"} | {"new"}
    with proxied(archive.name, cluster_url, before(ending(moment), change)) as (slow, _):
        slow.rebuild()
    assert stored(cluster, archive.name)["tr-001"]["roots"]["surface"].endswith("zürafa")
    assert_whole(archive, ids)


@pytest.mark.parametrize("stretches", [3, 2000])
def test_deletes_are_found_by_stretch_even_of_everything(
    archive, cluster, cluster_url, monkeypatch, stretches
):
    monkeypatch.setattr(copying, "_STRETCHES", stretches)
    ids = sorted(stored(cluster, archive.name))
    for doomed in (ids[::40], ids):
        rule = before(ending("/_block/write"), partial(archive.delete, doomed))
        with proxied(archive.name, cluster_url, rule) as (slow, _):
            slow.rebuild()
        assert set(stored(cluster, archive.name)) == set(ids) - set(doomed)
    assert archive.rebuild().articles == 0


def test_searches_go_on_and_no_acknowledged_write_is_lost(archive, cluster):
    ids, done = set(stored(cluster, archive.name)), threading.Event()

    def write(send):
        for number in count():
            with suppress(WriteBlocked):
                ids.add(send(str(number)))
            if done.wait(0.01):
                return

    def as_a_client(number):
        return cluster.request("PUT", archive.name, "_doc", number, body={"text": FOOTBALL})["_id"]

    def as_rootdex(number):
        assert Archive(archive.name, cluster).index([Article(f"r{number}", FOOTBALL)]).written == 1
        return f"r{number}"

    def search():
        reader = Archive(archive.name, cluster)
        while not done.wait(0.01):
            assert reader.search("enflasyon")["total"] > 0

    with ThreadPoolExecutor() as pool:
        clients = [pool.submit(write, as_a_client), pool.submit(write, as_rootdex)]
        clients.append(pool.submit(search))
        try:
            archive.rebuild()
        finally:
            done.set()
    for client in clients:
        client.result()
    assert len(ids) > 112
    assert_whole(archive, ids)


@pytest.mark.parametrize(
    ("method", "moment"),
    [("POST", "_bulk"), ("PUT", "_block/write"), ("POST", "/_aliases"), ("DELETE", "-000001")],
)
def test_a_killed_rebuild_is_cleared_by_the_next(archive, cluster, cluster_url, method, moment):
    ids = set(stored(cluster, archive.name))
    dying = Dying(cluster_url, lambda verb, path: verb == method and path.endswith(moment))
    with pytest.raises(Killed):
        Archive(archive.name, dying).rebuild()
    assert archive.search()["total"] == 110
    archive.rebuild()
    assert_whole(archive, ids)


@pytest.mark.parametrize("job", ["refresh", "correct"])
def test_the_next_write_lifts_a_killed_rebuilds_block(
    archive, cluster, cluster_url, monkeypatch, job
):
    with pytest.raises(Killed):
        Archive(archive.name, Dying(cluster_url, lambda _, path: path == "/_aliases")).rebuild()
    with pytest.raises(WriteBlocked):
        put(cluster, archive.name, "theirs", {"text": FOOTBALL})
    monkeypatch.setattr(store, "_REBUILD_PATIENCE", 0.1)
    archive.refresh() if job == "refresh" else archive.correct("tr-001", "kültür")
    assert put(cluster, archive.name, "theirs", {"text": FOOTBALL})["topic"] == "spor"


def test_a_refresh_that_a_rebuild_overtakes_leaves_nothing_to_repair(archive, cluster, cluster_url):
    put(cluster, archive.name, "new", {"text": FOOTBALL})
    rule = before(ending("_mget"), partial(archive.rebuild, "snowball"))
    with proxied(archive.name, cluster_url, rule) as (slow, _):
        slow.refresh()
    assert archive.refresh().written == 0
    assert_labelled(archive)


@pytest.mark.parametrize("moment", ["/_count", "/_bulk", "/_block/write", "/_aliases"])
def test_a_second_rebuild_overtakes_the_first_and_nothing_is_lost(
    archive, cluster, cluster_url, moment
):
    ids = {*stored(cluster, archive.name), "new"}

    def overtake():
        archive.rebuild()
        put(cluster, archive.name, "new", {"text": FOOTBALL})

    rule = before(ending(moment), overtake)
    with proxied(archive.name, cluster_url, rule) as (slow, _), pytest.raises(Overtaken):
        slow.rebuild()
    assert_whole(archive, ids)


def test_a_draft_that_goes_live_while_it_is_being_discarded_stays(archive, cluster, cluster_url):
    ids = set(stored(cluster, archive.name))
    at_swap, discarding = threading.Event(), threading.Event()

    def wait_for_the_second():
        at_swap.set()
        assert discarding.wait(60)

    def let_the_first_finish():
        discarding.set()
        first.result()

    def changes(request):
        return request.method != "GET"

    with (
        proxied(archive.name, cluster_url, before(ending("/_aliases"), wait_for_the_second)) as one,
        proxied(archive.name, cluster_url, before(changes, let_the_first_finish)) as two,
        ThreadPoolExecutor() as pool,
    ):
        first = pool.submit(one[0].rebuild)
        assert at_swap.wait(60)
        with pytest.raises(Overtaken):
            two[0].rebuild()
    assert indexes_of(cluster, archive.name) == [first.result().index]
    assert_whole(archive, ids)


def test_a_write_made_after_someone_lifts_the_block_is_not_lost(archive, cluster, cluster_url):
    ids = {*stored(cluster, archive.name), "tr-001"}

    def lift():
        cluster.request("PUT", archive.name, "_settings", body={"index.blocks.write": None})
        edit(cluster, archive.name, {"tr-001": {"text": "Zürafa"}})

    rule = before(lambda r: r.method == "PUT" and r.path.endswith("_settings"), lift)
    with proxied(archive.name, cluster_url, rule) as (slow, _), pytest.raises(Overtaken):
        slow.rebuild()
    assert archive.article("tr-001")["text"] == "Zürafa"
    assert_whole(archive, ids)


def test_a_refused_swap_is_undone_and_one_whose_reply_is_lost_counts(archive, cluster, cluster_url):
    ids = {*stored(cluster, archive.name), "probe"}
    with proxied(archive.name, cluster_url, once(Answer(400), "/_aliases")) as (flaky, proxy):
        with pytest.raises(RootdexError, match="injected"):
            flaky.rebuild()
        assert_whole(archive, ids - {"probe"})
        proxy.rule = once(Cut(), "/_aliases")
        assert flaky.rebuild().articles == 111
    assert_whole(archive, ids)


def test_the_users_aliases_move_and_a_template_adds_none(archive, cluster, cluster_url):
    name, sports = archive.name, {"filter": {"term": {"category": "spor"}}}
    cluster.request("PUT", f"{name}-000001", "_alias", f"{name}-sports", body=sports)
    template = {"index_patterns": [f"{name}-*"], "template": {"aliases": {name: {}}}}
    cluster.request("PUT", "_index_template", name, body=template)
    try:
        assert archive.rebuild().articles == 110
    finally:
        cluster.request("DELETE", "_index_template", name)
    assert len(stored(cluster, f"{name}-sports")) == 18


def test_a_bad_strategy_or_the_users_own_block_stops_it_at_once(archive, cluster):
    with pytest.raises(RootdexError, match="nonsense"):
        archive.rebuild("nonsense")
    cluster.request("PUT", archive.name, "_block", "write")
    with pytest.raises(WriteBlocked):
        archive.rebuild()
    with pytest.raises(WriteBlocked):
        put(cluster, archive.name, "new", {})
    assert indexes_of(cluster, archive.name) == [f"{archive.name}-000001"]


def test_a_read_ends_when_its_thread_is_killed(archive, cluster_url):
    dying = Dying(cluster_url, lambda _, path: path.endswith("/_search"))
    with pytest.raises(Killed):
        list(Archive(archive.name, dying).export())


def test_a_reader_that_has_not_noticed_the_swap_still_finds_words(archive, cluster, monkeypatch):
    monkeypatch.setattr("rootdex.indexer.archive_view._RECHECK_SECONDS", 3600)
    reader = Archive(archive.name, cluster)
    expected = archive.search("enflasyon")["total"]
    assert reader.search("maç")["total"]
    archive.rebuild()
    assert reader.search("enflasyon")["total"] == expected > 0
