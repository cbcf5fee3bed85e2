import unicodedata

import pytest
from hypothesis import given, strategies as st

from rootdex.analysis.language import get_language
from rootdex.analysis.text.scanner import split_words
from rootdex.analysis.text.spans import word_spans

DECOMPOSED = unicodedata.normalize("NFD", "İĞNE")


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("tr", "", []),
        ("tr", "(İZMİR), ISPARTA!", [("İZMİR", "izmir"), ("ISPARTA", "ısparta")]),
        ("tr", "Ankara’da da", [("Ankara’da", "ankara"), ("da", "da")]),
        ("tr", "Ankara\x92ya-Bolu", [("Ankara\x92ya", "ankara"), ("Bolu", "bolu")]),
        ("tr", "A.Ş.'nin", [("A", "a"), ("Ş.'nin", "ş")]),
        ("tr", "%1,8, 2", [("1,8", "1,8"), ("2", "2")]),
        ("tr", f"😀 {DECOMPOSED} ki\u00adtap", [(DECOMPOSED, "iğne"), ("ki\u00adtap", "kitap")]),
        ("eu", "EAJ-ren etxe-sarrera", [("EAJ-ren", "eaj"), ("etxe",) * 2, ("sarrera",) * 2]),
    ],
)
def test_a_span_covers_the_word_as_written(code, text, expected):
    spans = word_spans(get_language(code), text)
    assert [(text[start:end], word) for start, end, word in spans] == expected


WORDS = ["Ankara", "da", "DA", "EAJ", "ren", "1", "85", "IŞIK", DECOMPOSED, "ki\u200btap", "ñ", "ﬁ"]
GAPS = [" ", "\n", "'", "’", "\x92", "-", ".", ",", ", ", ".'", ")'", '"', "_", "😀", "/"]


@given(
    st.sampled_from(["tr", "eu"]),
    st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(GAPS)), max_size=12),
)
def test_the_words_are_the_scanners(code, pairs):
    language, text = get_language(code), "".join(word + gap for word, gap in pairs)
    assert [span.word for span in word_spans(language, text)] == split_words(language, text)


@given(st.text())
def test_spans_of_any_text_are_in_order_and_never_overlap(text):
    places = dict.fromkeys((start, end) for start, end, _ in word_spans(get_language("tr"), text))
    edges = [0, *(edge for place in places for edge in place), len(text)]
    assert edges == sorted(edges)
