import json
import unicodedata

import orjson
import pytest
from hypothesis import given, settings, strategies as st

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.article import Article, article_id
from rootdex.indexer.readers import limits

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize(
    "names",
    [
        "Body,Title,Label,Date,Link",
        "İÇERİK,BAŞLIK,KATEGORİ,TARİH,URL",
        "Haber Metni,haber_basligi,bölüm,yayın tarihi,bağlantı",
        "testua,izenburua,saila,data,esteka",
    ],
)
def test_usual_names(read, names):
    [article] = read("a.csv", f"{names},Yazar\na,b,c,2025-07-23,http://x.example/1,Ay\n")
    url = "http://x.example/1"
    identity = article_id(None, url, "b", "a")
    assert article == Article(identity, "a", "b", ("c",), "2025-07-23", url, None, {"Yazar": "Ay"})


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"metin": "a", "içerik": "b"}, "'metin' or 'içerik'.*--text-column"),
        ({"title": "Gol", "govde": "Maçta üç gol atıldı."}, "'title', 'govde'.*--text-column"),
    ],
)
def test_unclear_text(sift, record, message):
    with pytest.raises(RootdexError, match=message):
        sift("a.jsonl", lines(record))


def test_a_named_column_must_exist(sift):
    with pytest.raises(RootdexError, match=r"no column 'tur'.*'text'.*--category-column"):
        sift("a.jsonl", lines({"text": "a"}), category_column="tur")


def test_none_keeps_a_column_as_plain_data(read):
    [article] = read("a.jsonl", lines({"text": "a", "date": "dün"}), date_column="none")
    assert (article.date, article.extra) == (None, {"date": "dün"})


def test_a_title_alone_is_an_article(read):
    assert read("a.csv", "başlık,yazar\nGol,Ayşe Nur Çağ\n")[0].title == "Gol"


@pytest.mark.parametrize(
    ("given_as", "expected"),
    [
        (" spor ", ("spor",)),
        (unicodedata.normalize("NFD", "sağlık"), ("sağlık",)),
        (["a", " ", None, "b", "a"], ("a", "b")),
        ("['a', 'b']", ("a", "b")),
        ([{"name": "a"}], ("a",)),
        ("Kültür, Sanat", ("Kültür, Sanat",)),
        (0, ("0",)),
        (3.0, ("3",)),
        (None, ()),
        ("NULL", ()),
    ],
)
def test_categories(read, given_as, expected):
    assert read("a.jsonl", lines({"text": "a", "category": given_as}))[0].categories == expected


def test_a_prediction_is_never_a_category(read):
    derived = {"predicted_category": "spor", "topic": "spor", "confidence": 0.9, "roots": {}}
    [article] = read("a.jsonl", lines({"text": "a", "corrected_at": "2025-01-02", **derived}))
    assert (article.categories, article.extra, article.corrected_at) == ((), {}, "2025-01-02")


def test_a_lesser_column_does_not_fill_in_for_a_missing_category(read):
    records = {"text": "a", "category": "spor", "topic": "derbi"}, {"text": "b", "topic": "kupa"}
    unlabelled = read("a.jsonl", lines(*records))[1]
    assert (unlabelled.categories, unlabelled.extra) == ((), {"topic": "kupa"})


def test_the_users_own_topic_and_confidence_are_kept(read):
    own = {"topic": "derbi", "confidence": "high"}
    alone, beside = read(
        "a.jsonl", lines({"text": "a", **own}, {"text": "b", "label": "spor", **own})
    )
    assert (alone.categories, alone.extra) == (("derbi",), {"confidence": "high"})
    assert (beside.categories, beside.extra) == (("spor",), own)


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"id": "ç" * 257}, "512 bytes"),
        ({"id": 1e25}, "quotes"),
        ({"category": "a" * 201}, "--category-column"),
        ({"category": list(range(101))}, "100 categories"),
        (dict.fromkeys(map(str, range(2000))), "2,000 columns"),
        ({"url": "a" * 8001}, "URL"),
        ({"title": "a" * limits.ARTICLE_CHARACTERS}, "1,000,000 characters"),
        ({"title": {"tr": "a"}}, "--title-column"),
    ],
)
def test_what_the_cluster_would_refuse(sift, fields, reason):
    texts, [rejection] = sift("a.jsonl", lines({"text": "a", **fields}, {"text": "b"}))
    assert (texts, rejection.line) == (["b"], 1)
    assert reason in rejection.reason


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.dictionaries(st.sampled_from(["id", "text", "title", "label", "date", "x"]), VALUES))
def test_a_record_is_given_or_rejected_and_can_be_stored(sift, read, record):
    content = lines({"text": "first"}, record)
    texts, rejections = sift("a.jsonl", content)
    assert len(texts) + len(rejections) == 2
    if not rejections:
        assert orjson.dumps(read("a.jsonl", content))


@pytest.mark.parametrize(
    ("column", "named"), [("konular", "konular"), ("Etiketler", None), ("TAGS", None)]
)
def test_a_cell_of_tags_is_split_and_its_column_is_kept(read, column, named):
    many = [f"etiket {letter * 20}" for letter in "abcdefghijkl"]
    cells = ["seçim, meclis", "; ".join(many), "['a, b', 'c']"]
    rows = "".join(f'haber {number},"{cell}"\n' for number, cell in enumerate(cells))
    articles = read("a.csv", f"text,{column}\n{rows}", tags_column=named)
    assert [each.extra["tags"] for each in articles] == [["seçim", "meclis"], many, ["a, b", "c"]]
    assert [each.extra[column] for each in articles] == cells


def test_a_guessed_column_of_tags_replaces_nothing_and_rejects_nothing(read):
    records = {"text": "a", "tags": "x, y", "etiketler": "z"}, {"text": "b", "Tags": [{"n": 1}]}
    articles = read("a.jsonl", lines(*records))
    assert [each.extra.get("tags") for each in articles] == ["x, y", None]
