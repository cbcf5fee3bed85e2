import random
from contextlib import suppress
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from rootdex.analysis import RootdexError
from rootdex.analysis.counts import count_words
from rootdex.classifier import Settings, TooFewCategories, train, training_notes
from rootdex.classifier.training.review_order import review_order
from support.news import labelled, sample_model, texts_and_titles
from support.synthetic import NAMES, synthetic

PAIRS, NEW = synthetic(900), synthetic(500, seed=1)


def trained(pairs, known, **options):
    labels = [[name] if row < known else [] for row, (_, name) in enumerate(pairs)]
    return train(count_words("tr", [text for text, _ in pairs]), labels, Settings("tr", **options))


def accuracy(model, pairs=NEW):
    answers = model.predict([text for text, _ in pairs])
    return np.mean([answer == name for answer, (_, name) in zip(answers, pairs, strict=True)])


@cache
def from_sixty():
    return trained(PAIRS, 60)


def test_unlabelled_articles_help_and_the_report_stays_honest():
    model, plain = from_sixty(), trained(PAIRS, 60, max_unlabelled=0)
    assert accuracy(model) > accuracy(plain) + 0.1
    assert (model.report["articles"], model.report["unlabelled"]) == (60, 840)
    assert model.report["holdout"]["size"] == sum(model.report["category_sizes"].values()) == 60
    assert model.report["holdout"]["accuracy"] == pytest.approx(accuracy(model), abs=0.12)
    for pairs in (NEW, PAIRS[60:]):
        confidences = model.probabilities([text for text, _ in pairs]).confidences
        assert np.mean(confidences) == pytest.approx(accuracy(model, pairs), abs=0.12)


@settings(max_examples=2)
@given(st.builds(random.Random, st.integers()))
def test_the_order_of_the_articles_plays_no_part(dice):
    rows = dice.sample(range(len(PAIRS)), len(PAIRS))
    labels = [[PAIRS[row][1]] if row < 60 else [] for row in rows]
    counts = count_words("tr", [PAIRS[row][0] for row in rows])
    assert train(counts, labels, Settings("tr")).to_bytes() == from_sixty().to_bytes()


def test_they_are_left_out_where_they_harm():
    # The labels follow one small word, and the archive's topics have nothing to do with it.
    pairs = [
        (f"{text} {'evet' if at % 2 else 'hayır'}", str(at % 2))
        for at, (text, _) in enumerate(PAIRS[:200])
    ]
    model = trained([*pairs, *PAIRS[200:]], 200)
    assert model.to_bytes() == trained(pairs, 200).to_bytes()


def test_a_named_classifier_learns_from_labels_alone():
    assert trained(PAIRS, 60, classifier="nb").report["unlabelled"] == 0


def test_hints_alone_give_a_model_with_no_known_accuracy_and_labels_take_over():
    def hints(shift):
        return {n: [f"w{(at + shift) % 4 + 4 * k}" for k in range(6)] for at, n in enumerate(NAMES)}

    model = trained(PAIRS, 0, categories=hints(0))
    assert accuracy(model) > 0.7
    assert (model.report["holdout"]["accuracy"], model.report["holdout"]["levels"]) == (None, [])
    assert accuracy(trained(PAIRS, 200, categories=hints(1))) > 0.7


def test_names_are_found_by_root_and_without_accents():
    items = labelled()
    counts = count_words("tr", *texts_and_titles(items))
    lines = ["saglik", "spor/futbol: maçlar", "spor", "yokyokyok"]
    model = train(counts, [[]] * len(items), Settings("tr", categories=lines))
    assert model.categories == ["saglik", "spor/futbol"]
    refused, missing = training_notes(model, ["sagik", "SPOR"])
    assert "'sagik' (did you mean 'saglik'?)" in refused
    assert "'yokyokyok'" in missing
    with pytest.raises(TooFewCategories, match="Add hints"):
        train(counts, [[]] * len(items), Settings("tr", categories=["yokyok", "yokyokyok"]))


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(st.text("abc ", max_size=8), st.sampled_from([[], [], ["a"], ["b"]])), max_size=8
    )
)
def test_any_small_archive_gives_a_usable_model_or_a_clear_error(items):
    counts, labels = count_words("tr", [text for text, _ in items]), [each for _, each in items]
    with suppress(RootdexError):
        model = train(counts, labels, Settings("tr", categories=["a", "b", "c: aa ab"]))
        assert np.isfinite(model.scorer.bias).all()
        assert np.isfinite(model.probabilities_of(counts).matrix).all()
        assert len(review_order(counts, model)) == sum(bool(text.split()) for text, _ in items)


def test_each_level_says_what_it_would_keep():
    levels = from_sixty().report["holdout"]["levels"]
    assert levels[0] == {
        "confidence": 0,
        "share": 1,
        "precision": round(from_sixty().report["holdout"]["accuracy"], 4),
    }
    assert [each["share"] for each in levels] == sorted((e["share"] for e in levels), reverse=True)
    assert levels[-1]["share"] < 1
    assert levels[-1]["precision"] > levels[0]["precision"]


def test_leading_words_are_whole_words_of_the_articles():
    words = set(count_words("tr", *texts_and_titles(labelled())).words)
    leading = sample_model().report["leading_words"]
    assert all(len(some) >= 10 and set(some) <= words for some in leading.values())


@pytest.mark.parametrize("model", [None, sample_model])
def test_the_queue_offers_one_of_many_copies(model):
    texts = [item["text"] for item in labelled()]
    doubt = "Takımın şirketi hastanede konser verdi ve yeni yazılımı tanıttı"
    copies = [f"{doubt} {word}" for word in ("", "", "bugün", "dün", "yine", "şimdi", "de", "bile")]
    order = review_order(count_words("tr", [*copies, *texts, ""]), model and model())
    assert sorted(order) == list(range(len(copies) + len(texts)))
    assert sum(row < len(copies) for row in order[:20]) == 1
