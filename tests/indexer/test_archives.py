"""Several archives against each one's own results."""

import random
from collections import Counter
from datetime import date, timedelta
from itertools import pairwise
from uuid import uuid4

import pytest
from hypothesis import given, settings, strategies as st

from rootdex.analysis import RootdexError
from rootdex.indexer import Archive, Archives, Article, BadQuery, NoSuchArchive, Query, Sizing
from rootdex.indexer.cluster import Action, bulk
from rootdex.indexer.search.periods import MOST_PERIODS, periods_in
from support.servers import delete_named

FACETS = ("topic", "labelled_by", "date")


def articles(words, categories, days):
    """The ids are the same in every archive, and many dates and scores tie."""
    pick = random.Random(days)
    return [
        Article(
            f"a{number:02}",
            " ".join(pick.sample([*words, "radar", "film"], 3)),
            categories=pick.choice([(), *((name,) for name in categories), categories[:2]]),
            date=pick.choice([None, "2025-03-01", str(date(2025, 1, 1) + timedelta(day))]),
            extra={"desk": pick.choice("xy")},
        )
        for number, day in enumerate(pick.choices(range(days), k=24))
    ]


@pytest.fixture(scope="module")
def archives(cluster):
    stem = f"test-{uuid4().hex[:12]}"
    turkish, basque, adopted = (Archive(f"{stem}-{name}", cluster) for name in ("tr", "eu", "old"))
    try:
        alone = Article("alone", "zeytin limon", extra={"language": "Türkçe"})
        words = ["kitaplar", "kitabı", "okul", "deniz"]
        turkish.index(
            [*articles(words, ("Spor", "kültür"), 30), alone], "tr", sizing=Sizing(shards=2)
        )
        words = ["etxeak", "etxean", "mendia", "denis"]
        basque.index(articles(words, ("spor", "kultura"), 900), "eu")
        # It has other field names, no dates, and a `topic` of its own.
        kinds = {"body": "text", "section": "keyword", "desk": "keyword", "topic": "keyword"}
        properties = {name: {"type": kind} for name, kind in kinds.items()}
        cluster.request("PUT", adopted.name, body={"mappings": {"properties": properties}})
        actions = [
            Action("index", a.id, {"body": a.text, "section": list(a.categories), **a.extra})
            for a in articles(["okul", "vapur"], ("SPOR", "yerel"), 5)
        ]
        bulk(cluster, adopted.name, actions, refresh=True)
        adopted.adopt("tr", text="body", category="section")
        yield Archives([turkish, basque, adopted])
    finally:
        delete_named(cluster, stem)


def keys(hits):
    return [(hit["archive"], hit["id"]) for hit in hits]


def own_result(archive, query):
    """An archive without dates refuses what it takes beside others."""
    if archive.name.endswith("old"):
        if query.has_dates:
            query = Query.of(query, date_from=None, where={"id": "none"})
        if query.sort in ("newest", "oldest"):
            query = Query.of(query, sort="confidence")
    return archive.search(Query.of(query, size=100))


QUERIES = st.builds(
    lambda **options: Query(facets=FACETS, **options),
    text=st.sampled_from(["", "radar", "kitap", "etxe OR okul", "film -radar"]),
    categories=st.sampled_from([(), "sPOR", ("kultura", "KÜLTÜR")]),
    date_from=st.sampled_from([None, None, "2025-01-20"]),
    where=st.sampled_from([(), "desk=x"]),
    labelled_by=st.sampled_from([None, None, "editor", "model"]),
    sort=st.sampled_from(["relevance", "newest", "oldest", "confidence"]),
    size=st.integers(4, 12),
)


@given(QUERIES)
@settings(max_examples=30)
def test_the_result_is_that_of_each_archive_merged(archives, query):
    own = {archive.name: own_result(archive, query) for archive in archives}
    whole = archives.search(query, size=100)
    assert whole["archives"] == {name: each["total"] for name, each in own.items()}
    assert whole["total"] == len(whole["hits"]) == sum(whole["archives"].values())
    assert whole["uncategorised"] == sum(each["uncategorised"] for each in own.values())
    for facet in ("topic", "labelled_by"):
        summed = Counter()
        for each in own.values():
            summed.update({name.lower(): n for name, n in each["facets"][facet].items()})
        assert {name.lower(): n for name, n in whole["facets"][facet].items()} == summed
    for archive in archives:
        origin = {"archive": archive.name, "language": archive.language}
        found = [hit for hit in whole["hits"] if hit["archive"] == archive.name]
        expected = [hit | origin for hit in own[archive.name]["hits"]]
        if archive.name.endswith("old") and query.sort in ("newest", "oldest"):
            expected.sort(key=lambda hit: hit["id"])
        assert [(h["id"], h["highlights"], h["language"]) for h in found] == [
            (h["id"], h["highlights"], h["language"]) for h in expected
        ]

    days = [hit["date"] for hit in archives.search(query, date_from=None, size=100)["hits"]]
    counts = [
        sum(p["from"] <= day <= p["to"] for day in days if day) for p in whole["facets"]["date"]
    ]
    assert counts == [period["count"] for period in whole["facets"]["date"]]
    assert sum(counts) == len(list(filter(None, days)))

    if query.sort != "relevance":
        field, last = ("confidence", 2) if query.sort == "confidence" else ("date", "9")
        values = [hit[field] or ("" if query.sort == "newest" else last) for hit in whole["hits"]]
        assert values == sorted(values, reverse=query.sort == "newest")

    pages = [archives.search(query)]
    while pages[-1]["next"]:
        pages.append(archives.search(query, after=pages[-1]["next"]))
    assert [key for page in pages for key in keys(page["hits"])] == keys(whole["hits"])
    for page, following in pairwise(pages):
        assert archives.search(query, before=following["previous"]) == page


def test_it_relaxes_only_when_no_archive_has_every_word(archives):
    turkish, basque, _ = archives
    assert basque.search("kitap radar")["relaxed"]
    found = archives.search("kitap radar")
    assert (found["relaxed"], found["unmatched"]) == (False, [])
    assert found["total"] == turkish.search("kitap radar")["total"]
    assert not archives.search("kitap radar", categories="kultura")["total"]

    found = archives.search("zeytin limon etxe qqqq")
    assert (found["relaxed"], found["unmatched"]) == (True, ["qqqq"])
    found = archives.search("zeytin limon qqqq")
    assert keys(found["hits"]) == [(turkish.name, "alone")]
    assert found["hits"][0]["original_language"] == "Türkçe"


def test_a_word_that_one_archive_has_is_not_corrected_by_another(archives):
    turkish, basque, _ = archives
    assert basque.search("deniz")["suggestion"] == "denis"
    assert archives.search("deniz")["suggestion"] is None
    assert archives.search("deniz mendja")["suggestion"] == "deniz mendia"
    taken = {each["archive"]: each["taken_as"] for each in archives.search("kitabı")["readings"]}
    assert taken[turkish.name] == "kitap" != taken[basque.name]


def test_export_and_a_month_in_either_language(archives):
    options = {"date_from": "1 Şubat 2025", "date_to": 9999}
    found = archives.search("radar", size=100, **options)["hits"]
    assert sorted(keys(archives.export("radar", **options))) == sorted(keys(found)) != []


def test_bad_names_and_cursors_are_named(archives, cluster):
    first = next(iter(archives))
    index = first.search_state()[0].store.metadata.index
    for names, message in [
        (f"{first.name}, {first.name}", "named twice"),
        (f"{first.name},", "name is missing"),
        ([], "name is missing"),
        ([first.name, index], "same archive"),
    ]:
        with pytest.raises(RootdexError, match=message):
            Archives(names, cluster).search()
    with pytest.raises(NoSuchArchive, match="test-none"):
        Archives([first.name, "test-none"], cluster).search()
    with pytest.raises(BadQuery, match="of other archives"):
        archives.search(after=first.search(size=1)["next"])


@given(st.lists(st.dates(), min_size=1))
def test_periods_hold_every_day_once(days):
    buckets = [{"buckets": [{"key_as_string": str(day), "doc_count": 1}]} for day in days]
    periods = periods_in(buckets)
    assert len(periods) <= MOST_PERIODS
    assert sum(period["count"] for period in periods) == len(days)
    for period in periods[:-1]:
        assert period["count"] == sum(period["from"] <= str(day) <= period["to"] for day in days)


def test_other_clients_articles_are_paged_through_where_they_tie(cluster, index_name):
    """Written past the pipeline, they have no id to sort by until a refresh."""
    archives = Archives([f"{index_name}-a", f"{index_name}-b"], cluster)
    for archive in archives:
        archive.index([Article("own", "okul")], "tr")
        options = {"body": {"text": "okul"}, "pipeline": "_none", "refresh": "true"}
        cluster.request("PUT", archive.name, "_doc", "new", **options)
    pages = [archives.search(size=1)]
    while pages[-1]["next"]:
        pages.append(archives.search(size=1, after=pages[-1]["next"]))
    assert [page["hits"][0]["id"] for page in pages] == ["own", "new"] * 2
    for page, following in pairwise(pages):
        assert archives.search(size=1, before=following["previous"]) == page
