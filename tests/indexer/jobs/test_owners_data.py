"""An adopted index's values, versions and mapping are its owner's."""

import pytest

from rootdex.indexer import Archive, exact_json
from rootdex.indexer.cluster import Conflict
from support.archives import FOOTBALL, before, ending, proxied, put, samples

VALUES = '"price": 1.10, "sum": 12345678901234567.89,'
VALUES += ' "n": {"big": 123456789012345678901234567890, "e": 1E3, "s": "\\u00e7"}'


def save(cluster, name, number, version, values=VALUES):
    article = samples()[number]
    known = exact_json.dumps({"text": article.text, "category": list(article.categories)})
    body = known[:-1] + f", {values}}}".encode()
    cluster.request(
        "PUT", name, "_doc", str(number), body=body, version=version, version_type="external"
    )


def raw(cluster, name, number):
    found = cluster.request("GET", name, "_doc", str(number), parse=exact_json.members)
    return int(bytes(found["_version"])), {
        k: bytes(v) for k, v in exact_json.members(found["_source"]).items()
    }


@pytest.fixture
def theirs(cluster, index_name):
    properties = {
        "text": {"type": "text", "term_vector": "with_positions_offsets"},
        "category": {"type": "keyword"},
    }
    body = {"mappings": {"dynamic": False, "properties": properties}, "aliases": {index_name: {}}}
    cluster.request("PUT", f"{index_name}-v1", body=body)
    return index_name


def test_values_and_versions_last_through_every_job(cluster, theirs):
    for number in range(30):
        save(cluster, theirs, number, 5)
    version, original = raw(cluster, theirs, 0)
    del original["category"]
    archive = Archive(theirs, cluster)
    jobs = (
        lambda: archive.adopt("tr"),
        lambda: archive.correct("0", "yerel"),
        lambda: archive.refresh(classifier="centroid", force=True),
        archive.rebuild,
        lambda: archive.refresh(classifier="nb", force=True),
    )
    for job in jobs:
        job()
        now, members = raw(cluster, theirs, 0)
        assert now == version and members.items() >= original.items() and "topic" in members
    with pytest.raises(Conflict):
        save(cluster, theirs, 0, 4)
    save(cluster, theirs, 0, 6)


def test_their_final_pipeline_runs_once_and_versions_last(cluster, theirs):
    stamp = {"append": {"field": "stamps", "value": "x"}}
    cluster.request("PUT", "_ingest", "pipeline", f"{theirs}-stamp", body={"processors": [stamp]})
    cluster.request("PUT", theirs, "_settings", body={"final_pipeline": f"{theirs}-stamp"})
    for number in range(30):
        save(cluster, theirs, number, 5, '"views": 1')
    archive = Archive(theirs, cluster)
    archive.adopt("tr")
    archive.correct("0", "yerel")
    version, members = raw(cluster, theirs, 0)
    assert (version, members["stamps"], members["topic"]) == (5, b'["x"]', b'"yerel"')
    assert "rootdex_own_write" not in members
    assert put(cluster, theirs, "new", {"text": FOOTBALL})["stamps"] == ["x"]


def test_a_rebuild_keeps_term_vectors_and_a_field_that_is_mapped_meanwhile(
    cluster, cluster_url, theirs
):
    def map_and_write():
        cluster.request(
            "PUT", theirs, "_mapping", body={"properties": {"city": {"type": "keyword"}}}
        )
        put(cluster, theirs, "new", {"text": FOOTBALL, "city": "Van"})

    for number in range(30):
        save(cluster, theirs, number, 1)
    Archive(theirs, cluster).adopt("tr")
    with proxied(theirs, cluster_url, before(ending("/_block/write"), map_and_write)) as (slow, _):
        index = slow.rebuild().index
    mapped = cluster.request("GET", index, "_mapping")[index]["mappings"]["properties"]
    assert mapped["text"]["term_vector"] == "with_positions_offsets"
    assert (
        cluster.request("GET", theirs, "_count", body={"query": {"term": {"city": "Van"}}})["count"]
        == 1
    )
