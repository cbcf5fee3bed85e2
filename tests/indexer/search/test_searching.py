from uuid import uuid4

import pytest
from hypothesis import given, strategies as st

from rootdex.indexer import Archive, Article, Sizing
from rootdex.indexer.search.query import BadQuery
from support.servers import delete_named

ARTICLES = [
    Article("pupils", "Öğrenciler okullarına döndü.", "Okul zili", ("eğitim",), "2025-09-08"),
    Article("pupil", "Bir öğrenci ödül aldı.", "", ("Eğitim",), "2025-07-23T00:30:00+03:00"),
    Article("many", "Öğrencilerin, öğrencilere ve öğrencilerle.", "", ("eğitim",), "2024-12-31"),
    Article("paper", "Kâğıtlar TWITTER ve COVID-19 için basıldı.", "", ("ekonomi",)),
    Article("bank", "Merkez Bankası'nın faiz kararı", "", ("ekonomi",), extra={"Yazar": "Ajans"}),
    Article("apart", "Bankalar şehrin merkezinde, öğrenciye uzak.", "", ("ekonomi", "yerel")),
    Article(
        "markup", "Kedi <img src=x onerror=alert(1)> & <script>x</script> köpek", "", ("yerel",)
    ),
    *(Article(f"same-{n:02}", "Hava durumu", "", ("hava",), "2023-01-01") for n in range(25)),
    Article("unknown", "Xqz"),
]


@pytest.fixture(scope="module")
def archive(cluster):
    archive = Archive(f"test-{uuid4().hex[:12]}", cluster)
    archive.index(ARTICLES, "tr", sizing=Sizing(shards=3))
    yield archive
    delete_named(cluster, archive.name)


def found(archive, *arguments, **options):
    return [hit["id"] for hit in archive.search(*arguments, **options)["hits"]]


@pytest.mark.parametrize(
    ("query", "article"),
    [
        ("okullari", "pupils"),
        ("OKUL", "pupils"),
        ("kağıt", "paper"),
        ("twitter", "paper"),
        ("covid-19", "paper"),
        ("faizlerin", "bank"),
        ("ve faiz", "bank"),
    ],
)
def test_forms_meet(archive, query, article):
    assert found(archive, query) == [article]


def test_ascii_typing_finds_the_same_articles_and_the_exact_form_leads(archive):
    assert set(found(archive, "ogrenci")) == {"pupils", "pupil", "many", "apart"}
    assert set(found(archive, "öğrenci")) == set(found(archive, "ogrenci"))
    assert found(archive, "öğrenci")[0] == "pupil"
    assert found(archive, "öğrenciye")[0] == "apart"


def test_a_plain_match_from_any_client_searches_by_root(archive):
    body = {"query": {"match": {"text": "ogrencimiz"}}}
    assert archive.cluster.request("POST", archive.name, "_count", body=body)["count"] == 4


@pytest.mark.parametrize(
    "query", ['"merkez bankası"', "“Merkez bankaları”", '"merkez banka" öğrenci']
)
def test_a_phrase_must_match_by_root(archive, query):
    assert found(archive, query, match="any") == ["bank"]


def test_choosing_a_category_leaves_the_other_counts_in_view(archive):
    result = archive.search("öğrenci", categories=("EĞİTİM",))
    assert result["total"] == 3
    assert result["facets"]["topic"] == {"eğitim": 3, "ekonomi": 1, "yerel": 1}


def test_an_empty_query_counts_every_article(archive):
    result = archive.search(size=0)
    assert (result["total"], result["uncategorised"]) == (len(ARTICLES), 1)
    assert archive.search("?!")["total"] == 0


@pytest.mark.parametrize(
    ("first", "last", "ids"),
    [
        ("2025-07-23", "23.07.2025", ["pupil"]),
        ("2025", None, ["pupils", "pupil"]),
        ("2024-02", "2025-07", ["pupil", "many"]),
    ],
)
def test_date_ranges_go_by_the_day_as_written(archive, first, last, ids):
    assert found(archive, date_from=first, date_to=last) == ids


def test_sorting_and_other_columns(archive):
    assert found(archive, "öğrenci", sort="oldest") == ["many", "pupil", "pupils", "apart"]
    assert found(archive, where=(("yazar", "ajans"),)) == ["bank"]
    assert found(archive, "öğrenci", where=(("Yazar", "Ajans"),)) == []


@pytest.mark.parametrize("sort", ["newest", "oldest", "confidence"])
def test_paging_gives_each_article_once_both_ways(archive, sort):
    pages = [archive.search(sort=sort, size=4)]
    while pages[-1]["next"]:
        pages.append(archive.search(sort=sort, size=4, after=pages[-1]["next"]))
    ids = [hit["id"] for page in pages for hit in page["hits"]]
    assert sorted(ids) == sorted(article.id for article in ARTICLES)
    assert archive.search(sort=sort, size=4, before=pages[-1]["previous"]) == pages[-2]


def test_highlights_mark_every_form_and_keep_text_as_text(archive):
    (hit,) = archive.search("öğrenci", where=(("id", "many"),))["hits"]
    assert hit["highlights"]["text"][0].count("<mark>") == 3
    (fragment,) = archive.search("köpek")["hits"][0]["highlights"]["text"]
    assert "<mark>köpek</mark>" in fragment
    assert "<" not in fragment.replace("<mark>", "").replace("</mark>", "")


@given(st.text(st.sampled_from('ab ö"“*?:()[]{}\\/+-!^~&|<>=\0AND'), max_size=20) | st.text())
def test_no_query_is_a_syntax_error(archive, text):
    assert 0 <= archive.search(text)["total"] <= len(ARTICLES)


def test_the_longest_query_fits_the_engine(archive):
    assert found(archive, " ".join(["faiz", *(f"w{n}" for n in range(119))])) == ["bank"]
    assert found(archive, " ".join([f"F-{n}" for n in range(60)] + ['"merkez banka"~2'] * 30)) == [
        "bank",
        "apart",
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"query": "a " * 121}, "120 words"),
        ({"date_from": "dün"}, "is not a date"),
        ({"date_from": "2025", "date_to": "2024"}, "Swap"),
        ({"sort": "best"}, "Unknown sort"),
        ({"after": "zzz"}, "damaged"),
    ],
)
def test_a_bad_search_is_named(archive, options, message):
    with pytest.raises(BadQuery, match=message):
        archive.search(**options)
