import os
import subprocess
import sys

import pytest

from rootdex.analysis.errors import RootdexError
from rootdex.analysis.turkish import cache
from rootdex.analysis.turkish.automaton import to_bytes

ONE_LINE = """
import sys
from rootdex.analysis.turkish.morphology import load
print(*(lemma.root for lemma in load().lemmas(["geliyor", "kitapla"])))
print(*sorted({"zeyrek", "simplemma", "nltk", "numba"} & set(sys.modules)))
"""


@pytest.fixture(scope="module")
def compiled():
    return to_bytes(cache.load_tables())


@pytest.fixture
def builds(compiled, tmp_path, monkeypatch):
    """An empty cache, and a record of the builds, which are spared their seconds of work."""
    calls = []
    monkeypatch.setenv("ROOTDEX_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "compile_tables", lambda: calls.append(1) or compiled)
    return calls


def test_tables_are_compiled_once(builds):
    cache.load_tables()
    cache.load_tables()
    assert len(builds) == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:5000] + bytes([data[5000] ^ 1]) + data[5001:],
    ],
    ids=["empty", "cut", "one bit"],
)
def test_a_damaged_cache_is_replaced(builds, compiled, damage):
    cache.load_tables()
    cache.cache_path().write_bytes(damage(compiled))
    assert to_bytes(cache.load_tables()) == compiled
    assert cache.cache_path().read_bytes() == compiled


def test_an_unwritable_folder_is_no_error(builds, compiled, tmp_path):
    (tmp_path / "cache").write_text("a file where the folder should be")
    assert to_bytes(cache.load_tables()) == compiled


def test_only_old_caches_of_other_versions_are_removed(builds):
    folder = cache.cache_path().parent
    folder.mkdir()
    for name in ("turkish-0-old", "turkish-0-recent", "other"):
        (folder / name).touch()
        if name != "turkish-0-recent":
            os.utime(folder / name, (0, 0))
    cache.load_tables()
    assert {path.name for path in folder.iterdir()} == {
        cache.cache_path().name,
        "turkish-0-recent",
        "other",
    }


def test_a_broken_dependency_is_named(tmp_path, monkeypatch):
    (tmp_path / "simplemma.py").write_text("raise ImportError('simplemma is broken')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(RootdexError, match=r"simplemma is broken.*reinstall"):
        cache.compile_tables()


def test_two_processes_build_the_same_tables_under_any_hash_seed(compiled, tmp_path):
    children = [
        subprocess.Popen(
            [sys.executable, "-c", ONE_LINE],
            env=os.environ | {"ROOTDEX_CACHE": str(tmp_path), "PYTHONHASHSEED": seed},
            stdout=subprocess.PIPE,
            text=True,
        )
        for seed in ("1", "2")
    ]
    # The empty line says that no heavy library was imported beside the caller's own.
    assert [child.communicate()[0] for child in children] == ["gel kitap\n\n"] * 2
    assert [path.read_bytes() == compiled for path in tmp_path.iterdir()] == [True]
