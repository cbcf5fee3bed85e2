import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.utils import estimator_checks

from rootdex.classifier.estimators import (
    BayesClassifier,
    CentroidClassifier,
    RootAnalyzer,
    RootVectorizer,
    SvmClassifier,
    TextClassifier,
    WinnowClassifier,
)
from support.news import labelled, sample_model, texts_and_titles

CLASSIFIERS = [
    CentroidClassifier(),
    SvmClassifier(),
    BayesClassifier(),
    BayesClassifier("multinomial"),
    WinnowClassifier(),
    WinnowClassifier("positive"),
]
TEXTS, TITLES = texts_and_titles(labelled())
LABELS = [item["category"] for item in labelled()]


@pytest.mark.parametrize("classifier", CLASSIFIERS, ids=repr)
def test_classifiers_pass_the_estimator_checks(classifier):
    estimator_checks.check_estimator(classifier, on_skip=None)


@pytest.mark.parametrize(
    "estimator", [RootAnalyzer(), RootVectorizer(), TextClassifier()], ids=repr
)
def test_estimators_of_text_pass_the_checks_that_need_no_numeric_input(estimator):
    for check in (
        estimator_checks.check_estimator_cloneable,
        estimator_checks.check_estimator_repr,
        estimator_checks.check_get_params_invariance,
        estimator_checks.check_mixin_order,
        estimator_checks.check_no_attributes_set_in_init,
        estimator_checks.check_parameters_default_constructible,
        estimator_checks.check_set_params,
        estimator_checks.check_valid_tag_types,
    ):
        check(type(estimator).__name__, estimator)


@pytest.mark.parametrize("classifier", CLASSIFIERS, ids=repr)
def test_classifiers_learn_in_a_pipeline(classifier):
    pipeline = make_pipeline(RootAnalyzer(), TfidfVectorizer(), clone(classifier))
    assert pipeline.fit(TEXTS[::2], LABELS[::2]).score(TEXTS[1::2], LABELS[1::2]) > 0.5


def test_the_vectorizer_counts_what_the_analyzer_gives():
    strategy = "lemma+stop,surface+first4"
    ours, theirs = (
        RootVectorizer("tr", strategy),
        CountVectorizer(analyzer=RootAnalyzer("tr", strategy)),
    )
    assert (ours.fit_transform(TEXTS[:9]) != theirs.fit_transform(TEXTS[:9])).nnz == 0
    assert (ours.transform(TEXTS[9:]) != theirs.transform(TEXTS[9:])).nnz == 0
    assert list(ours.get_feature_names_out()) == list(theirs.get_feature_names_out())
    assert ours.transform([""]).nnz == 0


def test_a_grid_search_runs_in_several_processes():
    steps = [("roots", RootVectorizer()), ("idf", TfidfTransformer()), ("nb", BayesClassifier())]
    grid = [
        {"roots__strategy": ["surface", "first4"]},
        {"roots": [None], "idf": [None], "nb": [TextClassifier()], "nb__min_df": np.arange(1, 3)},
    ]
    search = GridSearchCV(Pipeline(steps), grid, cv=2, n_jobs=2, error_score="raise")
    assert search.fit(TEXTS, LABELS).best_score_ > 0.5


def test_the_text_classifier_makes_the_model_that_train_makes_and_survives_pickling():
    pairs = list(zip(TITLES, TEXTS, strict=True))
    fitted = TextClassifier().fit(pairs, LABELS)
    assert fitted.model_.version == sample_model().version
    fitted.predict(pairs)
    assert pickle.loads(pickle.dumps(fitted)).predict(pairs).tolist() == sample_model().predict(
        TEXTS, TITLES
    )


def test_labels_keep_their_type_and_an_unknown_text_gets_the_largest_class():
    fitted = TextClassifier().fit(["gol maç", "faiz borsa", "faiz banka"], [2, 10, 10])
    assert fitted.predict(["gol", "borsa", "qqq"]).tolist() == [2, 10, 10]
    assert fitted.predict_proba(["gol", "qqq"]).sum(axis=1) == pytest.approx(1)
