import pytest

from rootdex.analysis.errors import RootdexError
from rootdex.indexer import Archive
from rootdex.indexer.cluster import Action, WriteBlocked, bulk, scroll
from support.archives import (
    FOOTBALL,
    Dying,
    Killed,
    assert_labelled,
    before,
    edit,
    ending,
    indexes_of,
    parameters,
    proxied,
    put,
    samples,
    stored,
    writes,
)

TEXT, KEYWORD = {"type": "text"}, {"type": "keyword"}
FLAT = {"head": TEXT, "body": TEXT, "section": KEYWORD}
PATHS = {"title": "head", "text": "body", "category": "section"}
INSIDE = {role: f"story.{path}" for role, path in PATHS.items()}
ADDED = {
    "predicted_category",
    "confidence",
    "model_version",
    "other_language",
    "predicted_tags",
    "topic",
    "rootdex",
}
SHAPES = {
    "flat": (FLAT, PATHS, lambda flat: flat),
    "object": ({"story": {"properties": FLAT}}, INSIDE, lambda flat: {"story": flat}),
    "nested": (
        {"story": {"type": "nested", "properties": FLAT}},
        INSIDE,
        lambda flat: {"story": [{name: value} for name, value in flat.items()]},
    ),
    "dotted": (
        {"story": {"properties": FLAT}},
        INSIDE,
        lambda flat: {f"story.{name}": value for name, value in flat.items()},
    ),
}


def make_index(cluster, name, mappings=(), shape=lambda flat: flat, routed=False, **body):
    """The samples as another program keeps them."""
    body["mappings"] = {"properties": FLAT, **dict(mappings)}
    cluster.request("PUT", name, body=body)
    actions = [
        Action(
            "index",
            a.id,
            shape({"head": a.title, "body": a.text, "section": list(a.categories)}),
            {"routing": f"desk{number % 7}"} if routed else None,
        )
        for number, a in enumerate(samples())
    ]
    assert bulk(cluster, name, actions, refresh=True).written == 110
    return Archive(name, cluster)


def without(sources, names):
    return {key: {n: v for n, v in each.items() if n not in names} for key, each in sources.items()}


def routings(cluster, name):
    return {hit["_id"]: hit.get("_routing") for page in scroll(cluster, name, {}) for hit in page}


@pytest.mark.parametrize("kind", SHAPES)
def test_any_shape_is_labelled_in_place_and_rebuilt_unchanged(cluster, index_name, kind):
    properties, paths, shape = SHAPES[kind]
    mappings = {"properties": properties, "dynamic": "strict", "_meta": {"owner": "cms"}}
    archive = make_index(cluster, index_name, mappings, shape)
    given = stored(cluster, index_name)
    assert archive.adopt("tr", **paths).written == 110
    assert without(stored(cluster, index_name), ADDED) == given
    assert archive.refresh().written == 0
    assert archive.search("enflasyon")["facets"]["topic"]["ekonomi"] > 0
    found = archive.search("öğrenci")["total"]

    report = archive.rebuild(replace_index=True)
    assert without(stored(cluster, index_name), {*ADDED, "roots"}) == given
    assert without(stored(cluster, report.original), ADDED) == given
    assert archive.search("öğrenci")["total"] > found
    mapping = cluster.request("GET", index_name, "_mapping")[report.index]["mappings"]
    assert (mapping["_meta"]["owner"], mapping["dynamic"]) == ("cms", "strict")
    assert archive.refresh().written == 0
    assert put(cluster, index_name, "new", shape({"body": FOOTBALL}))["topic"] == "spor"
    assert put(cluster, index_name, "new", shape({"section": "Kültür"}))["topic"] == "kültür"
    assert_labelled(archive)


def test_required_routing_is_kept_by_every_command(cluster, cluster_url, index_name):
    mappings, settings = {"_routing": {"required": True}}, {"number_of_shards": 3}
    archive = make_index(cluster, index_name, mappings, routed=True, settings=settings)
    given = routings(cluster, index_name)
    archive.adopt("tr", **PATHS)
    assert archive.correct("tr-001", "kültür")["topic"] == "kültür"
    assert stored(cluster, index_name)["tr-001"]["section"] == ["kültür"]
    cluster.request("PUT", index_name, "_doc", "gone", body={"body": FOOTBALL}, routing="x")
    assert archive.delete(["gone"]) == []

    def change():
        put(cluster, index_name, "new", {"body": FOOTBALL}, routing="y")
        cluster.request("DELETE", index_name, "_doc", "tr-002", routing=given.pop("tr-002"))

    with proxied(index_name, cluster_url, before(ending("/_block/write"), change)) as (slow, _):
        slow.rebuild("surface", replace_index=True)
    assert routings(cluster, index_name) == given | {"new": "y"}
    assert_labelled(archive)


def test_an_article_whose_routing_changes_during_a_rebuild_is_kept(
    cluster, cluster_url, index_name
):
    make_index(cluster, index_name, routed=True).adopt("tr", **PATHS)
    expected = routings(cluster, index_name) | {"tr-001": "other"}

    def move():
        put(cluster, index_name, "tr-001", {"body": FOOTBALL}, routing="other")

    with proxied(index_name, cluster_url, before(ending("/_block/write"), move)) as (slow, _):
        slow.rebuild("surface", replace_index=True)
    assert routings(cluster, index_name) == expected


def test_replicas_that_copy_segments_are_not_read_since_they_lag(cluster, cluster_url, index_name):
    if cluster.request("GET")["version"].get("distribution") != "opensearch":
        pytest.skip("only OpenSearch has segment replication")
    make_index(cluster, index_name, settings={"replication.type": "SEGMENT", "number_of_shards": 2})
    with proxied(index_name, cluster_url) as (archive, proxy):
        archive.adopt("tr", **PATHS)
        assert archive.rebuild("surface", replace_index=True).articles == 110
    paths = (f"/{index_name}/_search", f"/{index_name}/_count")
    reads = [request for request in proxy.requests if request.path in paths]
    assert {parameters(request).get("preference") for request in reads} == {"_primary"}


def test_the_users_pipelines_run_once_on_each_document(cluster, index_name):
    settings = {}
    for kind in ("default", "final"):
        counting = {"script": {"source": f"ctx.{kind}_runs = (ctx.{kind}_runs ?: 0) + 1"}}
        moving = {"rename": {"field": kind, "target_field": "body", "ignore_missing": True}}
        name = settings[f"{kind}_pipeline"] = f"{index_name}-{kind}"
        cluster.request("PUT", "_ingest", "pipeline", name, body={"processors": [counting, moving]})
    archive = make_index(cluster, index_name, settings=settings)

    def check(kind):
        assert put(cluster, index_name, kind, {kind: FOOTBALL})["predicted_category"]
        sources = stored(cluster, index_name).values()
        assert {(each["default_runs"], each["final_runs"]) for each in sources} == {(1, 1)}

    archive.adopt("tr", **PATHS)
    archive.adopt("tr")
    check("default")
    labels = {a.id: {"section": a.categories[0][::-1]} for a in samples() if a.categories}
    edit(cluster, index_name, labels)
    assert archive.refresh().moved == 111
    archive.rebuild("surface", replace_index=True)
    check("final")


@pytest.mark.parametrize("dynamic", [True, False])
def test_fields_with_rootdexs_names_are_never_touched(cluster, index_name, dynamic):
    theirs = {"topic": "t", "confidence": "high", "predicted_category": "p", "roots": ["r"]}
    theirs |= {"model_version": {"major": 2}, "corrected_at": "never"}
    archive = make_index(cluster, index_name, {"dynamic": dynamic}, lambda flat: flat | theirs)
    archive.adopt("tr", **PATHS)
    put(cluster, index_name, "new", {"body": FOOTBALL} | theirs)
    archive.correct("tr-001", "kültür")
    archive.rename_categories(["spor"], "futbol")
    archive.rebuild("surface", replace_index=True)
    assert (
        put(cluster, index_name, "later", {"body": FOOTBALL} | theirs)["rootdex_topic"] == "futbol"
    )
    assert all(each | theirs == each for each in stored(cluster, index_name).values())
    assert_labelled(archive)


def test_a_rename_changes_the_facet_and_not_the_users_field(cluster, index_name):
    properties, _, shape = SHAPES["nested"]
    archive = make_index(cluster, index_name, {"properties": properties}, shape)
    given = stored(cluster, index_name)
    archive.adopt("tr", **INSIDE)
    archive.rename_categories(["spor"], "futbol")
    assert archive.categories()["futbol"]["editor"] == 18
    with pytest.raises(RootdexError, match="inside a list"):
        archive.correct("tr-001", "kültür")
    assert without(stored(cluster, index_name), ADDED) == given


def test_an_alias_moves_and_its_index_is_kept_read_only(cluster, index_name):
    original, sports = f"{index_name}-v1", {"filter": {"term": {"section": "spor"}}}
    aliases = {index_name: {"is_write_index": True}, f"{index_name}-sports": sports}
    make_index(cluster, original, aliases=aliases)
    with pytest.raises(RootdexError, match=f"Adopt {original} itself"):
        Archive(f"{index_name}-sports", cluster).adopt("tr", **PATHS)
    archive = Archive(index_name, cluster)
    archive.adopt("tr", **PATHS)
    assert archive.rebuild("surface").original == original
    assert archive.rebuild().original is None
    assert (len(stored(cluster, original)), len(stored(cluster, f"{index_name}-sports"))) == (
        110,
        18,
    )
    with pytest.raises(WriteBlocked):
        put(cluster, original, "stray", {"body": FOOTBALL})
    assert len(indexes_of(cluster, index_name)) == 2


def test_a_killed_replacement_leaves_one_copy_after_the_next(cluster, cluster_url, index_name):
    archive = make_index(cluster, index_name)
    archive.adopt("tr", **PATHS)
    with pytest.raises(RootdexError, match="--replace"):
        archive.rebuild()
    dying = Dying(cluster_url, lambda method, path: path == "/_aliases")
    with pytest.raises(Killed):
        Archive(index_name, dying).rebuild("surface", replace_index=True)
    report = archive.rebuild("surface", replace_index=True)
    assert indexes_of(cluster, index_name) == sorted([report.index, report.original])
    with pytest.raises(RootdexError, match="is a copy of"):
        Archive(report.original, cluster).refresh()


def test_adopting_again_finishes_a_killed_run_and_adds_a_field(cluster, cluster_url, index_name):
    mappings = {"properties": FLAT | {"day": {"type": "date"}, "head": KEYWORD}}
    archive = make_index(cluster, index_name, mappings, lambda flat: flat | {"day": "2025-03-04"})
    with pytest.raises(Killed):
        Archive(index_name, Dying(cluster_url, lambda _, path: "_ingest" in path)).adopt(
            "tr", **PATHS
        )
    archive.adopt("tr")
    assert put(cluster, index_name, "new", {"body": FOOTBALL})["topic"] == "spor"
    archive.rebuild("surface", replace_index=True)
    archive.adopt("tr", date="day")
    assert archive.search("", date_from="2025-03")["total"] == 110
    assert archive.article("tr-001")["title"] == samples()[0].title
    exact = {"query": {"term": {"head": samples()[0].title}}}
    assert cluster.request("POST", index_name, "_count", body=exact)["count"] == 1


@pytest.mark.parametrize(
    ("mappings", "paths", "cause"),
    [
        ({"_source": {"enabled": False}}, {}, "whole _source"),
        ({"_source": {"excludes": ["head"]}}, {}, "whole _source"),
        ({"_source": {"includes": ["body", "section"]}}, {}, "whole _source"),
        ({"properties": FLAT | {"rootdex": KEYWORD}}, {}, "would overwrite"),
        ({}, {"text": "bdy"}, r"--text-field. Its fields are: body \(text\)"),
        ({}, {"category": None}, "--category-field"),
        ({}, {"date": "head"}, "--date-field"),
    ],
)
def test_a_refusal_changes_nothing(cluster, cluster_url, index_name, mappings, paths, cause):
    make_index(cluster, index_name, mappings)
    with (
        proxied(index_name, cluster_url) as (archive, proxy),
        pytest.raises(RootdexError, match=cause),
    ):
        archive.adopt("tr", **PATHS | paths)
    assert writes(proxy) == []


def test_no_other_command_touches_an_index_that_is_not_rootdexs(cluster, cluster_url, index_name):
    make_index(cluster, index_name)
    make_index(cluster, f"{index_name}-b-000001")
    with proxied(index_name, cluster_url) as (archive, proxy):
        commands = [
            lambda: archive.index(samples(), "tr"),
            archive.refresh,
            archive.roll_back,
            lambda: archive.rebuild(replace_index=True),
            lambda: archive.delete(["tr-001"]),
            lambda: archive.correct("tr-001", "spor"),
            lambda: archive.rename_categories(["spor"], "futbol"),
        ]
        for command in commands:
            with pytest.raises(RootdexError, match="rootdex adopt"):
                command()
        with pytest.raises(RootdexError, match="choose another name"):
            Archive(f"{index_name}-b", archive.cluster).index(samples(), "tr")
    assert writes(proxy) == []
