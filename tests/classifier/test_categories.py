import pytest
from hypothesis import given, strategies as st

from rootdex.classifier.categories import CategoryKeys, canonical_spellings, category_key
from support.news import items_of, trained_on


@pytest.mark.parametrize(
    "names",
    [
        ("SPOR", "Spor", " spor\u00a0"),
        ("SAĞLIK", "sağlık", "Sag\u0306lık"),
        ("MAGAZIN", "MAGAZİN", "magazin", "MAGAZİN".lower()),
        ("IRITZIA", "Iritzia", "iritzia"),
    ],
)
def test_case_and_spaces_make_no_new_category(names):
    assert len(canonical_spellings([names])) == 1


@pytest.mark.parametrize("names", [("aşı", "ası"), ("sınır", "sinir"), ("Sıla", "SİLA")])
def test_other_differences_do(names):
    assert sorted(canonical_spellings([names]).values()) == sorted(names)


def test_capitals_that_could_be_either_name_do_not_join_the_two():
    names = ["SINIR", "SINIR", "sınır", "sinir", "SİNİR"]
    model = trained_on(items_of(*((f"haber {n}", name) for n, name in enumerate(names))))
    assert model.report["category_sizes"] == {"sinir": 2, "sınır": 3}


@given(st.lists(st.text("iıIİsS", min_size=1, max_size=3), min_size=1))
def test_every_name_has_a_category_and_small_names_never_share_one(names):
    spellings = canonical_spellings([names])
    assert spellings == canonical_spellings([names[::-1]])
    found = {name: CategoryKeys(spellings).find(category_key(name)) for name in names}
    assert set(found.values()) == set(spellings)
    assert all(found[name] == name for name in names if name.islower())


def test_the_commonest_spelling_is_shown_and_ties_are_fixed():
    labels = [["spor "], ["SPOR", "DÜNYA"], ["spor"], ["Dünya"], [" "]]
    expected = {"spor": "spor", "dünya": "Dünya"}
    assert canonical_spellings(labels) == canonical_spellings(labels[::-1]) == expected
