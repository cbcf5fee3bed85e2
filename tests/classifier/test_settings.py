import pytest

from rootdex.analysis import WordLists
from rootdex.analysis.errors import RootdexError
from rootdex.classifier import Settings


def test_settings_survive_json_values():
    settings = Settings("eu", "lemma", "nb", 0.2, word_lists=WordLists.of("eu", stop=["eta"]))
    assert Settings.from_dict(settings.to_dict()) == settings


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"language": "en"}, "Unknown language"),
        ({"strategy": "stem"}, "Unknown step"),
        ({"strategy": 3}, "must be text"),
        ({"classifier": "bert"}, "Use one of: auto"),
        ({"classifier": ["nb"]}, "Unknown classifier"),
        ({"idf": "ln"}, "Unknown idf"),
        ({"top_terms": 20}, "like 0.2"),
        ({"top_terms": 0}, "above 0"),
        ({"max_df": float("nan")}, "max_df"),
        ({"min_df": 1.5}, "whole number"),
        ({"max_terms": "9"}, "whole number"),
        ({"min_df": 9, "max_df": 3}, "leaves no term"),
        ({"word_lists": ["ve"]}, "three lists"),
        ({"colour": 1}, "Unknown setting 'colour'"),
    ],
)
def test_a_wrong_setting_is_named(changes, message):
    with pytest.raises(RootdexError, match=message):
        Settings.from_dict({"language": "tr"} | changes)
