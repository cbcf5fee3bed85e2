import pytest

from rootdex.classifier.categories import canonical_spellings, category_key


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
    assert len(set(map(category_key, names))) == 1


def test_other_differences_do():
    assert category_key("aşı") != category_key("ası")


def test_the_commonest_spelling_is_shown_and_ties_are_fixed():
    labels = [["spor "], ["SPOR", "DÜNYA"], ["spor"], ["Dünya"], [" "]]
    expected = {"spor": "spor", "dünya": "Dünya"}
    assert canonical_spellings(labels) == canonical_spellings(labels[::-1]) == expected
