"""A real node with the settings of a hosted cluster."""

import pytest

from rootdex.indexer import Archive, Sizing
from rootdex.indexer.cluster import Action, Cluster, ClusterError, bulk, create_index, indexes
from rootdex.indexer.jobs.doctor_checks import Trial
from support.archives import FOOTBALL, assert_labelled, put, samples
from support.servers import named, temporary_node

ZONES = {
    "node.attr.zone": "a",
    "cluster.routing.allocation.awareness.attributes": "zone",
    "cluster.routing.allocation.awareness.force.zone.values": "a,b,c",
    "cluster.routing.allocation.awareness.balance": "true",
}
NO_INGEST = {"node.roles": "cluster_manager,data"}


@pytest.fixture(scope="module")
def hosted():
    with temporary_node(remote_store=True, settings=ZONES | NO_INGEST) as node:
        yield Cluster([node.start().url])


def test_an_archive_under_forced_zones_on_remote_store_with_no_ingest_node(hosted):
    trial = Trial()
    archive = Archive("news", hosted.reporting_to(trial))
    with pytest.raises(ClusterError, match="--replicas 2"):
        archive.index(samples(), "tr", strategy="surface", sizing=Sizing(replicas=1))
    assert named(hosted, "news") == []

    archive.index(samples(), "tr", strategy="surface")
    put(hosted, "news", "theirs", {"text": FOOTBALL})
    rebuilt = archive.rebuild().index
    settings = hosted.request("GET", "news", "_settings")[rebuilt]["settings"]["index"]
    assert (settings["remote_store"]["enabled"], settings["auto_expand_replicas"]) == (
        "true",
        "0-2",
    )
    archive.refresh()
    assert archive.article("theirs")["topic"] == "spor"
    assert_labelled(archive)
    (note,) = trial.notes
    assert "node.roles" in note


def test_an_adopted_index_is_cloned_under_forced_zones(hosted):
    create_index(hosted, "theirs", {"settings": {"number_of_replicas": 2}})
    labelled = (a for a in samples() if a.categories)
    actions = [Action("index", a.id, {"text": a.text, "category": a.categories}) for a in labelled]
    bulk(hosted, "theirs", actions)
    archive = Archive("theirs", hosted)
    archive.adopt("tr")
    original = archive.rebuild("surface", replace_index=True).original
    assert hosted.request("GET", original, "_count")["count"] == len(actions)


def test_an_index_that_no_node_may_hold_is_explained_and_removed(hosted, monkeypatch):
    monkeypatch.setattr(indexes, "_PLACING_TIME", "1s")
    settings = {"auto_expand_replicas": "0-1"}
    with pytest.raises(ClusterError, match=r"No node may hold lost.*require"):
        create_index(hosted, "lost", {"settings": settings | {"routing.allocation.require.a": "b"}})
    assert named(hosted, "lost") == []
