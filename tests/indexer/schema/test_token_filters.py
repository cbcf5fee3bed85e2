"""The stock-filter form of each strategy, held to Python's through the real `_analyze` call."""

import re
from importlib.resources import files

import orjson
import pytest
from hypothesis import given, settings, strategies as st

from rootdex.analysis import Analyzer, WordLists
from rootdex.analysis.counts import count_words
from rootdex.analysis.strategies.patterns import trie_pattern
from rootdex.analysis.strategies.token_filters import MAX_BYTES, analysis_settings
from rootdex.indexer import read_articles
from support.texts import messy_texts


def sample_text(language):
    path = files("rootdex.indexer").joinpath("samples", f"{language}.jsonl")
    return " ".join(article.text for article in read_articles([str(path)]))


@pytest.fixture
def in_cluster(cluster, index_name):
    def install(analyzer, vocabulary=()):
        body = {"settings": {"analysis": analysis_settings(analyzer, vocabulary)}}
        cluster.request("PUT", index_name, body=body)

        def terms(text):
            asked = {"analyzer": "rootdex", "text": text}
            reply = cluster.request("POST", index_name, "_analyze", body=asked)
            return [token["token"] for token in reply["tokens"]]

        return terms

    return install


@pytest.mark.parametrize("language", ["tr", "eu"])
@pytest.mark.parametrize(
    "strategy",
    ["surface", "snowball+stop", "surface+stop+consonants+first3+ascii", "surface,snowball,first4"],
)
def test_every_token_agrees_with_no_lexicon(in_cluster, language, strategy):
    analyzer = Analyzer(language, strategy)
    terms = in_cluster(analyzer)
    assert terms(sample_text(language)) == analyzer.terms(sample_text(language))

    @settings(max_examples=150)
    @given(messy_texts().filter(bool))
    def agree(text):
        assert terms(text) == analyzer.terms(text)

    agree()


@pytest.mark.parametrize("language", ["tr", "eu"])
def test_every_latin_greek_and_cyrillic_letter_agrees(in_cluster, language):
    analyzer = Analyzer(language, "surface+ascii")
    blocks = [
        range(0x21, 0x500),
        range(0x1D00, 0x2190),
        range(0xA720, 0xA7C0),
        range(0xFF00, 0xFF60),
    ]
    text = " ".join(f"x{chr(code)}y" for block in blocks for code in block)
    assert in_cluster(analyzer)(text) == analyzer.terms(text)


@pytest.mark.parametrize("language", ["tr", "eu"])
@pytest.mark.parametrize(
    "strategy",
    ["longest+stop+consonants+first3", "shortest", "lemma+nouns", "snowball+content,lemma"],
)
def test_a_fitted_analyzer_agrees_on_its_archive(in_cluster, language, strategy):
    text = sample_text(language)
    analyzer = Analyzer(language, strategy)
    terms = in_cluster(analyzer, count_words(language, [text]).commonest_words())
    assert terms(text) == analyzer.terms(text)


@pytest.mark.parametrize(
    ("language", "text", "roots"),
    [
        ("tr", "Okullarımızdan okullari kitabı ÖĞRENCİLER", "okul okul kitap ogrenci"),
        ("eu", "etxeetatik txoriarenari 2024ko", "etxe txori 2024"),
    ],
)
def test_words_outside_any_archive_get_their_roots(in_cluster, language, text, roots):
    assert in_cluster(Analyzer(language, "lemma+ascii"))(text) == roots.split()


@pytest.mark.parametrize("strategy", ["lemma+ascii", "snowball", "lemma+nouns+first6", "surface"])
def test_word_lists_reach_the_cluster(in_cluster, strategy):
    lists = WordLists.of("tr", ["ajans"], ["kitaplar", "geliyor"], {"şampiyonlar": "lig"})
    analyzer = Analyzer("tr", strategy, lists)
    text = "Ajans kitaplar geliyor şampiyonlar okullar"
    assert in_cluster(analyzer)(text) == analyzer.terms(text)


def test_a_huge_vocabulary_is_cut_to_the_size_limit():
    vocabulary = [f"ığş{number:x}larımızdan" for number in range(250_000)]
    body = {"settings": {"analysis": analysis_settings(Analyzer("tr", "lemma"), vocabulary)}}
    assert 0.8 * MAX_BYTES < len(orjson.dumps(body, option=orjson.OPT_INDENT_2)) <= MAX_BYTES


@pytest.mark.parametrize("in_turn", [1, 3])
@given(st.sets(st.text("abç", min_size=1, max_size=4)), st.text("abç", max_size=5), st.booleans())
def test_a_trie_pattern_takes_the_longest_or_shortest_prefix(in_turn, words, text, shortest):
    found = re.match(trie_pattern(words, shortest, in_turn), text)
    prefixes = sorted((word for word in words if text.startswith(word)), key=len)
    assert (found and found[0]) == (prefixes[0 if shortest else -1] if prefixes else None)
