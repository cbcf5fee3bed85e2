from hashlib import sha256

import pytest
from hypothesis import given, strategies as st

from rootdex.analysis import Analyzer, get_language
from support.languages import SPANISH_NEWS


@pytest.mark.parametrize(
    ("root", "words"),
    [
        ("eleccion", "elección elecciones eleccion ELECCIONES"),
        ("año", "año años AÑO"),
        ("ano", "ano"),
        ("casa", "casa casas"),
        ("caso", "caso casos"),
        ("juez", "juez jueces"),
        ("estado", "estado estados"),
        ("publico", "público públicos publico"),
        ("trauma", "trauma traumas"),
        ("verguenza", "vergüenza vergüenzas"),
        ("decir", "dijo dicen decirlo diciéndoselo"),
        ("firmar", "firman firmaron"),
        ("criptoactivista", "criptoactivista criptoactivistas"),
        ("vinicius", "Vinicius"),
    ],
)
def test_forms_meet_at_their_lemma(root, words):
    assert set(Analyzer("es").terms(words)) == {root}


def test_word_classes():
    text = "Los jueces rápidos hablaron con Zubizarreta"
    assert Analyzer("es", "lemma+nouns").terms(text) == ["juez", "zubizarreta"]
    assert Analyzer("es", "lemma+content").terms(text) == [
        "juez", "rapido", "hablar", "zubizarreta",
    ]  # fmt: skip


@given(st.text("aeiosnrdlgucñ1ж", min_size=1, max_size=12))
def test_every_word_has_a_root(word):
    morphology = get_language("es").morphology()
    [readings], [lemma] = morphology.readings([word]), morphology.lemmas([word])
    assert readings[0] == lemma and all(each.root.isalnum() for each in readings)


def test_other_terms_need_another_analysis_version():
    analyzer = Analyzer("es", "lemma,longest,shortest,snowball,lemma+nouns")
    terms = analyzer.terms_of([text for texts in SPANISH_NEWS.values() for text in texts])
    digest = sha256(repr(terms).encode()).hexdigest()[:12]
    assert (analyzer.language.analysis_version, digest) == (2, "69d03867cc01")
