import pytest
from hypothesis import given, strategies as st

from rootdex.analysis import LANGUAGES, RootdexError, get_language
from rootdex.analysis.counts import count_words
from rootdex.analysis.detection import describe_languages, language_name, likeliest_languages
from rootdex.analysis.detection.rule import other_languages_in
from rootdex.analysis.text.scanner import scan, split_words
from support.languages import IN_LANGUAGE, SPANISH
from support.news import counts_and_labels, items_of, labelled, sample_model, trained_on

WORDS = " ".join(IN_LANGUAGE.values()).split()


def judged(own, *texts):
    return count_words(own, texts).other_languages


@pytest.mark.parametrize("own", LANGUAGES)
def test_each_language_is_found_in_each_other(own):
    expected = [None if code == own else code for code in IN_LANGUAGE]
    assert judged(own, *IN_LANGUAGE.values()) == expected


@pytest.mark.parametrize(
    ("own", "text"),
    [
        ("eu", ""),
        ("eu", "Banco de la Nación"),
        ("eu", "Oscar de la Renta, Oscar de la Renta, Oscar de la Renta"),
        ("eu", "La Oreja de Van Gogh eta El Canto del Loco taldeak Bilbon izango dira"),
        ("eu", f"{IN_LANGUAGE['eu']} «{SPANISH}»"),
        ("tr", "The Lord of the Rings ve Gone with the Wind bu yıl da listede"),
        ("tr", "En az o da ben de, ya sana ya ona"),
        ("tr", "TAKIM BU MACI DA EN AZ IKI GOLLE KAZANMAK ICIN SAHAYA CIKTI"),
        ("tr", " ".join("yeni okulun yapımı bu ay başladı")),
        ("es", "Eusko Alkartasuna, ETA y Geroa Bai, en el debate"),
    ],
)
def test_short_mixed_and_name_heavy_text_is_not_flagged(own, text):
    assert judged(own, text) == [None]


@pytest.mark.parametrize("own", ["tr", "eu"])
def test_no_sample_is_flagged(own):
    assert not any(counts_and_labels(labelled(own), own)[0].other_languages)


@pytest.mark.parametrize("code", LANGUAGES)
def test_stop_words_are_spelled_as_normalisation_leaves_them(code):
    language = get_language(code)
    words = sorted(language.stop_words)
    assert split_words(language, " ".join(words)) == words


@given(st.sampled_from(list(LANGUAGES)), st.lists(st.sampled_from(WORDS), max_size=30), st.data())
def test_only_the_counts_of_the_words_matter(own, words, data):
    shuffled, cut = data.draw(st.permutations(words)), data.draw(st.integers(0, len(words)))
    title, text = " ".join(shuffled[:cut]), " ".join(shuffled[cut:])
    scanned = scan(get_language(own), ["", title, SPANISH, text])
    assert other_languages_in(own, scanned)[1:] == judged(own, " ".join(words))


def test_another_language_gets_no_prediction():
    model = sample_model("eu")
    found = model.probabilities([f"{SPANISH} Taldea", IN_LANGUAGE["eu"]])
    assert (found.other_languages, found.categories[0]) == (["es", None], None)
    assert found.categories[1] and found.top(0, 3) == []
    explanation = model.explain(SPANISH)
    assert (explanation.category, explanation.other_language) == (None, "es")


def test_another_language_teaches_nothing():
    items = [*labelled("eu"), *items_of((SPANISH, "deportes"), (IN_LANGUAGE["en"], "kirola"))]
    assert trained_on(items, "eu").to_bytes() == sample_model("eu").to_bytes()


def test_training_on_the_wrong_language_says_so():
    with pytest.raises(RootdexError, match=r"2 in Spanish\. Check --language"):
        trained_on(items_of((SPANISH, "a"), (SPANISH, "b")), "eu")


def test_the_likeliest_language_needs_no_function_word():
    texts = ["Hauteskundeak maiatzean", "Elecciones municipales", "", "2025 ..."]
    assert likeliest_languages(texts, ["eu", "es"]) == ["eu", "es", None, None]
    with pytest.raises(RootdexError, match="Unknown language 'xx'"):
        likeliest_languages(texts, ["eu", "xx"])


def test_languages_are_named_in_english():
    assert list(map(language_name, ["eu", "en", "xx"])) == ["Basque", "English", "xx"]
    assert describe_languages({"en": 3, "es": 1200}) == "1,200 in Spanish, 3 in English"
