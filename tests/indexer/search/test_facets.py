"""Counts are checked against the articles themselves, and against each value's own filter."""

import json
import random
from collections import Counter
from pathlib import Path
from uuid import uuid4

import pytest
from hypothesis import given, settings, strategies as st

from rootdex.classifier import TooFewCategories
from rootdex.cli.search_results import show_search
from rootdex.indexer import Archive, Archives, Article, BadQuery, Sizing, category_tree
from rootdex.indexer.search import column_counts, part
from support.archives import edit, put
from support.releases import FORMAT_1, release
from support.servers import delete_named

# Each spelling, and the value that it is.
CITIES = {"İzmir": "İzmir", "izmir": "İzmir", "Aydın": "Aydın", "AYDIN": "Aydın", "a.b*": "a.b*"}
SECTIONS = ["spor/futbol", "spor/futbol/kadın", "spor/tenis", "sporcu", "dunya", "ekonomi"]
WORDS = ["deprem", "seçim", "faiz"]


def made(prefix, count):
    dice = random.Random(prefix)
    for number in range(count):
        yield {
            "id": f"{prefix}{number}",
            "text": " ".join(dice.sample(WORDS, 2)),
            "category": dice.sample(SECTIONS, dice.randint(1, 2)),
            "city": dice.choices(list(CITIES), [9, 1, 9, 1, 3], k=dice.randint(0, 3)),
            "by": {"name": dice.choice(["Ali", "Ali Veli", "Ayşe Öztürk"])},
            "tags": dice.sample([f"etiket {n}" for n in range(30)], dice.randint(0, 2)),
        }


def as_article(record):
    extra = {name: record[name] for name in ("city", "by", "tags")}
    return Article(record["id"], record["text"], "", tuple(record["category"]), extra=extra)


def adopt_untrained(archive):
    with pytest.raises(TooFewCategories):
        archive.adopt("tr")


def values_of(record, column):
    if column == "city":
        return {CITIES[each] for each in record["city"]}
    if column == "tags":
        return set(record["tags"] or record.get("predicted_tags", ()))
    if column == "topic":
        paths = [each.split("/") for each in record["category"]]
        return {"/".join(path[: n + 1]) for path in paths for n in range(len(path))}
    return {record["by"]["name"]}


@pytest.fixture(scope="module")
def kinds(cluster):
    """By kind: what is searched, and the records that it holds."""
    name = f"test-{uuid4().hex[:12]}"
    own, records = Archive(f"{name}-own", cluster), list(made("a", 70))
    own.index(map(as_article, records[:60]), "tr", sizing=Sizing(shards=3))
    for record in records[60:]:
        put(cluster, own.name, record["id"], record)
    changes = {f"a{n}": {"city": ["Aydın"], "tags": []} for n in range(3)}
    changes |= {f"a{n}": {"predicted_tags": ["etiket 1", "tahmin"]} for n in range(3, 30)}
    edit(cluster, own.name, changes)
    records = [record | changes.get(record["id"], {}) for record in records]

    adopted, theirs = Archive(f"{name}-cms", cluster), list(made("b", 40))
    mapped = {"city": {"type": "keyword"}, "topic": {"type": "keyword"}}
    body = {"settings": {"number_of_shards": 2}, "mappings": {"properties": mapped}}
    cluster.request("PUT", adopted.name, body=body)
    put(cluster, adopted.name, "b0", theirs[0] | {"category": "dunya"})
    adopt_untrained(adopted)
    for record in theirs:
        put(cluster, adopted.name, record["id"], record)
    edit(cluster, adopted.name, {f"b{n}": {"rootdex_predicted_tags": "tahmin"} for n in range(20)})
    theirs[:20] = [record | {"predicted_tags": ["tahmin"]} for record in theirs[:20]]
    both = Archives([own, adopted])
    yield {"own": (own, records), "adopted": (adopted, theirs), "both": (both, records + theirs)}
    delete_named(cluster, name)


CHOICES = {
    "city": ["İZMİR", "aydın", "a.b*"],
    "by.name": ["Ali", "ali veli"],
    "tags": ["Etiket 1", "tahmin"],
    "topic": ["spor", "SPOR/futbol", "dunya"],
}


def plain(value):
    return value.replace("İ", "i").lower().replace("ı", "i")


@settings(max_examples=25)
@given(
    st.sampled_from(["own", "adopted", "both"]),
    st.sampled_from(["", *WORDS]),
    st.fixed_dictionaries(
        {}, optional={c: st.sets(st.sampled_from(v), min_size=1) for c, v in CHOICES.items()}
    ),
)
def test_every_facet_is_exact_under_the_other_filters(kinds, kind, word, filters):
    def passing(less=None):
        return [
            record
            for record in records
            if word in record["text"]
            and all(
                {*map(plain, values_of(record, column))} & {*map(plain, values)}
                for column, values in filters.items()
                if column != less
            )
        ]

    archive, records = kinds[kind]
    where = {column: values for column, values in filters.items() if column != "topic"}
    result = archive.search(
        word, categories=filters.get("topic"), where=where, facets=list(CHOICES), facet_size=99
    )
    assert result["total"] == len(passing())
    for column in CHOICES:
        expected = Counter(plain(v) for each in passing(column) for v in values_of(each, column))
        assert {plain(v): n for v, n in result["facets"][column].items() if n} == expected


@pytest.mark.parametrize("kind", ["own", "adopted", "both"])
def test_a_long_list_is_cut_and_searched_even_past_one_reply(kinds, kind, monkeypatch):
    archive, records = kinds[kind]
    expected = Counter(tag for record in records for tag in values_of(record, "tags"))
    monkeypatch.setattr(part, "_MOST_VALUES", 6)
    monkeypatch.setattr(column_counts, "_PAGE", 7)
    result = archive.search(facets=["tags", "city"], facet_size=3, size=0)
    assert (
        list(result["facets"]["tags"].items())
        == sorted(expected.items(), key=column_counts.by_count)[:3]
    )
    assert result["more"] == {"tags": len(expected) - 3, "city": 0}
    assert set(result["facets"]["city"]) == set(CITIES.values())
    found = archive.search(facets="by.name", facet_search="OZTU")["facets"]["by.name"]
    assert list(found) == ["Ayşe Öztürk"]
    chosen = archive.search(facets="tags", facet_size=0, where={"tags": ["TAHMİN", "yok"]})
    assert chosen["facets"]["tags"] == {"tahmin": expected["tahmin"], "yok": 0}


def test_fields_that_the_engine_cannot_count_are_read(cluster, index_name):
    people = {"type": "nested", "properties": {"name": {"type": "keyword"}}}
    mapped = {name: {"type": "text"} for name in ("text", "category", "desk")}
    mapped |= {"people": people, "page": {"type": "integer"}, "free": {"type": "boolean"}}
    cluster.request("PUT", index_name, body={"mappings": {"dynamic": False, "properties": mapped}})
    archive = Archive(index_name, cluster)
    adopt_untrained(archive)
    for number, name in enumerate(["Ayşe", "Ayşe", "AYŞE", "Can"]):
        source = {"desk": name, "people": [{"name": name}] * 2, "unmapped": name}
        put(cluster, index_name, str(number), source | {"page": number // 3, "free": number < 3})
    columns = ["desk", "people.name", "unmapped", "page", "free"]
    facets = archive.search(facets=columns)["facets"]
    assert [list(facets[each].items()) for each in columns] == [
        *[[("Ayşe", 3), ("Can", 1)]] * 3,
        [("0", 3), ("1", 1)],
        [("true", 3), ("false", 1)],
    ]
    for column in columns:
        assert archive.search(where={column: next(iter(facets[column]))})["total"] == 3


@pytest.mark.parametrize("kind", ["own", "adopted", "both"])
def test_columns_are_listed_and_unknown_names_get_the_nearest(kinds, kind):
    archive, _ = kinds[kind]
    assert {each["name"] for each in archive.columns() if each["is_facet"]} == {
        "tags",
        "city",
        "by.name",
    }
    result = archive.search(categories=["ekonmi", "dünya", "spor"], where={"cty": "x", "city": "x"})
    assert [tuple(each.values()) for each in result["unknown"]] == [
        ("category", "ekonmi", "ekonomi"),
        ("category", "dünya", "dunya"),
        ("column", "cty", "city"),
    ]
    with pytest.raises(BadQuery, match="Did you mean 'city'"):
        archive.search(facets="citi")


@settings(max_examples=8)
@given(st.text(st.sampled_from('aIı İ.*+?"\\[]()|@#&<>~=/'), min_size=1, max_size=8))
def test_names_and_values_stay_text(kinds, text):
    archive, _ = kinds["both"]
    for options in (
        {"categories": f"x{text}"},
        {"where": [("city", f"{text}x")]},
        {"where": [(f"by.^{text}", "Ali")]},
    ):
        assert archive.search(**options, facets="city", facet_search=text)["total"] == 0
    with pytest.raises(BadQuery, match="Unknown facet"):
        archive.search(facets=f"x{text}")


def test_an_archive_of_the_first_release_is_counted_too(cluster, cluster_url, index_name, tmp_path):
    records = [record | {"category": None} for record in made("c", 20)]
    (file := tmp_path / "old.jsonl").write_text("\n".join(map(json.dumps, records[:15])))
    release(FORMAT_1, tmp_path)("index", file, "-l", "tr", "-i", index_name, "--url", cluster_url)
    for record in records[15:]:
        put(cluster, index_name, record["id"], record)
    archive = Archive(index_name, cluster)
    result = archive.search(facets=["city", "tags"], facet_size=99, fold=True)
    for column, counts in result["facets"].items():
        assert counts == Counter(value for each in records for value in values_of(each, column))
    assert archive.search(where="city=aydın")["total"] == result["facets"]["city"]["Aydın"]
    assert {"name": "city", "is_facet": True} in archive.columns()
    assert (result["stories"], archive.complete("dep")) == (20, [])
    assert archive.related("c0")


def test_the_command_shows_the_tree_the_cut_and_the_nearest(kinds, capsys):
    result = kinds["own"][0].search(categories="ekonmi", facets=["topic", "date"], fold=True)
    show_search(result)
    show_search(kinds["own"][0].search(facets=["topic", "city"], facet_size=1, size=0))
    shown, counts = capsys.readouterr().out, result["facets"]["topic"]
    assert (
        "0 stories in 0 articles\nThe archive has no category 'ekonmi'. Did you mean 'ekonomi'?"
        in shown
    )
    assert (
        f"\n  spor {counts['spor']}\n    spor/futbol {counts['spor/futbol']}\n      spor/" in shown
    )
    assert shown.endswith(" | and 2 more\n")


def test_the_documented_aggregation_runs(kinds, cluster):
    page = (Path(__file__).parents[3] / "docs" / "search.md").read_text("utf-8")
    body = page.split("```json")[2].partition("```")[0].replace("author=", "by.name=")
    archive, _ = kinds["own"]
    reply = cluster.request("POST", archive.name, "_search", body=body.encode())
    indexed = (each for each in made("a", 60) if "İzmir" in each["city"])
    counts = {
        each["key"]: each["doc_count"] for each in reply["aggregations"]["authors"]["buckets"]
    }
    assert counts == Counter(f"by.name={each['by']['name']}" for each in indexed)


def test_sub_sections_follow_their_parent():
    counts = {"spor": 9, "dunya": 5, "Spor/futbol": 4, "spor/tenis": 3, "spor/futbol/kadın": 1}
    assert [(name, depth) for name, depth, _ in category_tree(counts)] == [
        ("spor", 0), ("Spor/futbol", 1), ("spor/futbol/kadın", 2), ("spor/tenis", 1), ("dunya", 0),
    ]  # fmt: skip
