import gzip

import pytest

from rootdex.analysis.basque.build_word_list import build
from rootdex.analysis.basque.morphology import BasqueMorphology
from rootdex.analysis.basque.word_list import read_word_list
from rootdex.analysis.errors import RootdexError


def saved(folder, text):
    path = folder / "words.txt.gz"
    path.write_bytes(gzip.compress(text.encode()))
    return path


@pytest.mark.parametrize(
    "text",
    [
        "# Mine\n[noun]\nblorta\nflunar+\n[verb]\nzorbi\n",
        "\ufeff[Noun]\r\nBlorta\r\n\r\nflunar+ \r\n[verb]\r\nzorbi",
    ],
)
def test_a_replaced_list_is_declined(tmp_path, text):
    lemmas = BasqueMorphology(saved(tmp_path, text)).lemmas(["blortetan", "flunarra", "zorbitzen"])
    assert lemmas == [("blorta", "noun"), ("flunar", "noun"), ("zorbi", "verb")]


@pytest.mark.parametrize(
    ("text", "cause"), [("[nouns]\netxe\n", r"class \[nouns\]"), ("etxe\n", "no words")]
)
def test_a_wrong_list_is_refused(tmp_path, text, cause):
    with pytest.raises(RootdexError, match=cause):
        read_word_list(saved(tmp_path, text))


def test_a_list_that_is_not_gzipped_is_refused(tmp_path):
    path = tmp_path / "words.txt.gz"
    path.write_text("[noun]\netxe\n")
    with pytest.raises(RootdexError, match="Cannot read the Basque word list"):
        read_word_list(path)


def test_word_classes_are_read_off_a_hunspell_dictionary(tmp_path):
    suffixes = {10: "0 ak tzat", 9: "0 ak tasun", 2: "0 tu", 34: "ak", 35: "0 tzat", 23: "0 ren"}
    (tmp_path / "eu.aff").write_text(
        "".join(
            f"SFX {flag} 0 {suffix} .\n" for flag, row in suffixes.items() for suffix in row.split()
        )
    )
    entries = """9 etxe/10 etxeko/9 etxeko/10 etxezko/9 alai/9 margo/1002,2 zakur/35 zakurr/34
        Córdoba/23 EAJ/23 dakit/1001,1000"""
    (tmp_path / "eu.dic").write_text("\n".join(entries.split()), encoding="utf-8")
    sections = read_word_list(saved(tmp_path, build(tmp_path / "eu.dic")))
    assert {name: words for name, words in sections.items() if words} == {
        "noun": ["etxe", "zakur+"],
        "adjective": ["alai"],
        "ko-noun": ["etxeko"],
        "ko-adjective": ["etxezko"],
        "verb": ["margotu"],
        "name": ["cordoba"],
        "acronym": ["eaj"],
    }
