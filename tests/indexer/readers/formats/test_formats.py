"""Workbooks, Parquet, feeds, pages and fastText lines."""

import gzip
import io
from datetime import datetime
from decimal import Decimal

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.article import Article

PARAGRAPH = "Belediye, kent merkezindeki eski köprünün onarımına gelecek ay başlanacağını açıkladı."
PAGE = f"""<!DOCTYPE html><html><head><meta charset="iso-8859-9"><title>Köprü onarılıyor</title>
<link rel="canonical" href="https://gazete.example/yerel/kopru-17">
<meta property="article:published_time" content="2025-07-03T10:00:00+03:00">{{}}</head><body>
<nav><ul><li><a href="/">Anasayfa</a></li><li><a href="/spor">Spor</a></li></ul></nav>
<article><h1>Köprü onarılıyor</h1>{"".join(f"<p>{n}. {PARAGRAPH}</p>" for n in range(5))}</article>
<footer>Tüm hakları saklıdır</footer></body></html>"""
RSS = """<?xml version="1.0"?><rss version="2.0"
xmlns:content="http://purl.org/rss/1.0/modules/content/">
<channel><title>Gazete</title>
<item><title>Gol &amp; sevinç</title><link>https://g.example/1?a=1&b=2</link>
<guid isPermaLink="false">7</guid>
<pubDate>Thu, 03 Jul 2025 10:00:00 +0300</pubDate><category>spor</category>
<description>Güzel…</description>
<content:encoded><![CDATA[
<p>G&uuml;zel <b>gol</b></p><item><p>Son</p><script>x()</script>]]></content:encoded>
</item></channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>g.example:7</id>
<title>Gol &amp; sevinç</title><link href="https://g.example/1?a=1&amp;b=2"/>
<updated>2025-07-03T10:00:00+03:00</updated><category term="spor"/>
<content type="html">&lt;p&gt;Güzel gol&lt;/p&gt;Son</content></entry></feed>"""
RDF = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"
xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><items/></channel><item
rdf:about="g.example:7"><title>Gol &amp; sevinç</title><link>https://g.example/1?a=1&amp;b=2</link>
<dc:date>2025-07-03T10:00:00+03:00</dc:date><dc:subject>spor</dc:subject>
<description>Güzel gol&lt;br&gt;Son</description></item></rdf:RDF>"""


def workbook(cells=(), merged=(), **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cell in cells:
            sheet[cell] = "x"
        for span in merged:
            sheet.merge_cells(span)
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_every_sheet_of_articles_is_read(read, pack):
    header = [None, "ID", "Metin", "Kategori", "Tarih", "Okunma"]
    content = workbook(
        notes=[["Açıklama"], ["Bu dosya haberleri içerir."]],
        first=[[], ["Haberler"], header, [None, 1, "Gol", 7, datetime(2025, 7, 3), 12]],
        second=[header, [], [None, 2, "Faiz", 8.0, "04.07.2025"]],
    )
    assert read("a.xlsx", pack(content)) == [
        Article("1", "Gol", "", ("7",), "2025-07-03", extra={"Okunma": 12}),
        Article("2", "Faiz", "", ("8",), "2025-07-04"),
    ]


def test_a_bad_row_is_named_by_sheet_and_number(sift):
    rows = [[], [], ["text", "date"], ["a", "dün"], ["b"]]
    _, [rejection] = sift("a.xlsx", workbook(one=rows, two=[["Not"]]))
    assert "a.xlsx, sheet one, line 4" in str(rejection)


def test_a_merged_category_covers_its_rows(read):
    rows = [[], [None, "text", "label"], [None, "a", "spor"], [None, "b"], [None, "c"]]
    articles = read("a.xlsx", workbook(merged=["C3:C4"], one=rows))
    assert [article.categories for article in articles] == [("spor",), ("spor",), ()]


def test_a_far_cell_is_refused_before_loading(read):
    with pytest.raises(RootdexError, match="stray cell"):
        read("a.xlsx", workbook(["XFD1048576"], one=[["text"], ["a"]]))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_parquet(read, pack):
    columns = {
        "id": [1],
        "text": ["Gol"],
        "label": [["spor", "derbi"]],
        "date": pyarrow.array([1751536800_000_000_001], pyarrow.timestamp("ns", "UTC")),
        "price": [Decimal("1.5")],
        "score": [float("nan")],
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), content := io.BytesIO())
    assert read("a", pack(content.getvalue())) == [
        Article(
            "1", "Gol", "", ("spor", "derbi"), "2025-07-03T10:00:00+00:00", extra={"price": 1.5}
        )
    ]


@pytest.mark.parametrize("feed", [RSS, ATOM, RDF], ids=["rss", "atom", "rdf"])
def test_feeds(read, feed):
    date, url = "2025-07-03T10:00:00+03:00", "https://g.example/1?a=1&b=2"
    expected = Article("g.example:7", "Güzel gol\nSon", "Gol & sevinç", ("spor",), date, url)
    assert read("a.xml", feed) == [expected]


def test_odd_characters_in_a_feed(read):
    item = "<item><description>&lt;p&gt;Gol &#55357;&#56832; &#128512;\x02</description></item>"
    assert read("a.xml", f"<rss>{item}</rss>")[0].text.startswith("Gol \ufffd\ufffd 😀")


def test_a_cut_feed_is_reported(sift):
    texts, [rejection] = sift("a.xml", RSS.replace("</channel></rss>", "\n<item><title>Yar"))
    assert (len(texts), rejection.line) == (1, 11)


def test_a_feed_cannot_pull_in_a_file(read, save):
    secret = save("secret.txt", "gizli")
    doctype = f'<!DOCTYPE rss [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
    with pytest.raises(RootdexError, match="defines XML entities"):
        read("a.xml", f"{doctype}<rss><item><title>a &x;</title></item></rss>")


@pytest.mark.parametrize(
    ("meta", "section"),
    [("", "yerel"), ('<meta property="article:section" content="Kent">', "Kent")],
)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1254"])
def test_a_page_without_its_menus(read, meta, section, encoding):
    [article] = read("a.html", PAGE.format(meta).encode(encoding))
    assert article.text.split("\n") == [f"{n}. {PARAGRAPH}" for n in range(5)]
    assert (article.title, article.categories) == ("Köprü onarılıyor", (section,))
    assert (article.date, article.url[-8:]) == ("2025-07-03T10:00:00+03:00", "kopru-17")


@pytest.mark.parametrize(
    ("body", "message"),
    [("", "No article"), ("<i></i>" * 100_001, "elements")],
    ids=["empty", "large"],
)
def test_pages_that_are_refused(read, body, message):
    with pytest.raises(RootdexError, match=message):
        read("a.html", f"<html><body>{body}</body></html>")


def test_fasttext(read):
    content = "__label__a __label__b Gol oldu\n\nFaiz indi __label__c\n__label__1 , Kar\nYalın\n"
    found = [(article.text, *article.categories) for article in read("a.train", content)]
    assert found == [("Gol oldu", "a", "b"), ("Faiz indi", "c"), ("Kar", "1"), ("Yalın",)]
