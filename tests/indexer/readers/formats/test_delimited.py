import csv
import io

import pytest
from hypothesis import given, settings, strategies as st

from rootdex.analysis.errors import RootdexError

CLEAN = 'id,text,category\n1,"Gol, yine\ngol",7\n2,Faiz indi,8\n'


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        'sep=;\nID;METİN;KATEGORİ\n1;"Gol, yine\ngol";7\n\n;;\n2;Faiz indi;8\n',
        'Haberler\n\nid\ttestua\tsaila\n1\t"Gol, yine\ngol"\t7\n2\tFaiz indi\t8\n',
        'Haberler,,\nTarih,2025,\nid,İçerik,Etiket,\n1.0,"Gol, yine\ngol",7.0,\n2.0,Faiz indi,8.0,',
        'id, text, category\n1, "Gol, yine\ngol", 7\nid, text, category\n2, Faiz indi, 8\n',
    ],
)
@pytest.mark.parametrize("name", ["a.csv", "a.txt", "a"])
def test_ways_of_saving(read, name, content):
    found = [(a.id, a.text, a.categories, a.extra) for a in read(name, content)]
    assert found == [("1", "Gol, yine\ngol", ("7",), {}), ("2", "Faiz indi", ("8",), {})]


def test_one_column_keeps_its_commas(read):
    articles = read("a.csv", 'Haber\nAB, ABD ile anlaştı\n"Gol; yine, gol"\n')
    assert [article.text for article in articles] == ["AB, ABD ile anlaştı", "Gol; yine, gol"]


def test_a_cell_may_begin_with_a_quotation(read):
    [article] = read("a.tsv", 'text\tcategory\n"Evet" dedi\tspor\n')
    assert article.text == '"Evet" dedi'


def test_numbered_columns_for_a_file_without_a_header(read):
    articles = read(
        "a.csv", "spor,Gol oldu\nekonomi,Faiz indi\n", text_column="2", category_column="1"
    )
    assert [(a.text, *a.categories) for a in articles] == [
        ("Gol oldu", "spor"),
        ("Faiz indi", "ekonomi"),
    ]


@pytest.mark.parametrize("bad", ["2,bir, iki,spor", "2,kısa", '2,"açık kaldı,spor'])
def test_a_bad_row_spares_the_rest(sift, bad):
    texts, [rejection] = sift("a.csv", f'id,text,label\n1,"a\nb",x\n{bad}\n3,c,x\n4,"d",x\n')
    assert (texts, rejection.line) == (["a\nb", "c", "d"], 4)


@pytest.mark.parametrize("name", ["a.csv", "a"])
@pytest.mark.parametrize("title", ["", "Haberler\n"])
def test_unknown_columns_are_listed(read, name, title):
    content = f"{title}kod;govde;tur\n1;Gol oldu;haber\n2;Faiz indi;haber\n"
    with pytest.raises(RootdexError, match=r"'kod', 'govde', 'tur'.*--text-column"):
        read(name, content)
    assert read(name, content, text_column="GÖVDE")[1].text == "Faiz indi"


def test_prose_is_no_table(read):
    prose = "Haber\nAnkara, İzmir ve Bursa'da yağmur var.\nYollar, köprüler kapandı.\n"
    assert [article.text for article in read("a.txt", prose)] == [prose.strip()]


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.lists(st.text('aş ,;\t"\n|', max_size=12), min_size=1), st.sampled_from(",;\t|"))
def test_any_table_reads_back(read, texts, separator):
    content = io.StringIO()
    csv.writer(content, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    articles = read("a.csv", content.getvalue(), keep_repeats=True)
    assert [article.text for article in articles] == texts
