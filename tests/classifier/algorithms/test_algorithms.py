import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.sparse import csr_array
from sklearn.naive_bayes import ComplementNB, MultinomialNB
from sklearn.svm import LinearSVC

from rootdex.analysis.runtime.jit import Kernel
from rootdex.classifier.algorithms import ALGORITHMS, bayes, dual, winnow
from rootdex.classifier.algorithms.centroid import fit_centroid


def problem(seed, articles=60, terms=25, categories=3):
    """Unit rows in which each category favours its own terms."""
    random = np.random.default_rng(seed)
    labels = np.arange(articles) % categories
    favoured = np.arange(terms) % categories == labels[:, None]
    dense = random.random((articles, terms)) * (random.random(favoured.shape) < 0.1 + favoured / 2)
    dense[np.arange(articles), labels] += 0.1
    dense /= np.linalg.norm(dense, axis=1, keepdims=True)
    return csr_array(dense.astype(np.float32)), np.eye(categories, dtype=bool)[labels], labels


@given(st.integers(0, 1000))
def test_the_centroid_rule_equals_the_pairwise_formula(seed):
    features, targets, _ = problem(seed, articles=12)
    similarity = (features @ features.T).toarray()
    expected = [
        similarity[:, members].mean(axis=1) / np.sqrt(similarity[members][:, members].mean())
        for members in targets.T
    ]
    scores = features @ fit_centroid(features, targets).weights
    assert scores == pytest.approx(np.transpose(expected), abs=1e-5)


def test_positive_winnow_on_a_case_worked_out_on_paper():
    # Terms 0 to 20 are in the first article, and 20 and 21 in the second. The threshold is 4.
    # Pass 1, first article: both sums are 21 * 0.2 = 4.2. Its own category is right; the other
    # is wrong, so those weights fall to 0.16. Second article: its category's sum is 0.36, so
    # terms 20 and 21 rise to 0.216 and 0.27.
    # Pass 2: the first article's sums are 4.2 and 3.416, both right. The second's is 0.486, and
    # its terms rise again. Any order of the articles ends the same.
    dense = np.zeros((2, 22), np.float32)
    dense[0, :21] = dense[1, 20:] = 1
    weights, _ = winnow.fit_positive(csr_array(dense), np.eye(2, dtype=bool))
    assert weights[:, 0] == pytest.approx([0.2] * 22)
    assert weights[:, 1] == pytest.approx([0.16] * 20 + [0.2916, 0.3645])


def test_balanced_winnow_gives_negative_weights_to_the_terms_of_other_categories():
    weights, _ = winnow.fit_balanced(csr_array(np.eye(2, dtype=np.float32)), np.eye(2, dtype=bool))
    assert np.sign(weights).tolist() == [[1, -1], [-1, 1]]


@pytest.mark.parametrize(
    ("fit", "oracle"),
    [
        (bayes.fit_multinomial, MultinomialNB(alpha=bayes.MULTINOMIAL_SMOOTHING)),
        (bayes.fit_complement, ComplementNB(alpha=bayes.COMPLEMENT_SMOOTHING)),
    ],
)
def test_bayes_from_sums_equals_bayes_from_articles(fit, oracle):
    features, targets, labels = problem(1, articles=61)
    weights, bias = fit(features, targets)
    expected = oracle.fit(features, labels).predict_joint_log_proba(features)
    assert features @ weights + bias == pytest.approx(expected, abs=1e-4)


def test_the_dual_solver_reaches_liblinears_solution():
    features, targets, labels = problem(2)
    scaling = dual.BIAS_FEATURE**0.5
    oracle = LinearSVC(C=0.7, intercept_scaling=scaling, tol=1e-8).fit(features, labels)
    prior_variance, costs = np.ones((25, 3), np.float32), np.full((2, 3), 0.7, np.float32)
    weights, bias = dual.fit_dual(features, targets, prior_variance, costs, passes=50)
    assert weights == pytest.approx(oracle.coef_.T, abs=1e-3)
    assert bias == pytest.approx(oracle.intercept_, abs=1e-3)


def test_prior_variance_acts_as_scaling_a_term_for_one_category():
    features, targets, _ = problem(3)
    prior_variance = np.random.default_rng(0).uniform(0.2, 3, (25, 3)).astype(np.float32)
    weights, _ = dual.fit_dual(
        features, targets, prior_variance, np.ones((2, 3), np.float32), passes=80
    )
    scale = np.sqrt(prior_variance[:, 1])
    oracle = LinearSVC(intercept_scaling=dual.BIAS_FEATURE**0.5, tol=1e-8)
    oracle.fit(features.toarray() * scale, targets[:, 1])
    assert weights[:, 1] == pytest.approx(oracle.coef_[0] * scale, abs=1e-3)


@pytest.mark.parametrize("name", ALGORITHMS)
@pytest.mark.parametrize("categories", [2, 3])
def test_every_algorithm_learns_an_easy_problem(name, categories):
    features, targets, _ = problem(4, 300, 60, categories)
    new, _, labels = problem(5, 100, 60, categories)
    weights, bias = ALGORITHMS[name].fit(features, targets)
    assert ((new @ weights + bias).argmax(axis=1) == labels).mean() > 0.9


@pytest.mark.parametrize("name", ["auto", "centroid", "winnow", "winnow-positive"])
def test_kernels_give_the_same_weights_compiled_or_not(name, monkeypatch):
    features, targets, _ = problem(6, articles=20)
    results = []
    for form in (lambda kernel, _: kernel.interpreted, lambda kernel, _: kernel.compiled()):
        monkeypatch.setattr(Kernel, "sized", form)
        results.append([part.tobytes() for part in ALGORITHMS[name].fit(features, targets)])
    assert results[0] == results[1]
