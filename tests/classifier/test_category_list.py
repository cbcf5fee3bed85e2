import pytest
from hypothesis import given, strategies as st

from rootdex.analysis import RootdexError
from rootdex.classifier import CategoryList, Settings, UnknownCategory
from rootdex.classifier.categories import nearest, parents_of


def test_lines_give_names_hints_and_parents():
    listed = CategoryList(["spor/futbol: maç, gol", " SPOR/Futbol :derbi", "Sağlık"])
    assert listed.lines == ("spor/futbol: maç gol derbi", "Sağlık")
    assert listed.names == ["spor/futbol", "Sağlık", "spor"]
    assert list(map(listed.spelled, ["SAĞLIK", "Spor", "saglik"])) == ["Sağlık", "spor", None]
    assert CategoryList().spelled("any") == "any"


def test_another_name_is_refused_with_the_nearest():
    with pytest.raises(UnknownCategory, match="Did you mean 'ekonomi'"):
        CategoryList(["ekonomi", "spor"]).require(["spor", "ekonmi"])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("dünya", "dunya"), ("ekon", "ekonomi"), ("futbol", "spor/futbol"), ("magazin", None)],
)
def test_nearest(typed, meant):
    assert nearest(typed, ["dunya", "ekonomi", "spor/futbol"]) == meant


def test_parents():
    assert parents_of("a/b / c") == ["a", "a/b"]
    assert parents_of("/a") == parents_of("a") == []


@pytest.mark.parametrize(
    "given", [["spor"], "spor", ["a", ": b"], ["a, b", "c"], ["a\tb", "c"], [1, 2]]
)
def test_a_bad_list_is_refused(given):
    with pytest.raises(RootdexError, match="categor"):
        Settings("tr", categories=given)


@given(st.dictionaries(st.text("ab:,/ ", min_size=1).filter(str.strip), st.text("xy ")))
def test_a_list_survives_being_stored(hints):
    settings = Settings("tr", categories=hints | {"one": "", "two": ["z"]})
    assert Settings.from_dict(settings.to_dict()) == settings
    assert {name.strip() for name in hints} < set(CategoryList(settings.categories).hints)
