from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings, strategies as st

from rootdex.analysis import Analyzer
from rootdex.analysis.turkish import LANGUAGE
from rootdex.analysis.turkish.search import search
from rootdex.analysis.turkish.sounds import attach, sound_of

ASCII = str.maketrans("çğıöşü", "cgiosu")
seeded = settings(derandomize=True, deadline=None, max_examples=60)
any_words = st.lists(
    st.text("abcçdeğıiklmnoörsştuüyz", min_size=1, max_size=12)
    | st.text("aılr3,é水я", min_size=1, max_size=64)
    | st.sampled_from(["gelecek", "geliyor", "okullari", "mbappenin", "kalem", "ıstanbul"]),
    max_size=12,
)


@pytest.fixture(scope="module")
def morphology():
    return LANGUAGE.morphology()


def terms(text, strategy="lemma"):
    return Analyzer("tr", strategy).terms(text)


@pytest.mark.parametrize(
    ("text", "lemma"),
    [
        ("İZMİR İzmir'de IZMIR", "izmir"),
        ("ISPARTA", "ısparta"),
        ("IĞDIR", "ığdır"),
        ("ISTANBUL İstanbul", "istanbul"),
        ("İĞNE I\u0307G\u0306NE i\u0307ğne iğ\u00adne iğ\u200bne", "iğne"),
        ("Ankara'da Ankara’da Ankara´da Ankaraʼda Ankara\x92da Ankarada", "ankara"),
        ("Mbappe Mbappe'nin Mbappenin", "mbappe"),
        ("Obama Obama'nın", "obama"),
        ("TWITTER twitter", "twitter"),
        ("TIKTOK TikTok", "tiktok"),
        ("FIFA Fifa", "fifa"),
        ("Inter İnter", "inter"),
        ("Üniversitesi'nde", "üniversite"),
        ("kâğıtlar kağıt kâğıdı", "kağıt"),
        ("hâlâ", "hala"),
        ("oda odalar odada", "oda"),
        ("aile aileler ailesi", "aile"),
        ("dede dedeler", "dede"),
        ("böcek böcekler", "böcek"),
        ("altın", "altın"),
        ("alıntı alıntılar", "alıntı"),
        ("içişleri", "içişleri"),
        ("içmek içiyor", "iç"),
        ("kitapla kitabı kitaplarımızdakilerden", "kitap"),
        ("ağaçla ağacı", "ağaç"),
        ("rengi renkle", "renk"),
        ("burnu burunla", "burun"),
        ("hakkımız", "hak"),
        ("saatler saati", "saat"),
        ("küçüğü", "küçük"),
        ("evdekini", "ev"),
        ("cezaevi cezaevinde cezaevleri", "cezaevi"),
        ("gazeteci gazetecilerin", "gazeteci"),
        ("müdürlük müdürlüğüne", "müdürlük"),
        ("geliyor gelmeyecekmiş gelebilirsiniz", "gel"),
        ("gidelim gitti gidiyor", "git"),
        ("söylüyor söylendi", "söyle"),
        ("diyor dedi diyecek", "de"),
        ("bana benim", "ben"),
        ("sizce sizinle", "siz"),
        ("mı mu müydü", "mi"),
        ("ogrenci ogrenciler ögrenciler öğrenciler", "öğrenci"),
        ("okullari okul", "okul"),
        ("cocuklarin", "çocuk"),
        ("Zortlanya Zortlanyadan Zortlanyanın", "zortlanya"),
    ],
)
def test_forms_share_their_lemma(text, lemma):
    assert terms(text) == [lemma] * len(text.split(" "))


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        pytest.param("Katar'da Tahran Hitler Havana", "katar tahran hitler havana", id="names"),
        pytest.param("Bakanı'na Türkler'in verdi", "bakan türk ver", id="no names"),
        pytest.param("askeri merkezi şekli resmi", "asker merkez şekil resmi", id="possessives"),
        pytest.param("ister geleni yazar gelir", "iste gel yazar gelir", id="participles"),
        pytest.param("altının altında altıda sana", "altın alt altı sen", id="cases"),
        pytest.param("düğmeye ivme yılan", "düğme ivme yılan", id="rare verbs"),
        pytest.param("saldırdı ayrıldı öldürdü", "saldır ayrıl öl", id="voices"),
        pytest.param("işte sözde iyice evde", "işte sözde iyice ev", id="set words"),
        pytest.param("uygulamalar satın yapması", "uygulama satın yap", id="verbal nouns"),
        pytest.param("somutlaşır şaşırtıcı ikili", "somutlaş şaşırtıcı ikili", id="derived"),
        pytest.param("üçüncü ikişer birinci hepsi", "üç iki birinci hep", id="numerals"),
        pytest.param("oldu yasa gol sure is", "ol yasa gol sure is", id="real as typed"),
        pytest.param("öldü yaşadı göl süre göle", "öl yaşa göl süre göl", id="Turkish letters"),
        pytest.param("gore donemde simdi turkiye", "göre dönem şimdi türkiye", id="respelled"),
    ],
)
def test_words_that_look_like_forms_of_others(text, lemmas):
    assert terms(text) == lemmas.split()


def test_capitals_meet_a_hyphenated_name():
    assert terms("COVID-19") == terms("covid-19") == ["covid", "19"]


def test_longest_and_shortest_roots():
    assert terms("kalem", "longest") == ["kalem"]
    assert terms("kalem", "shortest") == ["kale"]


def test_stop_words_are_tested_before_rooting():
    assert terms("bir birlik yüz yüzme", "shortest+stop") == ["bir", "yüz"]


def test_dropping_vowels_leaves_no_empty_term():
    found = terms("o ve", "lemma+consonants")
    assert found[-1] == "v"
    assert all(found)


def test_stop_words_are_spelled_as_normalised():
    words = sorted(LANGUAGE.stop_words)
    assert terms(" ".join(words), "surface") == words


@pytest.mark.parametrize("words", [["gelecek", "geliyor"], ["geliyor", "gelecek"]])
def test_a_root_is_found_in_either_order(morphology, words):
    assert all(("gel", "verb") in readings for readings in morphology.readings(words))


@pytest.mark.parametrize(
    ("word", "word_class"),
    [
        ("kadın", "noun"),
        ("okullarda", "noun"),
        ("büyük", "adjective"),
        ("geldi", "verb"),
        ("ankara", "name"),
        ("mbappe", "name"),
        ("tbmm", "acronym"),
        ("ve", "other"),
        ("daha", "other"),
        ("3,5", "other"),
    ],
)
def test_word_classes(morphology, word, word_class):
    assert morphology.lemmas([word])[0].word_class == word_class


@pytest.mark.parametrize("word", ["2024", "3,5", "f16", "москва", "水", "a" * 64])
def test_other_words_stay_whole(morphology, word):
    assert [reading.root for reading in morphology.readings([word])[0]] == [word]


def test_a_long_chain_of_suffixes_is_read(morphology):
    assert morphology.lemmas(["ev" + "lerindeki" * 6])[0].root == "ev"


@seeded
@given(
    st.sampled_from(["okul", "öğrenci", "göz", "kapı", "ülke", "ağaç", "çocuk", "uçak", "köprü"]),
    st.sampled_from(["lAr", "lArI", "lArImIz", "lArIn"]),
    st.sampled_from(["+ylA", ">dIr", "+ydI", "+ysA"]),
)
def test_inflected_nouns_keep_their_root_on_any_keyboard(morphology, noun, plural, ending):
    word = noun + attach(plural + ending, sound_of(noun))[0]
    proper, typed = morphology.lemmas([word, word.translate(ASCII)])
    assert proper.root == typed.root == noun


@seeded
@given(any_words)
def test_an_answer_depends_on_its_word_alone(morphology, words):
    readings = morphology.readings(words)
    assert readings == [morphology.readings([word])[0] for word in words]
    assert morphology.lemmas(words) == [found[0] for found in readings]
    assert all(reading.root for found in readings for reading in found)
    assert all(len(set(found)) == len(found) for found in readings)


def test_compiled_and_plain_search_agree(morphology, monkeypatch):
    words = list(morphology.irregular_words()[::20])
    words += [word.translate(ASCII) + tail for word in words for tail in ("", "xlerden")]
    monkeypatch.setattr(search, "sized", lambda steps: search.interpreted)
    plain = morphology.readings(words)
    monkeypatch.setattr(search, "sized", lambda steps: search.compiled())
    assert morphology.readings(words) == plain


def test_threads_agree(morphology):
    words = morphology.irregular_words()
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(morphology.lemmas, [words] * 4))
    assert results == [morphology.lemmas(words)] * 4


def test_lists_for_stock_filters(morphology):
    stems, endings = morphology.stems(), morphology.endings()
    assert stems["kitap"] == stems["kitab"] == ("kitap", "noun")
    assert stems["yaş"].root == "yaş"
    assert stems["yaşıyor"] == ("yaşa", "verb")
    assert {"lar", "de", "ın", "dı"} <= set(endings[:200])
    assert {"larından", "eceğini", "ılması"} <= set(endings)
    assert len(endings) == len(set(endings)) <= 20_000
    assert {"bana", "onun", "diyor"} <= set(morphology.irregular_words())


def test_listed_names(morphology):
    names = morphology.listed_names()
    assert all(name in names for name in ("katar", "ordu", "yılmaz", "tbmm", "fifa", "fıfa"))
    assert not any(word in names for word in ("geliyor", "kitaplar", "kadar", "verdi", ""))


def test_accented_roots_are_other_words_and_no_variants(morphology):
    accented = morphology.accented_roots()
    assert [accented[root] for root in ("kar", "hala", "adet")] == ["kâr", "hâlâ", "âdet"]
    assert not {"kağıt", "hikaye", "dükkan", "rüzgar", "mekan", "resmi", "mahkum"} & set(accented)
