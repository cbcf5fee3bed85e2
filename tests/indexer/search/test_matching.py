"""Which articles a query means. The articles are model-written."""

import pytest
from hypothesis import given, strategies as st

from rootdex.analysis import RootdexError
from rootdex.indexer import Archive, Article, BadQuery, Query
from support.archives import edit, put
from support.site import temporary_archive

TURKISH = {
    "died": "Depremde üç işçi öldü.",
    "was": "Şenlik çok güzel oldu.",
    "lake": "Balıkçılar gölün kıyısında bekledi.",
    "goal": "Kaleci son dakikada gol yedi.",
    "law": "Yeni yasa mecliste kabul edildi.",
    "lives": "Yaşlı çift köyde yaşıyor.",
    "council": "Rektörler bugün YÖK'te toplandı.",
    "none": "Markette şeker yok.",
    "profit": "Şirketin kârı arttı.",
    "snow": "Dağlara kar yağdı.",
    "qatar": "Heyet yarın Katar'a gidecek.",
    "qatar-headline": "KATAR İLE ANLAŞMA İMZALANDI",
    "floor": "Asansör beşinci katta durdu.",
    "quran": "Müzede eski bir Kur’an'ın sayfaları sergileniyor.",
    "rate": "Dolar kurları geriledi.",
    "jets": "İki F-16'nın tatbikatı sürüyor.",
    "jets-joined": "Üsse yeni F16 geldi.",
    "sixteen": "Otobüste 16 yolcu vardı.",
    "schools": "Veliler 4+4+4 düzenini tartışıyor.",
    "four": "Sınav 4 saat sürdü.",
    "firm": "Liman İşletmeleri A.Ş.'nin genel kurulu ertelendi.",
    "climbers": "Dağcılar geçidi aştı, sınırı aşan grup döndü.",
    "identity": "Formda T.C. numarası ve e-postanız isteniyor.",
    "crowd": "Meydanda 1.500 kişi vardı.",
    "metro": "İzmir'İn Yeni Tramvayı Yolda",
    "pupils": "Öğrenciler için burs başvuruları başladı.",
    "bank": "Merkez Bankası'nın faizi yükseltilmeyecek.",
    "branch": "Bankanın merkez şubesi taşındı.",
    "far": "Merkez ilçedeki iki eski banka kapandı.",
    "leader": "Partililer dün Karaosmanoğlu'nu dinledi, ardından Karaosmanoğlu konuştu.",
    "party": "Kongrede Yeşil Vadi Partisi'nin adayı seçildi.",
    "party-short": "Kulislerde YVP'nin kararı konuşuluyor.",
    "border": "Ürdün-Lübnan hattı açıldı.",
}
BASQUE = {
    "group": "Atzo ETAk agiria zabaldu zuen, eta ETAren historia aztertu dute.",
    "and": "Eta gero ikasleak eta irakasleak bildu ziren.",
    "paper": "Berria atzo Gara egunkariak eman zuen, eta gaur Garak zabaldu du.",
    "we-are": "Gu lagunak gara.",
    "bare": "Gaur Zorblat iritsi da.",
    "ergative": "Bileran Zorblatek hitz egin du.",
    "dative": "Saria Zorblati eman diote.",
    "town": "Jaiak Iruñean hasi dira.",
    "to-town": "Trena Iruñera doa.",
    "union": "Grebarako deia LABek egin du.",
    "oven": "Ogia labean dago.",
    "policy": "Udalak hizkuntza-politika aldatu du.",
}


def archive_of(cluster, texts, language, more=()):
    articles = [*(Article(key, text) for key, text in texts.items()), *more]
    return temporary_archive(cluster, articles, language)


@pytest.fixture(scope="module")
def turkish(cluster):
    titled = Article("titled", "Zarar büyük.", "Fırtına çatıları uçurdu")
    with archive_of(cluster, TURKISH | {"untitled": "Fırtına dindi."}, "tr", [titled]) as archive:
        yield archive


@pytest.fixture(scope="module")
def basque(cluster):
    with archive_of(cluster, BASQUE, "eu") as archive:
        yield archive


@pytest.fixture
def own(cluster):
    with archive_of(cluster, TURKISH, "tr") as archive:
        yield archive


def found(archive, query, **options):
    """Every hit must show why it matched, and none may be a mere near match."""
    result = archive.search(query, size=100, **options)
    assert not result["relaxed"] and result["total"] == len(result["hits"])
    assert all("<mark>" in str(hit["highlights"]) for hit in result["hits"])
    return " ".join(sorted(hit["id"] for hit in result["hits"]))


@pytest.mark.parametrize(
    ("queries", "ids"),
    [
        ("ölmek öldü ÖLDÜ", "died"),
        ("oldu olmak", "was"),
        ("göl Göl", "lake"),
        ("gol", "goal"),
        ("yasa", "law"),
        ("YÖK yök YÖK'ün", "council"),
        ("yok", "none"),
        ("kâr", "profit"),
        ("kar", "profit snow"),
        ("ogrenci Öğrenciye ÖĞRENCİ ögrenci", "pupils"),
        ("Katar KATAR Katar'dan katar", "qatar qatar-headline"),
        ("kat", "floor"),
        ("Kur'an Kur’an kur'an", "quran"),
        ("F16 F-16 f-16 F16'lar", "jets jets-joined"),
        ("4+4+4", "schools"),
        ("A.Ş. AŞ a.ş.", "firm"),
        ("aşmak", "climbers"),
        ("TC T.C. eposta e-posta E-postalar", "identity"),
        ("1500 1.500", "crowd"),
        ("karaosmanoglu Karaosmanoğlu'ndan", "leader"),
        ("yükseltilmeyecek", "bank"),
        ("Lübnan Ürdün Ürdün-Lübnan", "border"),
    ],
)
def test_a_turkish_word_finds_its_own_articles_quoted_or_not(turkish, queries, ids):
    for query in queries.split():
        assert (query, found(turkish, query), found(turkish, f'"{query}"')) == (query, ids, ids)


@pytest.mark.parametrize(
    ("queries", "ids"),
    [
        ("ETA ETAri", "group"),
        ("Gara", "paper"),
        ("Zorblat Zorblati Zorblaten zorblat", "bare dative ergative"),
        ("Iruñea Iruñeko Iruñera Irunean", "to-town town"),
        ("LAB LABen", "union"),
        ("labe", "oven"),
        ("Ikasleei", "and"),
    ],
)
def test_a_basque_word_finds_its_own_articles(basque, queries, ids):
    for query in queries.split():
        assert (query, found(basque, query)) == (query, ids)


def test_a_phrase_finds_its_words_joined_by_a_hyphen(basque):
    assert found(basque, '"hizkuntza politikak"') == "policy"


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("merkez bankası", "bank branch far"),
        ("Merkez Bankası Faiz", "bank"),
        ("merkez AND faiz", "bank"),
        ("ogrenciler icin", "pupils"),
        ("faiz ve banka", "bank"),
        ("merkez -faiz", "branch far"),
        ("merkez NOT faiz NOT şube", "far"),
        ('merkez -"merkez bankası"', "branch far"),
        ("merkez -(faiz OR şube)", "far"),
        ("faiz OR şube", "bank branch"),
        ("banka faiz OR gol", "bank"),
        ("banka AND faiz OR gol", "bank goal"),
        ("(kaleci gol) OR (dolar kur)", "goal rate"),
        ("öğren*", "pupils"),
        ("OGREN*", "pupils"),
        ("=Bankanın", "branch"),
        ("=bankanın", ""),
        ("title:fırtına", "titled"),
        ("fırtına -title:(fırtına OR gol)", "untitled"),
        ('"merkez banka"', "bank"),
        ('"merkez banka"~1', "bank branch"),
        ('"merkez banka"~5', "bank branch far"),
        ('"İzmir\'in yeni tramvayı"', "metro"),
        ("name:Katar", "qatar qatar-headline"),
        # Malformed syntax is plain words.
        ('"faiz (merkez', "bank"),
        ("faiz) merkez OR", "bank"),
        ("AND faiz - title:", ""),
        ("faiz:merkez~2^3", ""),
    ],
)
def test_operators(turkish, query, ids):
    if ids or query.startswith("="):
        assert found(turkish, query) == ids
    else:
        assert turkish.search(query)["relaxed"]


def test_an_exclusion_alone_gives_the_rest(turkish):
    assert turkish.search("-merkez")["total"] == turkish.search()["total"] - 3


def test_any_word_is_enough_on_request(turkish):
    assert found(turkish, "faiz gol -kaleci göl", match="any") == "bank lake"
    assert turkish.search("şube merkez", match="any")["hits"][0]["id"] == "branch"


def test_the_nearest_are_shown_and_named_as_such_but_never_exported(turkish):
    result = turkish.search("merkez faiz zeplin -şube")
    assert (result["relaxed"], result["unmatched"]) == (True, ["zeplin"])
    assert [hit["id"] for hit in result["hits"]] == ["bank"]
    apart = turkish.search("faiz şube merkez")
    assert (apart["relaxed"], apart["unmatched"], apart["hits"][-1]["id"]) == (True, [], "far")
    assert list(turkish.export(Query("merkez faiz zeplin"))) == []
    filtered = turkish.search("merkez faiz", date_from="2001")
    assert (filtered["total"], filtered["relaxed"]) == (0, False)


def test_each_word_says_what_it_was_taken_as_and_offers_the_rest(turkish, basque):
    was, stop = turkish.search("oldu icin")["readings"]
    assert (was["kind"], was["taken_as"], stop["kind"]) == ("root", "ol", "stop word")
    assert was["others"] == [{"kind": "root", "taken_as": "öl", "query": "öldü icin"}]
    (name,) = basque.search("Gara")["readings"]
    assert (name["kind"], name["others"][0]["query"]) == ("name", "root:gara")
    assert "we-are" in found(basque, "root:gara")


@pytest.mark.parametrize(
    ("query", "suggestion"),
    [
        ("Karaosmanolğu", "Karaosmanoğlu"),
        ("Garaosmanoglu'nun -gol", "Karaosmanoğlu -gol"),
        ("asansr", "Asansör"),
        ("Karaosmanoğlu", None),
        ("öğrencilerimizden", None),
        ("zeplin", None),
    ],
)
def test_suggestions(turkish, query, suggestion):
    assert turkish.search(query)["suggestion"] == suggestion


def test_only_the_phrase_is_marked(cluster):
    with archive_of(cluster, {"a": "Banka kapalı. <b>Merkez</b> Bankası açık."}, "tr") as archive:
        (hit,) = archive.search('"merkez bankası"')["hits"]
    assert hit["highlights"] == {"text": ["<mark>Merkez</mark> <mark>Bankası</mark> açık."]}


def test_a_deleted_articles_word_is_not_suggested(own):
    own.delete(["leader"])
    assert own.search("Karaosmanolğu")["suggestion"] is None


def test_synonyms_apply_at_once_to_every_form(own):
    own.change_words("synonyms", ["yvp=>yeşil vadi partisi", "zelzele, deprem"])
    assert found(own, "YVP'ye") == "party party-short"
    assert found(own, "yeşil vadi partisi") == "party"
    assert found(own, '"yvp adayı"') == "party"
    assert found(own, "zelzeleler işçi") == "died"
    assert own.search("zelzele")["readings"][0]["synonyms"] == ["deprem"]
    own.change_words("synonyms", "yeşil vadi partisi => yvp", ["yvp => yeşil vadi partisi"])
    assert found(own, "YVP") == "party-short"
    assert found(own, "Yeşil Vadi Partisinden") == "party party-short"
    with pytest.raises(RootdexError, match="is not a synonym"):
        own.change_words("synonyms", ["yalnız"])


def test_other_clients_words_count_at_once(own, cluster):
    put(cluster, own.name, "theirs", {"text": "Göllerimizden Obruk'ta su çekildi."})
    edit(cluster, own.name, {"lake": {"text": "Balıkçılar limandakilerle bekledi."}})
    assert found(own, "göl") == found(own, "Obruk") == found(own, '"göl Obruk"') == "theirs"
    assert found(own, "liman") == "firm lake"


@pytest.mark.parametrize(("word", "total"), [("göl", 1), ("gol", 1), ("öldü", 1), ("ogrenci", 1)])
def test_a_plain_match_keeps_roots_apart(turkish, word, total):
    body = {"query": {"match": {"text": word}}}
    assert turkish.cluster.request("POST", turkish.name, "_count", body=body)["count"] == total


def test_a_lost_vocabulary_is_searched_around_and_made_again(own, cluster):
    cluster.request("DELETE", f"{own.name}.rootdex-models")
    archive = Archive(own.name, cluster)
    assert found(archive, "göl -gol") == "lake"
    archive.index([Article("new", "Gölde yüzdük.")])
    assert found(archive, "Katar") == "qatar qatar-headline"


@pytest.mark.parametrize(
    ("query", "message"),
    [("(" * 11 + "a", "nested 10 deep"), ("a*", "two letters"), ('"a b"~101', "100 apart")],
)
def test_costly_queries_are_refused(turkish, query, message):
    with pytest.raises(BadQuery, match=message):
        turkish.search(query)


PIECES = ["merkez", "banka", "Katar", "F-16", "öğ*", "ve", "OR", "AND", "NOT", "-", "(", ")", '"']
PIECES += ["title:", "=", "~2", " ", " ", " ", "'", "İ", "ǅ", "²", "ʼ", "\u0301", "|", "a.b*", "𝐚"]


@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join))
def test_any_mixture_of_syntax_is_searched_and_exported_alike(turkish, query):
    try:
        wanted = list(turkish.export(Query(query)))
    except BadQuery as error:
        assert "two letters" in str(error)
        return
    result = turkish.search(query, size=100)
    assert result["relaxed"] or {h["id"] for h in result["hits"]} == {a["id"] for a in wanted}
