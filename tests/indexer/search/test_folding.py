"""Copies, related articles and completion, on the samples with model-written copies of some."""

from collections import Counter
from dataclasses import replace
from uuid import uuid4

import pytest
from hypothesis import given, settings, strategies as st

from rootdex.indexer import Archive, Archives, Article, BadQuery, NoSuchArticle, Sizing
from rootdex.indexer.schema.stories import story_key
from rootdex.indexer.search import folding
from support.archives import put, samples
from support.servers import delete_named

ORIGINALS = [replace(each, categories=()) for each in samples()[:40]]
COPIES = [
    replace(each, id=f"{each.id}~{n}", date=f"202{n % 7}-01-0{1 + at}", extra={"paper": n % 2})
    for at, each in enumerate(ORIGINALS[:8])
    for n in range(2 * at)
]
STORY = " ".join(each.text for each in samples()[:8])
BRIEF = "Merkez Bankası, politika faizini yüzde 45'te sabit tuttu."


@pytest.fixture(scope="module")
def archives(cluster):
    name = f"test-{uuid4().hex[:12]}"
    one, other = Archive(f"{name}-a", cluster), Archive(f"{name}-b", cluster)
    one.index([*ORIGINALS, *COPIES], "tr", sizing=Sizing(shards=3))
    other.index([*ORIGINALS[:9], *COPIES[:9]], "tr")
    put(cluster, one.name, "late", {"text": "Bu haber yeni geldi ve henüz işlenmedi."})
    yield {"one": one, "other": other, "both": Archives([one, other])}
    delete_named(cluster, name)


def story(hit):
    return hit.get("archive"), hit["id"].partition("~")[0]


@pytest.mark.parametrize(
    ("text", "other", "is_copy"),
    [
        (BRIEF, f"ANKARA (AA) - {BRIEF}", True),
        (BRIEF, f"<p>{BRIEF.replace(chr(39), '’')}</p> (DHA)", True),
        (STORY, f"MADRID.- {STORY} Kaynak: Ajans", True),
        (BRIEF, BRIEF.replace("45", "50"), False),
        (f"Bursa - {BRIEF}", f"Sivas - {BRIEF}", False),
        (f"{STORY[:600]} {STORY}", f"{STORY[:600]} {STORY[::-1]}", False),
        ("Video", "Video", False),
    ],
    ids=range(7),
)
def test_what_is_a_copy(text, other, is_copy):
    keys = {story_key(Article("a", text, "Faiz sabit")), story_key(Article("b", other, "Karar"))}
    assert (len(keys) == 1) == is_copy


def test_a_placeholder_does_not_join_stories():
    text = "Bu bir sıcak gelişme haberidir. Kısa süre içinde güncellenecektir."
    titles = "Kanun teklifi Meclis Başkanlığına sunuldu", "Ankara merkezli operasyonda 32 gözaltı"
    assert len({story_key(Article("a", text, title)) for title in titles}) == 2


@settings(max_examples=12)
@given(
    st.sampled_from(["one", "other", "both"]),
    st.sampled_from(["", "bir OR bu OR ve OR için"]),
    st.sampled_from(["relevance", "newest", "oldest"]),
    st.sampled_from([None, "paper=1"]),
    st.integers(3, 15),
)
def test_pages_give_each_storys_first_article_once(archives, kind, text, sort, where, size):
    archive, asked = archives[kind], {"sort": sort, "where": where, "facets": ()}
    every = archive.search(text, size=500, **asked)["hits"]
    counts = Counter(map(story, every))
    firsts = {story(hit): hit["id"] for hit in reversed(every)}
    asked |= {"fold": True, "size": size}
    pages = [archive.search(text, **asked)]
    while pages[-1]["next"]:
        pages.append(archive.search(text, after=pages[-1]["next"], **asked))
    found = [(hit["id"], hit["_copies"]) for page in pages for hit in page["hits"]]
    assert found == [(firsts[each], count) for each, count in counts.items()]
    assert {(page["total"], page["stories"]) for page in pages} == {(len(every), len(counts))}
    if pages[1:]:
        assert archive.search(text, before=pages[-1]["previous"], **asked) == pages[-2]


def test_stories_are_counted_exactly_past_one_reply(archives, monkeypatch):
    monkeypatch.setattr(folding, "_MOST_REPEATED", 3)
    assert archives["one"].search(fold=True)["stories"] == len(ORIGINALS) + 1


def test_copies_are_listed_and_fold_only_when_asked(archives):
    archive, first = archives["one"], ORIGINALS[2].id
    listed = archive.search(copies_of=f"{first}~1", fold=True)
    assert {hit["id"] for hit in listed["hits"]} == {first, *(f"{first}~{n}" for n in range(4))}
    assert "stories" not in listed and "_copies" not in listed["hits"][0]
    assert [archive.search(copies_of=each)["total"] for each in ("late", "none")] == [1, 0]


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("one", {"sort": "oldest"}, "with sort=relevance"),
        ("one", {"fold": True}, "without copies folded"),
        ("one", {"text": "bir"}, "for other words"),
        ("both", {}, "of other archives"),
    ],
)
def test_a_cursor_of_another_search_is_refused(archives, kind, options, message):
    cursor = archives["one"].search("ve", size=1)["next"]
    with pytest.raises(BadQuery, match=message):
        archives[kind].search(**{"text": "ve", "after": cursor} | options)


def test_related_articles_share_roots_and_are_no_copies(archives, cluster):
    archive = archives["one"]
    for article in ORIGINALS[4:8]:
        stories = [story(each) for each in archive.related(article.id, 20)]
        assert stories and len({*stories, (None, article.id)}) == len(stories) + 1
    with pytest.raises(NoSuchArticle):
        archive.related("none")


def test_completion_and_related_articles_go_by_root(cluster, index_name):
    archive = Archive(index_name, cluster)
    texts = [
        "Öğrenci sınavı kazandı",
        "öğrenciler sınavlara girdi",
        "öğrenci ve öğretmen",
        "öğrenim",
    ]
    archive.index([Article(str(n), text) for n, text in enumerate(texts)], "tr")
    archive.delete(["3"])
    assert archive.complete("yeni ogr") == ["yeni öğrenci", "yeni öğretmen"]
    assert archive.complete("ÖĞRET") == ["öğretmen"]
    assert archive.complete("öğ") == archive.complete("öğrenci ") == []
    assert [each["id"] for each in archive.related("0")] == ["1", "2"]
