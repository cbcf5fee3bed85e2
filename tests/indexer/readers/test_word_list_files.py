import os
import sys

import pytest

from rootdex.analysis.errors import RootdexError
from rootdex.analysis.word_lists import WordLists
from rootdex.indexer.readers.word_list_files import read_lines, read_word_lists


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1254"])
def test_lists_in_any_encoding(tmp_path, encoding):
    contents = {
        "stop": "# ajanslar\r\nİHA\r\n\r\nşey  # dolgu\r\n",
        "protected": "Iğdır",
        "overrides": "ağzı, ağzına => ağız\noğlu\toğul\nburnu,burun\n",
    }
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content.encode(encoding))
    roots = {"ağzı": "ağız", "ağzına": "ağız", "oğlu": "oğul", "burnu": "burun"}
    found = read_word_lists("tr", *(tmp_path / name for name in contents))
    assert found == WordLists.of("tr", ["iha", "şey"], ["ığdır"], roots)


@pytest.mark.parametrize("line", ["yalnız", "a =>", "=> a", "a, b, c", "a b => c", "OĞLU => oğlan"])
def test_a_bad_override_is_named_by_line(tmp_path, line):
    (path := tmp_path / "roots.txt").write_text(f"oğlu => oğul\n{line}\n", "utf-8")
    with pytest.raises(RootdexError, match=r"roots\.txt, line 2: "):
        read_word_lists("tr", None, None, path)


def test_a_missing_list(tmp_path):
    with pytest.raises(RootdexError, match="no file"):
        read_word_lists("tr", tmp_path / "gone.txt", None, None)


def test_lines_from_a_pipe_come_before_it_closes(monkeypatch):
    outlet, inlet = os.pipe()
    with os.fdopen(outlet) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        lines = read_lines("-", "tr")
        os.write(inlet, "çığ\u2028a\r\n\n".encode())
        assert [next(lines), next(lines)] == ["çığ\u2028a", ""]
        os.write(inlet, b"son")
        os.close(inlet)
        assert list(lines) == ["son"]
