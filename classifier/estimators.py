"""The analyzers and classifiers as scikit-learn estimators."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, field, make_dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.preprocessing import normalize
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_is_fitted,
    check_non_negative,
    column_or_1d,
    validate_data,
)

from rootdex.analysis.analyzer import Analyzer
from rootdex.analysis.counts import CountMatrix, count_words
from rootdex.analysis.word_lists import WordLists
from rootdex.classifier.algorithms import ALGORITHMS, Algorithm
from rootdex.classifier.features.arrays import Doubles, Features, Numbers
from rootdex.classifier.features.word_terms import numbered_terms, word_term_matrix
from rootdex.classifier.model.model import as_strings
from rootdex.classifier.settings import TRAINING_OPTIONS, Settings
from rootdex.classifier.training.training import train

# scikit-learn is untyped, and its interface calls the input X.
# mypy: disable-error-code="misc"
# ruff: noqa: N803


class _OnTexts(BaseEstimator):
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


class _Analysing(TransformerMixin, _OnTexts):
    def __init__(
        self, language: str = "tr", strategy: str = "lemma", word_lists: WordLists | None = None
    ) -> None:
        self.language = language
        self.strategy = strategy
        self.word_lists = word_lists

    def _analyzer(self) -> Analyzer:
        return Analyzer(self.language, self.strategy, self.word_lists)


class RootAnalyzer(_Analysing):
    """Texts to their terms, joined by spaces. Also a callable for a vectorizer's `analyzer`."""

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        self._analyzer()  # which checks the parameters
        return self

    def transform(self, X: Iterable[str]) -> list[str]:
        return [" ".join(terms) for terms in self._analyzer().terms_of(_texts(X))]

    def __call__(self, text: str) -> list[str]:
        return self._analyzer().terms(text)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags


class RootVectorizer(_Analysing):
    """Texts to term counts, analysing each distinct word once."""

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[str], y: object = None) -> CountMatrix:
        counts, word_terms = self._count(X)
        if not (vocabulary := numbered_terms(word_terms)):
            raise ValueError(f"The texts have no term under the strategy {self.strategy!r}.")
        self.vocabulary_ = vocabulary
        return (counts @ word_term_matrix(word_terms, vocabulary)).sorted_indices()

    def transform(self, X: Iterable[str]) -> CountMatrix:
        check_is_fitted(self)
        counts, word_terms = self._count(X)
        return (counts @ word_term_matrix(word_terms, self.vocabulary_)).sorted_indices()

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array(list(self.vocabulary_), object)

    def _count(self, texts: Iterable[str]) -> tuple[CountMatrix, list[list[str]]]:
        counts = count_words(self.language, _texts(texts))
        return counts.text, self._analyzer().word_terms(counts.words)


class _LinearClassifier(ClassifierMixin, BaseEstimator):
    """Takes a document-by-term matrix, and scales its rows as the algorithm expects."""

    _forms: ClassVar[Mapping[str, str]]
    """From each value of `form` to a key of `ALGORITHMS`."""
    _takes_negatives = False
    form = ""

    def fit(self, X: Any, y: Any) -> Self:
        matrix, labels = validate_data(self, X, y, accept_sparse="csr", dtype=np.float32)
        self.classes_, numbers = _encoded(labels)
        targets = numbers[:, None] == np.arange(len(self.classes_))
        weights, bias = self._algorithm().fit(self._features(matrix), targets)
        self.coef_, self.intercept_ = weights.T.astype(np.float64), bias.astype(np.float64)
        if len(self.classes_) == 2:  # scikit-learn keeps one score, that of the second class
            self.coef_, self.intercept_ = np.diff(self.coef_, axis=0), np.diff(self.intercept_)
        return self

    def decision_function(self, X: Any) -> Doubles:
        check_is_fitted(self)
        matrix = validate_data(self, X, accept_sparse="csr", dtype=np.float32, reset=False)
        scores: Doubles = self._features(matrix) @ self.coef_.T + self.intercept_
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> Any:
        scores = self.decision_function(X)
        return self.classes_[scores.argmax(axis=1) if scores.ndim > 1 else (scores > 0) * 1]

    def _algorithm(self) -> Algorithm:
        if self.form not in self._forms:
            raise ValueError(f"form must be one of {', '.join(self._forms)}, not {self.form!r}.")
        return ALGORITHMS[self._forms[self.form]]

    def _features(self, matrix: Any) -> Features:
        if not self._takes_negatives:
            check_non_negative(matrix, type(self).__name__)
        features: Features = csr_array(matrix, copy=True)
        features.sum_duplicates()
        algorithm = self._algorithm()
        if algorithm.tf == "binary":
            features.data = np.sign(features.data)
        features.indices = features.indices.astype(np.int32)
        features.indptr = features.indptr.astype(np.int32)
        return csr_array(normalize(features, copy=False)) if algorithm.unit_length else features

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse, tags.input_tags.positive_only = True, not self._takes_negatives
        # As for scikit-learn's own Bayes: its checks score dense blobs, which are not counts.
        tags.classifier_tags.poor_score = not self._takes_negatives
        return tags


class CentroidClassifier(_LinearClassifier):
    """The centroid rule of Çataltepe, Turan and Kesgin."""

    _forms: ClassVar = {"": "centroid"}
    _takes_negatives = True


class SvmClassifier(_LinearClassifier):
    _forms: ClassVar = {"": "svm"}
    _takes_negatives = True


class BayesClassifier(_LinearClassifier):
    _forms: ClassVar = {"complement": "nb-complement", "multinomial": "nb-multinomial"}

    def __init__(self, form: str = "complement") -> None:
        self.form = form


class WinnowClassifier(_LinearClassifier):
    _forms: ClassVar = {"balanced": "winnow-balanced", "positive": "winnow-positive"}

    def __init__(self, form: str = "balanced") -> None:
        self.form = form


# scikit-learn reads an estimator's parameters from the signature of its `__init__`.
_SettingsAsParameters: Any = make_dataclass(
    "_SettingsAsParameters",
    [
        ("language", str, field(default="tr")),
        ("_", KW_ONLY),
        *((name, Any, field(default=each.default)) for name, each in TRAINING_OPTIONS.items()),
        ("word_lists", Any, field(default=None)),
    ],
    eq=False,
    repr=False,
)


class TextClassifier(_SettingsAsParameters, ClassifierMixin, _OnTexts):
    """All of `rootdex train`, from texts or (title, text) pairs. The parameters are `Settings`."""

    def fit(self, X: Iterable[Any], y: Any) -> Self:
        # A search over a numpy range hands in numpy scalars.
        values = self.get_params().items()
        settings = Settings.from_dict(
            {name: each.item() if isinstance(each, np.generic) else each for name, each in values}
        )
        self.classes_, numbers = _encoded(column_or_1d(y, warn=True))
        names = [str(label) for label in self.classes_]
        counts = count_words(self.language, *_texts_and_titles(X))
        self.model_ = train(counts, [(names[number],) for number in numbers], settings)
        places = {name.strip(): place for place, name in enumerate(names)}
        self._columns = [places[name] for name in self.model_.categories]
        self.class_prior_ = np.bincount(numbers) / len(numbers)
        return self

    def predict_proba(self, X: Iterable[Any]) -> Doubles:
        """A text with no known term gets the classes' shares of the training texts."""
        check_is_fitted(self)
        predictions = self.model_.probabilities(*_texts_and_titles(X))
        shares = np.zeros((len(predictions), len(self.classes_)))
        shares[:, self._columns] = predictions.matrix
        shares[predictions.winners < 0] = self.class_prior_
        return shares

    def predict(self, X: Iterable[Any]) -> Any:
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]


def _encoded(labels: Any) -> tuple[Any, Numbers]:
    check_classification_targets(labels)
    classes, numbers = np.unique(labels, return_inverse=True)
    if len(classes) < 2:
        raise ValueError("Training needs at least two classes, and y has one class.")
    return classes, numbers


def _texts(texts: Iterable[str]) -> Sequence[str]:
    if getattr(texts, "ndim", 1) != 1:  # looping over a data frame would give its column names
        raise ValueError("X must be one column of texts, such as frame['text'].")
    return as_strings(texts, "X")


def _texts_and_titles(articles: Any) -> tuple[Sequence[str], Sequence[str] | None]:
    table = np.asarray(articles if hasattr(articles, "__len__") else list(articles), object)
    if table.ndim == 1:
        return _texts(table), None
    if table.ndim != 2 or table.shape[1] != 2:
        raise ValueError("X must be a list of texts, or of (title, text) pairs.")
    return _texts(table[:, 1]), _texts(table[:, 0])
