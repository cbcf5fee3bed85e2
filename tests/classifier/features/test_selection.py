import math

import numpy as np
import pytest
from hypothesis import given, strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from rootdex.analysis.errors import RootdexError
from rootdex.classifier import Settings
from rootdex.classifier.features.selection import learn_weighting
from rootdex.classifier.features.terms import count_terms
from rootdex.classifier.training.corpus import Corpus
from support.news import counts_and_labels, items_of, sample_model, trained_on

ITEMS = items_of(("a b b c", "x"), ("a b d", "x"), ("a c e e e", "y"), ("a f", "z"))


def weighted(items, **changes):
    """Each article's terms with their values, in the order given."""
    settings = Settings("eu", "surface", **{"classifier": "svm"} | changes)
    counts, labels = counts_and_labels(items, "eu")
    corpus = Corpus.of(counts, labels)
    terms = count_terms(counts, corpus, settings)
    weighting, _ = learn_weighting(terms, terms.rows, corpus.targets, settings)
    dense = weighting.features(terms.rows).toarray()[np.argsort(corpus.rows)]
    return [{t: v for t, v in zip(terms.vocabulary.terms, row, strict=True) if v} for row in dense]


@pytest.mark.parametrize(
    ("changes", "kept"),
    [
        ({}, "abcdef"),
        ({"min_df": 2}, "abc"),
        ({"max_df": 2}, "bcdef"),
        ({"max_df": 0.25}, "def"),
        ({"max_df": 1.0}, "abcdef"),
        ({"max_categories": 1}, "bdef"),
        ({"max_categories": 2}, "bcdef"),
        ({"top_terms": 0.2}, "abe"),
    ],
)
def test_each_reduction_keeps_the_right_terms(changes, kept):
    model = trained_on(ITEMS, "eu", strategy="surface", **changes)
    assert model.scorer.terms.split() == list(kept)
    assert model.dimensions == len(kept)


def test_tf_idf_equals_scikit_learns():
    oracle = TfidfVectorizer(sublinear_tf=True, token_pattern=r"\w+")
    expected = oracle.fit_transform(item["text"] for item in ITEMS).toarray()
    for found, row in zip(weighted(ITEMS), expected, strict=True):
        assert [found.get(term, 0) for term in "abcdef"] == pytest.approx(row, abs=1e-6)


def test_the_papers_weighting_has_no_logarithm():
    values = weighted(ITEMS, classifier="centroid", idf="raw")[0]
    length = math.hypot(1 * 4 / 4, 2 * 4 / 2, 1 * 4 / 2)
    assert values == pytest.approx({"a": 1 / length, "b": 4 / length, "c": 2 / length})


@given(st.lists(st.integers(1, 4), min_size=1, max_size=20), st.sampled_from([1, 5, 20, 35, 100]))
def test_top_terms_round_up_and_break_ties_by_code_point(counts, percent):
    words = {chr(ord("z") - place): count for place, count in enumerate(counts)}
    text = " ".join(f"{word} " * count for word, count in words.items())
    best = sorted(words, key=lambda word: (-words[word], word))[: -(-len(words) * percent // 100)]
    items = items_of((text, "x"), ("0", "y"))
    # The vocabulary is what survives in training.
    model = trained_on(items, "eu", strategy="surface", classifier="nb", top_terms=percent / 100)
    assert model.scorer.terms.split() == sorted(["0", *best])


def test_max_terms_keeps_useful_terms():
    model = sample_model(max_terms=100)
    assert model.dimensions == 100
    assert model.predict(["takım maçı kazandı"]) == ["spor"]


def test_a_word_class_filter_drops_other_words():
    terms = sample_model(strategy="lemma+nouns").scorer.terms.split()
    assert "takım" in terms
    assert "ve" not in terms


def test_leaving_no_term_is_a_clear_error():
    with pytest.raises(RootdexError, match=r"No term is left.*--min-df"):
        trained_on(ITEMS, "eu", min_df=9)
