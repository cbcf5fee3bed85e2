import numpy as np
import pytest
from hypothesis import given, strategies as st

from rootdex.classifier import Predictions
from rootdex.classifier.model.report import renamed_report
from support.news import sample_model

NAMES = ["ekonomi", "spor/basket", "spor/futbol/lig", "spor/futbol/milli"]


def predictions(*rows, names=NAMES):
    return Predictions(names, np.array(rows, float), [None] * len(rows))


@pytest.mark.parametrize(
    ("shares", "category", "confidence"),
    [
        ([0.1, 0.1, 0.7, 0.1], "spor/futbol/lig", 0.7),
        ([0.1, 0.1, 0.4, 0.4], "spor/futbol", 0.8),
        ([0.4, 0.3, 0.2, 0.1], "spor", 0.6),
        ([0.45, 0.4, 0.15, 0], "spor", 0.55),
        ([0.6, 0.4, 0, 0], "ekonomi", 0.6),
        ([0, 0, 0, 0], None, None),
    ],
)
def test_the_parent_is_given_when_the_child_is_unsure(shares, category, confidence):
    found = predictions(shares)
    assert (found.categories, found.confidences) == ([category], [confidence])


@given(
    st.lists(st.floats(0.01, 1), min_size=4, max_size=4),
    st.lists(st.sampled_from(["a", "b", "b/c", "b/d"]), min_size=4, max_size=4),
)
def test_after_any_merge_no_other_category_is_likelier_than_the_answer(weights, names):
    found = predictions(np.array(weights) / sum(weights)).renamed(
        dict(zip(NAMES, names, strict=True)).get
    )
    assert found.matrix.sum() == pytest.approx(1)
    assert found.confidences[0] >= found.top(0, 1)[0][1]


def test_a_merge_adds_up_scores_and_the_confusion_matrix():
    model = sample_model(max_terms=12)

    def name_of(name):
        return "spor" if name == "spor" else "öteki"

    before, after = model.report["holdout"], renamed_report(model.report, name_of)["holdout"]
    assert list(after["categories"]) == ["öteki", "spor"]
    assert after["categories"]["spor"] == before["categories"]["spor"]
    assert np.sum(after["confusion"]) == np.sum(before["confusion"])
    assert after["accuracy"] > before["accuracy"]
    text = " ".join(term for terms in model.leading_terms(2).values() for term, _ in terms)
    found = model.explain(text, name_of=name_of)
    assert found.confidence + found.runners_up[0][1] == pytest.approx(1, abs=1e-3)
    assert found.confidence >= 0.5


def test_a_parent_in_capitals_is_the_same_section():
    found = Predictions(["sağlık", "SAĞLIK/Diyet", "spor"], np.array([[0.3, 0.3, 0.4]]), [None])
    assert (found.categories, found.confidences) == (["sağlık"], [0.6])
