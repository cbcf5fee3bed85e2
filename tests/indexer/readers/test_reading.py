import subprocess
import sys

import pytest

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.readers import ReadOptions, read_articles
from rootdex.indexer.readers.repeats import SeenKeys

REPEATS = "id,text,author\n1,a,x\n1,a,x\n1,b,x\n1,a,y\n2,,x\n"


def test_repeats_and_clashes(sift):
    texts, rejections = sift("a.csv", REPEATS)
    assert (texts, [rejection.line for rejection in rejections]) == (["a"], [4, 5, 6])
    assert "id '1'" in rejections[0].reason
    assert rejections[0].record == {"id": "1", "text": "b", "author": "x"}


def test_keep_repeats_gives_every_record(sift):
    assert sift("a.csv", REPEATS, keep_repeats=True) == (["a", "a", "b", "a", ""], [])


def test_row_numbers_do_not_make_copies_differ(sift):
    assert sift("a.csv", ",text\n0,a\n1,a\n") == (["a"], [])


def test_many_ids_do_not_clash():
    seen = SeenKeys(in_memory=190_000)
    for number in range(200_000):
        assert not seen.add(str(number))
    assert seen.add("7")
    assert seen.add("199000")


def test_without_a_handler_a_bad_record_raises(read):
    with pytest.raises(RootdexError, match=r"a\.jsonl, line 2: It is not valid JSON"):
        read("a.jsonl", '{"text": "a"}\n{"text\n')


def test_a_missing_file_is_reported_before_any_is_read(save):
    with pytest.raises(RootdexError, match=r"no file or folder 'gone\.csv'"):
        read_articles([save("a.txt", "haber"), "gone.csv"])


@pytest.mark.parametrize("keep_repeats", [False, True])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", ""),
        ("a.json", "[]"),
        ("a.csv", "text,label\n"),
        ("a.xml", "<rss></rss>"),
        ("a.txt", "\n"),
    ],
)
def test_empty_input_is_an_error(sift, name, content, keep_repeats):
    with pytest.raises(RootdexError, match="no articles"):
        sift(name, content, keep_repeats=keep_repeats)


def test_a_bad_file_among_others_spares_them(save):
    rejections = []
    paths = [save("a.pdf", "%PDF-1.7"), save("b.csv", "x,y\n1,2\n"), save("c.txt", "haber")]
    assert [a.text for a in read_articles(paths, ReadOptions(), rejections.append)] == ["haber"]
    assert [rejection.file for rejection in rejections] == list(map(str, paths[:2]))


@pytest.mark.parametrize("line", ['{"text": "Gol oldu"}', "Gol oldu"])
def test_one_line_from_a_pipe_imports_nothing_heavy(line):
    script = (
        "import sys; from rootdex.indexer.readers import read_articles;"
        "print(*[article.text for article in read_articles(['-'])]);"
        "heavy = {'numpy', 'pyarrow', 'lxml', 'ftfy'};"
        "assert heavy.isdisjoint(sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script], input=line, text=True)
    assert output == "Gol oldu\n"
