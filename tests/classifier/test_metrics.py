import numpy as np
import pytest
from hypothesis import given, strategies as st
from sklearn.metrics import accuracy_score, confusion_matrix, f1_score

from rootdex.classifier import metrics


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1))
@pytest.mark.filterwarnings("ignore")
def test_figures_equal_scikit_learns(pairs):
    truth, predicted = np.transpose(pairs)
    found = metrics.score("abcd", np.eye(4, dtype=bool)[truth], predicted)
    assert found["accuracy"] == pytest.approx(accuracy_score(truth, predicted))
    assert found["macro_f1"] == pytest.approx(f1_score(truth, predicted, average="macro"))
    assert found["confusion"] == confusion_matrix(truth, predicted, labels=range(4)).tolist()


def test_any_of_an_articles_categories_is_right_and_no_answer_is_wrong():
    found = metrics.score("ab", np.ones((2, 2), bool), np.array([1, -1]))
    assert (found["accuracy"], found["unanswered"]) == (0.5, 1)


def test_calibration_error_is_the_weighted_gap_of_each_bin():
    confidences, right = np.array([0.95, 0.95, 0.55, 0.55]), np.array([1, 0, 1, 0], bool)
    assert metrics.calibration_error(confidences, right) == pytest.approx((0.45 + 0.05) / 2)
