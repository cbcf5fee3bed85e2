import pytest
from hypothesis import given

from rootdex.analysis import Analyzer, RootdexError, WordLists
from rootdex.analysis.strategies.steps import BASES
from rootdex.analysis.strategies.strategy import parse_strategies
from support.texts import messy_texts


@pytest.mark.parametrize(
    ("language", "strategy", "text", "terms"),
    [
        ("tr", "surface", "Kitabı ve KALEM", "kitabı ve kalem"),
        ("tr", "longest", "kalem kitapla", "kalem kitap"),
        ("tr", "shortest", "kalem", "kale"),
        ("tr", "shortest+stop", "bir birlik yüz yüzme", "bir yüz"),
        ("tr", "lemma+nouns", "öğrenciler geliyor", "öğrenci"),
        ("tr", "lemma+content", "öğrenciler ve geliyor", "öğrenci gel"),
        ("tr", "surface+nouns", "öğrenciler geliyor", "öğrenciler"),
        ("tr", "surface+consonants", "o ve kitap", "v ktp"),
        ("tr", "longest+stop+consonants+first3", "ve öğrencilerin", "ğrn"),
        ("tr", "first5+ascii", "Öğrenciler ışık", "ogren isik"),
        ("tr", "snowball", "kitapları", "kitap"),
        ("tr", "lemma,surface+first3", "kitabı ev", "kitap kit ev"),
        ("eu", "lemma+stop", "etxean eta txoriaren", "etxe txori"),
        ("eu", "surface+consonants+ascii", "Iruñea", "rn"),
    ],
)
def test_terms(language, strategy, text, terms):
    assert Analyzer(language, strategy).terms(text) == terms.split()


@pytest.mark.parametrize("language", ["tr", "eu"])
@pytest.mark.parametrize("base", BASES)
@given(text=messy_texts())
def test_a_bare_base_drops_no_word(language, base, text):
    terms = Analyzer(language, base).terms(text)
    assert len(terms) == len(Analyzer(language, "surface").terms(text))


def test_steps_are_named_in_the_order_that_they_apply():
    (strategy,) = parse_strategies(" ASCII + first4+stop+lemma, lemma+stop+first4+ascii")
    assert strategy.name == "lemma+stop+first4+ascii"


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("lema", "Unknown step 'lema'"),
        ("first0", "Unknown step"),
        ("firstN", "Unknown step"),
        ("lemma,", "Unknown step ''"),
        ("lemma+longest", "both lemma and longest"),
        ("nouns+content", "both nouns and content"),
    ],
)
def test_a_bad_strategy_is_named(name, fault):
    with pytest.raises(RootdexError, match=fault):
        Analyzer("tr", name)


def test_word_lists():
    lists = WordLists.of("tr", ["AJANS"], ["Kitaplar"], {"Cimbom'un": "Galatasaray"})
    text = "ajans kitaplar kitabı cimbom"
    assert Analyzer("tr", "lemma", lists).terms(text) == ["kitaplar", "kitap", "galatasaray"]
    assert Analyzer("tr", "surface", lists).terms(text) == ["kitaplar", "kitabı", "cimbom"]
    assert WordLists.from_dict(lists.to_dict()) == lists


def test_a_word_list_entry_is_one_word():
    with pytest.raises(RootdexError, match="'New York' is read as 2 words"):
        WordLists.of("tr", protected=["New York"])
