from dataclasses import fields
from datetime import date, datetime

import numpy as np
import pytest
from hypothesis import given, strategies as st

from rootdex.indexer import BadQuery, Query

AGENCY = (("author", "Ajans"),)


@pytest.mark.parametrize(
    ("name", "held", "kept"),
    [
        ("categories", "spor", ("spor",)),
        ("categories", ["spor", 3], ("spor", "3")),
        ("categories", np.array(["spor", "hava"]), ("spor", "hava")),
        ("categories", None, ()),
        ("facets", "date", ("date",)),
        ("where", {"author": "Ajans"}, AGENCY),
        ("where", "author=Ajans", AGENCY),
        ("where", ("author", "Ajans"), AGENCY),
        ("where", [["author", "Ajans"]], AGENCY),
        ("where", ["a=1", "b=2"], (("a", "1"), ("b", "2"))),
        ("where", {"a": [1, 2], "b": np.True_}, (("a", "1"), ("a", "2"), ("b", "true"))),
        ("date_from", 2025, "2025"),
        ("date_from", date(2025, 7, 23), "2025-07-23"),
        ("date_to", datetime(2025, 7, 23, 23, 59), "2025-07-23"),
        ("size", np.int64(3), 3),
    ],
)
def test_it_takes_what_python_users_hold(name, held, kept):
    assert getattr(Query(**{name: held}), name) == kept


@pytest.mark.parametrize(
    "options",
    [
        {"text": ["faiz"]},
        {"category": "spor"},
        {"categories": {"spor": False}},
        {"categories": [float("nan")]},
        {"where": "author"},
        {"where": {"author": None}},
        {"where": {"author": []}},
        {"date_from": 25},
        {"size": "10"},
        {"after": "a", "before": "b"},
    ],
)
def test_the_rest_is_refused(options):
    with pytest.raises(BadQuery):
        Query(**options)


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text("a=") | st.dates()
VALUES = st.recursive(
    SCALARS | st.binary(), lambda inner: st.lists(inner) | st.dictionaries(st.text("a"), inner)
)


@given(st.sampled_from([each.name for each in fields(Query)]), VALUES)
def test_any_value_is_kept_plain_or_refused(name, value):
    try:
        query = Query(**{name: value})
    except BadQuery:
        return
    assert {query} == {Query.of(query)}


def test_options_go_over_a_query():
    assert Query.of(Query("faiz", "spor"), size=3) == Query("faiz", ("spor",), size=3)
