import sys
from dataclasses import replace
from hashlib import sha256
from types import SimpleNamespace

import pytest

from rootdex.analysis import LANGUAGES, Analyzer, RootdexError, analysis_settings, get_language
from support.news import items_of, labelled, trained_on

# The analysis version of each language, and a digest of what it made of the samples.
PINNED = {"tr": (3, "7e988bbc355a"), "eu": (3, "c46dff490616")}


@pytest.mark.parametrize("code", PINNED)
def test_other_terms_need_another_analysis_version(code):
    analyzer = Analyzer(code, "lemma,longest,shortest,snowball,lemma+nouns")
    terms = analyzer.terms_of([item["text"] for item in labelled(code)])
    digest = sha256(repr(terms).encode()).hexdigest()[:12]
    assert (analyzer.language.analysis_version, digest) == PINNED[code]


def test_a_language_needs_no_morphology(monkeypatch):
    italian = replace(
        get_language("eu"),
        code="it",
        name="italian",
        load_morphology=None,
        search_strategy="snowball",
        model_strategy="surface,snowball",
    )
    monkeypatch.setitem(sys.modules, "italian", SimpleNamespace(LANGUAGE=italian))
    monkeypatch.setitem(LANGUAGES, "it", "italian")
    analyzer = Analyzer("it")
    assert analyzer.terms("elezione") == analyzer.terms("elezioni")
    assert analyzer.explain("gatti")[0].terms == {"snowball": "gatt"}
    assert "Italian" in str(analysis_settings(analyzer))
    model = trained_on(items_of(("elezioni governo", "politica"), ("partita gol", "sport")), "it")
    assert model.predict(["elezione"]) == ["politica"]
    with pytest.raises(RootdexError, match="no morphology for Italian"):
        Analyzer("it", "lemma").terms("gatti")
