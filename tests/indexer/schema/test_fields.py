import pytest
from hypothesis import given, strategies as st

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.schema.fields import Fields, change_at, text_at, values_at

KEYS = st.lists(st.text("abc", min_size=1, max_size=2), min_size=1, max_size=4)


def spelled(data, keys, value):
    """The value under the keys, each dot written as nesting or as part of a key."""
    cut = data.draw(st.integers(1, len(keys)))
    return {".".join(keys[:cut]): spelled(data, keys[cut:], value) if keys[cut:] else value}


@given(KEYS, st.data())
def test_a_path_is_read_and_changed_however_it_is_spelled(keys, data):
    path, source = ".".join(keys), spelled(data, keys, "old")
    assert values_at(source, path) == ["old"]
    assert repr(change_at(source, path, "new")) == repr(source).replace("old", "new")
    assert values_at(change_at({}, path, "new"), path) == ["new"]


def test_text_is_gathered_through_lists():
    source = {"a": [{"b": ["x", None, [True]]}, {"b": {"c": "deeper"}}, "stray"], "a.b": 2}
    assert text_at(source, "a.b") == "x\ntrue\n2"
    assert text_at(source, None) == text_at(source, "a.bc") == ""


def test_a_list_stays_a_list_and_an_entry_of_one_is_not_guessed():
    assert [change_at({"a": ["x"]}, "a", v)["a"] for v in ("y", None)] == [["y"], []]
    with pytest.raises(RootdexError, match="inside a list"):
        change_at({"a": [{"b": "x"}]}, "a.b", "y")


def test_a_query_is_wrapped_for_each_nested_parent():
    query = Fields(nested=("a", "a.b", "a.bc")).within("a.b.text", {"match_all": {}})
    inner = {"nested": {"path": "a.b", "query": {"match_all": {}}}}
    assert query == {"nested": {"path": "a", "query": inner}}
