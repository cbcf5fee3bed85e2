import unicodedata
from collections import Counter

import pytest
from hypothesis import given, strategies as st

from rootdex.analysis.counts import count_words
from rootdex.analysis.language import get_language
from rootdex.analysis.text import scanner
from rootdex.analysis.text.alphabet import MAX_WORD_LENGTH
from rootdex.analysis.text.scanner import scan, split_words
from rootdex.analysis.text.word_table import WordTable
from support.texts import messy_texts

TURKISH, BASQUE = get_language("tr"), get_language("eu")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("İZMİR ISPARTA IĞDIR", "izmir ısparta ığdır"),
        (unicodedata.normalize("NFD", "İĞNE ÇÖŞÜ MİLLÎ"), "iğne çöşü milli"),
        ("i\u0307zmir ki\u00adtap ki\u200btap", "izmir kitap kitap"),
        *[(f"Ankara{mark}da", "ankara") for mark in "'’‘´`ʼ\x92"],
        ("Mbappé'nin ANKARA'DA 2024'te A.Ş.'nin (AB)'ye", "mbappe ankara 2024 a ş ab"),
        ("Ankara'Nın Irak'I İzmir'İn Van'DA O'Neill", "ankara ırak izmir van o neill"),
        ('"Yol"un O\'Neill\'in dedi."Bugün', "yol o neill dedi bugün"),
        ("'Yeni Türkiye' dedi", "yeni türkiye dedi"),
        ("kâğıtlar hâlâ", "kağıtlar hala"),
        ("F-16 3,5 1.500.000 20:30 son.Yeni 5.sınıf", "f 16 3,5 1.500.000 20 30 son yeni 5 sınıf"),
        ("G&uuml;n &#351;u &#x11F; &amp;ouml;n &scedil;en", "gün şu ğ ön şen"),
        ("<p>bir</p><p>iki<br/>üç <a href='x y'>Van</a>'da<!-- not -->", "bir iki üç van"),
        ("<script>var x;</script>a <<Yeni Gün>> 3<5", "a yeni gün 3 5"),
        ("ﬁlm Straße Москва 😀 ș", "film strasse москва ş"),
        ("", ""),
    ],
)
def test_turkish_words(text, words):
    assert split_words(TURKISH, text) == words.split()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("IRUN Iruñea IRUN\u0303EA Frantzia", "irun iruñea iruñea frantzia"),
        ("EAJ-ren EAJ-REN etxe-tresna Pérez", "eaj eaj etxe tresna perez"),
    ],
)
def test_basque_words(text, words):
    assert split_words(BASQUE, text) == words.split()


def test_a_long_word_is_cut():
    assert split_words(TURKISH, "a" * 100_000 + " b") == ["a" * MAX_WORD_LENGTH, "b"]


@given(st.text(st.characters(min_codepoint=32, max_codepoint=0x17F, exclude_characters="<&")))
def test_unicode_forms_give_the_same_words(text):
    decomposed = unicodedata.normalize("NFD", text)
    assert split_words(TURKISH, decomposed) == split_words(TURKISH, text)


@given(messy_texts())
def test_normalised_words_are_left_alone(text):
    words = split_words(TURKISH, text)
    assert split_words(TURKISH, " ".join(words)) == words


@given(st.lists(messy_texts(), max_size=5), st.sampled_from([TURKISH, BASQUE]))
def test_compiled_and_plain_scans_agree(texts, language):
    def scanned(form):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(scanner._scan, "sized", lambda steps: form)
            table, ids, offsets = scan(language, texts)
        return table.words(), ids.tolist(), offsets.tolist()

    assert scanned(scanner._scan.compiled()) == scanned(scanner._scan.interpreted)


@given(st.lists(st.tuples(messy_texts(), messy_texts()), max_size=6))
def test_counts_are_those_of_each_text_alone(articles):
    counts = count_words("tr", [text for _, text in articles], [title for title, _ in articles])
    for row, zones in enumerate(articles):
        for matrix, zone in zip((counts.title, counts.text), zones, strict=True):
            found = {counts.words[at]: n for at, n in enumerate(matrix[[row]].toarray()[0]) if n}
            assert found == Counter(split_words(TURKISH, zone))


@given(st.lists(st.lists(st.text("abçğ", min_size=1, max_size=6), max_size=60), max_size=5))
def test_a_word_keeps_its_id_as_the_table_grows(groups):
    table, expected = WordTable(), {}
    for words in groups:
        assert table.add(words).tolist() == [expected.setdefault(w, len(expected)) for w in words]
    assert table.words() == list(expected)
