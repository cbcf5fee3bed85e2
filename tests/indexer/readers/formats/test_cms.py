"""Exports of content systems, and feeds with elements of their own. All are model-written."""

import json

import pytest
from hypothesis import given, strategies as st

from rootdex.analysis.errors import RootdexError
from rootdex.indexer import Progress
from rootdex.indexer.readers import ReadOptions, preview
from rootdex.indexer.readers.plain import plain_text


def post(number, status="publish", kind="post", password="", more="", text="Metin"):
    return f"""<item><title>Haber {number}</title><link>https://g.example/?p={number}</link>
    <guid isPermaLink="false">https://g.example/?p={number}</guid>
    <pubDate>Tue, 04 Feb 2025 08:00:00 +0000</pubDate><dc:creator>masa</dc:creator>
    <content:encoded><![CDATA[{text}]]></content:encoded><wp:post_id>{number}</wp:post_id>
    <wp:status><![CDATA[{status}]]></wp:status><wp:post_type>{kind}</wp:post_type>
    <wp:post_password>{password}</wp:post_password>{more}</item>"""


def export(*items):
    sections = [("spor", "", "Spor"), ("diger", "spor", "Diğer"), ("diger-2", "para", "Diğer")]
    listed = "".join(
        f"<wp:category><wp:category_nicename>{slug}</wp:category_nicename><wp:category_parent>"
        f"{parent}</wp:category_parent><wp:cat_name>{name}</wp:cat_name></wp:category>"
        for slug, parent, name in [*sections, ("para", "", "Ekonomi &amp; Para")]
    )
    root = '<rss xmlns:wp="http://wordpress.org/export/1.2/">'
    return f"<!-- an <rss> export -->\n{root}<channel>{listed}{''.join(items)}</channel></rss>"


def term(slug, name, domain="category"):
    return f'<category domain="{domain}" nicename="{slug}"><![CDATA[{name}]]></category>'


def test_wordpress_gives_published_posts_and_counts_the_rest(save):
    left_out = [post(n, status) for n, status in enumerate(["draft", "private", "future", "trash"])]
    left_out += [post(5, password="x"), post(6, "inherit", "attachment"), post(7, kind="page")]
    path = save("site.xml", export(*left_out, post(8), post(9, kind="haber")))
    found = preview([path], ReadOptions(), Progress())
    assert [each["title"] for each in found["first_articles"]] == ["Haber 8", "Haber 9"]
    assert list(found["unpublished"]) == [
        *("draft", "private", "future", "trash", "password-protected", "attachment", "page")
    ]
    assert preview([path], ReadOptions(unpublished=True), Progress())["articles"] == 9


def test_wordpress_taxonomies(read):
    comment = "<wp:comment><wp:comment_author_email>okur@g.example</wp:comment_author_email>"
    first, second, third = read(
        "site.xml",
        export(
            post(
                1, more=term("spor", "Spor") + term("diger", "Diğer") + term("g", "gol", "post_tag")
            ),
            post(2, more=f"{term('diger-2', 'Diğer')}{comment}</wp:comment>"),
            post(3, more=term("uncategorized", "Uncategorized")),
        ),
    )
    assert (first.categories, first.extra["tags"]) == (("Spor/Diğer",), ["gol"])
    assert (second.categories, second.extra) == (("Ekonomi & Para/Diğer",), {"author": "masa"})
    assert third.categories == ()


def test_an_option_names_an_element_that_a_format_has_used(read):
    assert read("site.xml", export(post(4)), id_column="wp:post_id")[0].id == "4"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('[caption id="a" width="6"]<img src="a">Köprü[/caption] açıldı', "Köprü açıldı"),
        ("[vc_row][note]Kar[/note] yağdı [gallery][clear /]", "Kar yağdı"),
        ("[embed]https://video.example/1[/embed]İzleyin", "İzleyin"),
        ("Bakan [sic] dedi [1], [VIDEO] [x = 2] [son dakika]", None),
        ("<!-- wp:paragraph --><p>Bir</p><!-- /wp:paragraph --><p>İki</p>", "Bir\nİki"),
        ("Giriş {loadposition reklam}", "Giriş"),
    ],
)
def test_codes_go_and_words_stay(markup, text):
    assert plain_text(markup) == (text or markup)


AGENCY = """<rss><channel><item><Kod>77</Kod><Kategori>SPOR</Kategori><Sehir>VAN</Sehir>
<title>Kupa & madalya</title><description>Okul<br>sevindi&nbsp;</description>
<body><![CDATA[<p>Final uzadı.</p>]]></body><pubDate>04.02.2025 13:47:00</pubDate></item>
</channel></rss>"""


def test_a_feeds_own_elements(read):
    [article] = read("ajans.xml", AGENCY)
    assert (article.title, article.text) == ("Kupa & madalya", "Okul\nsevindi\nFinal uzadı.")
    assert (article.categories, article.extra["Sehir"]) == (("SPOR",), "VAN")
    [article] = read(
        "ajans.xml", AGENCY, id_column="kod", category_column="Sehir", text_column="description"
    )
    assert (article.id, article.categories) == ("77", ("VAN",))
    assert (article.text, article.guessed_category) == ("Okul\nsevindi", False)
    with pytest.raises(RootdexError, match=r"no column 'ilce'.*Sehir"):
        read("ajans.xml", AGENCY, category_column="ilce")


@given(
    st.lists(
        st.sampled_from([*"<>&/\"' a]", "<b>", "</p>", "<x>", "&#0;", "<![CDATA[", "]]>", "<!--"])
    )
)
def test_broken_markup_spoils_no_earlier_item(sift, pieces):
    items = (
        f"<item><description>Bir</description></item><item><title>{''.join(pieces)}</title></item>"
    )
    assert sift("a.xml", f"<rss>{items}</rss>")[0][0] == "Bir"


@pytest.mark.parametrize("indent", [None, 2])
def test_ghost(read, indent):
    posts = [
        {"id": "a", "title": "Hat", "html": "<p>Açıldı.</p>", "custom_excerpt": "Müjde"},
        {"id": "b", "title": "Yarım", "html": "x", "status": "scheduled"},
        {"id": "c", "title": "Künye", "html": "x", "status": "published", "type": "page"},
    ]
    data = {
        "posts": posts,
        "tags": [{"id": n, "name": name} for n, name in enumerate(["ray", "Kent", "#gizli"])],
        "posts_tags": [{"post_id": "a", "tag_id": n, "sort_order": -n} for n in range(3)],
        "users": [{"id": 1, "name": "masa", "password": "secret"}],
        "posts_authors": [{"post_id": "a", "author_id": 1}],
    }
    document = json.dumps({"db": [{"meta": {}, "data": data}]}, indent=indent)
    [article] = read("site.json", document)
    assert (article.text, article.categories) == ("Müjde\nAçıldı.", ("Kent",))
    assert article.extra == {"summary": "Müjde", "tags": ["ray"], "author": "masa"}
    with pytest.raises(RootdexError, match="not a whole Ghost export"):
        read("site.json", document[:-20])


def test_joomla(read):
    rows = [
        "1,2001-01-01",
        "2,0000-00-00 00:00:00",
        "0,2001-01-01",
        "-2,2001-01-01",
        "1,2190-01-01",
    ]
    table = "".join(f"{n},<p>Giriş</p>,Devam,2000-05-05,{row}\n" for n, row in enumerate(rows))
    articles = read("a.csv", f"id,introtext,fulltext,created,state,publish_up\n{table}")
    assert [(each.text, each.date) for each in articles] == [
        ("Giriş\nDevam", "2001-01-01"),
        ("Giriş\nDevam", "2000-05-05"),
    ]


@pytest.mark.parametrize(
    "record",
    [
        {"post_content": "[ad_slot]Kar", "post_status": "publish", "post_date": "2025-02-04"},
        {"date_gmt": "", "date": "2025-02-04", "content": {"rendered": "<p>Kar</p>"}},
        {"content_html": "<p>Kar</p>", "content_text": "Kar", "date_published": "2025-02-04"},
        {
            "date_download": "2025-03-01",
            "date_publish": "2025-02-04",
            "maintext": "Kar",
            "text": None,
        },
        {"text": "Kar", "content_html": "<p>Başka</p>", "date": "2025-02-04"},
    ],
)
def test_records_known_by_their_columns(read, record):
    [article] = read("a.jsonl", json.dumps(record))
    assert (article.text, article.date) == ("Kar", "2025-02-04")


@pytest.mark.parametrize("indent", [None, 1])
def test_a_wrapper_may_describe_itself(read, indent):
    items = [{"id": n, "content_text": f"Haber {n}"} for n in "12"]
    feed = {"title": "G", "description": "[Yerel", "authors": [{"name": "masa"}], "items": items}
    assert [
        each.id for each in read("feed.json", f"// saved\n{json.dumps(feed, indent=indent)}")
    ] == ["1", "2"]
    story = {"title": "G", "description": "Yerel", "items": [{"photo": "1.jpg"}]}
    assert read("a.json", json.dumps(story, indent=indent))[0].text == "Yerel"


def test_a_status_column_in_any_table(read):
    table = "metin,durum\nBir,Yayında\nİki,TASLAK\nÜç,\n"
    assert [each.text for each in read("a.csv", table)] == ["Bir", "Üç"]
    with pytest.raises(RootdexError, match="give --unpublished"):
        read("a.csv", "text,status\nBir,draft\n")
    assert len(read("a.csv", table, keep_repeats=True)) == 3
