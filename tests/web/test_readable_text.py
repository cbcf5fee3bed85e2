import re

import pytest
from hypothesis import given, strategies as st

from rootdex.analysis.language import get_language
from rootdex.web.readable_text import (
    MarkedText,
    excerpt,
    highlighted,
    opening,
    readable,
    web_address,
)
from rootdex.web.rendering import go_back

TURKISH = get_language("tr")
PIECES = ["<", ">", "&", "lt;", "&lt;", "&amp;", "<b>", "</p>", "mark", "<mark>", "</mark>", '"']
PIECES += ["<script>", "\ue000", "\ue001", "&#55357;", "&#60;", "\x92", "\0", "\n", " ", "gol"]
messy = st.lists(st.sampled_from(PIECES)).map("".join)


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("\x93Ankara\x92da\x94\x85", "“Ankara’da”…"),
        ("g&uuml;n &amp;uuml; &#146; &scedil;", "gün ü ’ ş"),
        ("<p>Bir<br/><B>iki</B>'de</p>", "Bir\niki'de"),
        ("3 < 5 & <<alıntı>> AT&T; ?a=1&copy=2", "3 < 5 & <<alıntı>> AT&T; ?a=1&copy=2"),
        ("<script>x()</script>", "<script>x()</script>"),
    ],
)
def test_text_is_made_readable(stored, shown):
    assert readable(stored) == shown


def test_an_opening_ends_between_words():
    assert opening("<p>Bir\n iki</p> üçüncü", 10) == "Bir iki…"


def test_highlights_keep_only_their_own_marks():
    fragments = [", <mark>g&amp;uuml;n</mark> &lt;b&gt;doğdu...", "&lt;mark&gt;&lt;img&gt;\x92"]
    assert excerpt(fragments, "") == "<mark>gün</mark> doğdu … &lt;img&gt;’"


def test_passages_that_follow_each_other_get_no_ellipsis():
    fragments = ["<mark>Gol</mark> oldu.", "Yine <mark>gol</mark>."]
    assert excerpt(fragments, "Gol oldu.\nYine gol.") == " ".join(fragments)
    assert " … " in excerpt(fragments, "Gol oldu. Sonra? Yine gol.")


def test_words_are_marked_with_their_endings():
    text = MarkedText(TURKISH, "<p>ANKARA\x92DA gol</p><p>a < b</p>")
    assert text.paragraphs({"ankara": "for"}) == [
        '<mark class="for">ANKARA’DA</mark> gol',
        "a &lt; b",
    ]


@given(messy)
def test_no_text_becomes_a_tag(text):
    paragraphs = MarkedText(TURKISH, text).paragraphs({"gol": "for", "script": "for"})
    for shown in [highlighted(text), *paragraphs]:
        rest = re.sub(r'<mark(?: class="for")?>[^<>]*</mark>', "", shown)
        assert not re.search('[<>"\0\ud800-\udfff]', rest)


@pytest.mark.parametrize(
    "url",
    [
        None,
        "javascript:x()",
        " JavaScript://a/%0ax()",
        "data:text/html,x",
        "//a.example",
        "http://[",
    ],
)
def test_only_web_addresses_are_linked(url):
    assert web_address(url) is None
    assert web_address("HTTPS://a.example/ç") == "HTTPS://a.example/ç"


@pytest.mark.parametrize("back", ["//a.example", "/\\a.example", "/\t/a.example", "https://a", ""])
def test_forms_return_only_to_this_site(back):
    assert go_back(back).headers["location"] == "/"
    assert go_back("/?q=a%20b").headers["location"] == "/?q=a%20b"


def test_an_excerpt_that_stops_in_mid_sentence_says_so():
    fragments = ["<mark>Okul</mark> bugün"]
    assert excerpt(fragments, "Okul bugün açıldı.").endswith("bugün …")
    assert excerpt(fragments, "<p>Okul bugün</p>").endswith("bugün")
