import pytest
from hypothesis import given, settings, strategies as st

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.readers import decoding

TEXT = "Dışişleri Bakanı Iğdır’da “çözüm” dedi"
WORDS = st.lists(st.sampled_from([*TEXT.split(), "TOKİ’nin", "hâlâ…”", "ve"]), max_size=8)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1254"]
)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("a.csv", f"metin,kategori\n{TEXT},dünya\n"),
        ("a.jsonl", f'{{"text": "{TEXT}", "category": "dünya"}}\n'),
        ("a.json", f'[\n{{"text": "{TEXT}",\n"category": "dünya"}}\n]'),
        ("a.txt", f"__label__dünya {TEXT}\n"),
        (
            "a.xml",
            f"<rss>\n<item><description>{TEXT}</description><category>dünya</category></item></rss>",
        ),
    ],
)
def test_encodings_and_line_ends_read_the_same(read, encoding, ending, name, form):
    [article] = read(name, form.replace("\n", ending).encode(encoding), language="tr")
    assert (article.text, article.categories) == (TEXT, ("dünya",))


@pytest.mark.parametrize("language", ["eu", None])
def test_first_basque_letter_may_come_late(read, language):
    lines = [f"Albiste arrunta {number}" for number in range(20_000)] + ["Iruñea, 5 €"]
    articles = read("a", "\n".join(lines).encode("cp1252"), language=language, format="lines")
    assert articles[-1].text == "Iruñea, 5 €"


def test_joined_files_keep_their_own_encodings(read):
    content = "TOKİ’nin\nhâlâ…” şu\n".encode("cp1254") + "Çığ\n5 €\n".encode("utf-8-sig")
    texts = [article.text for article in read("a", content, format="lines")]
    assert texts == ["TOKİ’nin", "hâlâ…” şu", "Çığ", "5 €"]


def test_a_late_line_of_json_may_have_another_encoding(read):
    lines = [f'{{"text": "Dışişleri {number}"}}\n' for number in range(20_000)]
    articles = read("a.jsonl", "".join(lines[1:]).encode() + lines[0].encode("cp1254"))
    assert [article.text for article in articles[-2:]] == ["Dışişleri 19999", "Dışişleri 0"]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(WORDS, WORDS, st.lists(st.sampled_from(b"\xff\xfe\xfd\x81\xc3"), min_size=1, max_size=6))
def test_damage_stays_where_it_is(read, before, after, damage):
    start, end = " ".join(["Dışişleri", *before]), " ".join([*after, "son"])
    [article] = read("a.txt", start.encode() + b" " + bytes(damage) + b" " + end.encode())
    assert article.text.startswith(start)
    assert article.text.endswith(end)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(WORDS, st.sampled_from(["utf-8", "utf-16", "cp1254"]), st.integers(2, 9))
def test_block_edges_change_nothing(read, words, encoding, block_size):
    lines = ["Dışişleri", *(f"{word} ığ" for word in words)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(decoding, "_BLOCK_SIZE", block_size)
        articles = read("a", "\r\n".join(lines).encode(encoding), format="lines", keep_repeats=True)
    assert [article.text for article in articles] == lines


def test_named_encoding_wins(read):
    assert read("a.txt", "Dışişleri".encode("cp857"), encoding="cp857")[0].text == "Dışişleri"


@pytest.mark.parametrize("encoding", ["klingon", "base64", ""])
def test_unknown_encoding(read, encoding):
    with pytest.raises(RootdexError, match="Unknown encoding"):
        read("a.txt", "haber", encoding=encoding)
