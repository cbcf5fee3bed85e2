import os
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy.sparse import csr_array

from rootdex.analysis.counts import WordCounts, count_words
from rootdex.analysis.errors import RootdexError
from rootdex.classifier import Model, Settings, TooFewCategories, out_of_fold, train
from rootdex.classifier.algorithms import ALGORITHMS
from rootdex.classifier.metrics import calibration_error
from rootdex.classifier.training import corpus
from rootdex.classifier.training.story_hashes import article_hashes, story_folds
from support.news import (
    counts_and_labels,
    items_of,
    labelled,
    sample_model,
    texts_and_titles,
    trained_on,
)


def noisy_items(size, seed):
    """Articles whose words favour their category only slightly."""
    generator = random.Random(seed)
    pairs = []
    for _ in range(size):
        category = generator.randrange(4)
        weights = [3 if word % 4 == category else 1 for word in range(200)]
        words = generator.choices(range(200), weights, k=generator.randint(3, 25))
        pairs.append((" ".join(f"w{word}" for word in words), f"c{category}"))
    return items_of(*pairs)


@pytest.mark.parametrize("classifier", ALGORITHMS)
@pytest.mark.parametrize("language", ["tr", "eu"])
def test_every_classifier_learns_the_samples(language, classifier):
    model, items = sample_model(language, classifier=classifier), labelled(language)
    predicted = model.predict(*texts_and_titles(items))
    right = [item["category"] == name for item, name in zip(items, predicted, strict=True)]
    assert np.mean(right) > 0.9
    assert model.report["articles"] == model.report["holdout"]["size"] == len(items)
    assert model.report["holdout"]["accuracy"] > 0.4


@settings(max_examples=15)
@given(
    st.randoms(use_true_random=True),
    st.sampled_from(["tr", "eu"]),
    st.sampled_from(
        [{}, {"max_terms": 200}, {"classifier": "svm"}, {"classifier": "winnow", "top_terms": 0.3}]
    ),
)
def test_bytes_depend_only_on_the_labelled_articles(generator, language, changes):
    items = [*labelled(language), {"text": "etiketsiz yepyeni haber takım", "title": "zzz"}]
    generator.shuffle(items)
    counts, labels = counts_and_labels(items, language)
    order = generator.sample(range(len(counts.words)), len(counts.words))
    shuffled = WordCounts(
        counts.language,
        [counts.words[word] for word in order],
        *(csr_array(zone.toarray()[:, order]) for zone in (counts.title, counts.text)),
    )
    model = train(shuffled, labels, Settings(language, **changes))
    assert model.version == sample_model(language, **changes).version


def test_bytes_do_not_depend_on_the_hash_seed_or_the_threads():
    script = (
        "import os; os.sched_getaffinity = lambda process: {0}\n"
        "from support.news import sample_model\n"
        "print(sample_model('eu', strategy='lemma+stop,first4').version)"
    )
    environment = os.environ | {"PYTHONHASHSEED": "7", "PYTHONPATH": str(Path(__file__).parents[2])}
    version = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert version.strip() == sample_model("eu", strategy="lemma+stop,first4").version


@pytest.mark.parametrize("labels", [[(), ()], [("spor",), (" SPOR ",)], [("spor",), ("", " ")]])
def test_fewer_than_two_categories_is_an_error(labels):
    with pytest.raises(TooFewCategories, match="at least two categories"):
        train(count_words("tr", ["bir", "iki"]), labels, Settings("tr"))


@pytest.mark.parametrize("classifier", ALGORITHMS)
def test_two_articles_give_a_model_that_is_not_sure(classifier):
    items = items_of(("gol maç takım", "spor"), ("faiz banka borsa", "ekonomi"))
    predictions = trained_on(items, classifier=classifier).probabilities(["gol maç", "banka"])
    assert predictions.categories == ["spor", "ekonomi"]
    assert all(0.5 < confidence < 0.8 for confidence in predictions.confidences)


@pytest.mark.parametrize("classifier", ALGORITHMS)
def test_a_category_with_one_example_breaks_nothing(classifier):
    lone = {"text": "teleskop gökada kuasar pulsar", "category": "uzay"}
    model = trained_on([*labelled(), lone], classifier=classifier)
    assert "uzay" in model.categories
    assert model.report["holdout"]["categories"]["uzay"]["recall"] == 0
    assert model.probabilities([lone["text"]]).matrix.sum() == pytest.approx(1)


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(st.text("abı .", max_size=12), st.lists(st.sampled_from("xyXz"), max_size=3)),
        max_size=25,
    ),
    st.sampled_from(list(ALGORITHMS)),
    st.sampled_from([{}, {"top_terms": 0.3}, {"max_terms": 1}, {"max_categories": 1}]),
)
@pytest.mark.filterwarnings("error")
def test_any_small_archive_gives_a_sound_model_or_a_clear_error(pairs, classifier, changes):
    try:
        model = trained_on(items_of(*pairs), classifier=classifier, **changes)
    except RootdexError as error:
        assert "two categories" in str(error) or "No term is left" in str(error)
        return
    reopened = Model.from_bytes(model.to_bytes())
    totals = reopened.probabilities([text for text, _ in pairs]).matrix.sum(axis=1)
    assert set(totals.round(6)) <= {0, 1}
    assert totals.any()


@pytest.mark.parametrize("classifier", ["auto", "centroid", "nb", "svm", "winnow"])
def test_an_article_teaches_all_its_categories(classifier):
    both = {"text": "kulüp hisseleri ziplin", "category": ["spor", "EKONOMİ"]}
    model = trained_on([*labelled(), both], classifier=classifier)
    assert {name for name, _ in model.probabilities(["ziplin"]).top(0, 2)} == {"spor", "ekonomi"}


def test_only_the_largest_categories_are_learned(monkeypatch):
    monkeypatch.setattr(corpus, "MAX_CATEGORIES", 2)
    model = trained_on(items_of(("a", "x"), ("b", "x"), ("c", "y"), ("d", "z"), ("e", "z")))
    assert (model.categories, model.report["categories_left_out"]) == (["x", "z"], 1)


@pytest.mark.parametrize("classifier", ["auto", "centroid", "nb", "winnow"])
def test_confidence_is_calibrated_on_new_articles(classifier):
    model, new = trained_on(noisy_items(5000, 1), classifier=classifier), noisy_items(4000, 2)
    predictions = model.probabilities([item["text"] for item in new])
    right = np.array(predictions.categories) == [item["category"] for item in new]
    assert 0.5 < right.mean() < 0.9
    assert calibration_error(np.array(predictions.confidences), right) < 0.05
    assert model.report["holdout"]["accuracy"] == pytest.approx(right.mean(), abs=0.05)


@pytest.mark.parametrize("changes", [{}, {"max_categories": 1}, {"max_terms": 100}])
def test_repeats_and_reductions_do_not_leak_into_the_holdout(changes):
    generator = random.Random(0)
    stories = [
        (" ".join(f"w{generator.randrange(3000)}" for _ in range(20)), generator.choice("xy"))
        for _ in range(400)
    ]
    copies = [item | {"title": "başka"} for item in items_of(*stories)]
    model = trained_on(items_of(*stories) + copies, **changes)
    assert model.report["holdout"]["accuracy"] < 0.6


def test_near_copies_do_not_leak_into_the_holdout():
    generator = random.Random(0)
    stories = [
        (" ".join(f"w{generator.randrange(30000)}" for _ in range(20)), generator.choice("xy"))
        for _ in range(200)
    ]
    copies = [(f"{text} ek{number}", name) for text, name in stories for number in range(3)]
    assert trained_on(items_of(*copies)).report["holdout"]["accuracy"] < 0.6


def test_the_holdout_is_read_as_a_saved_model_reads_new_words():
    """These roots are too short to be stems, so only morphology could place a new form."""
    endings = ["de", "den", "ler", "lerde", "lerden", "imiz", "imizde", "iniz", "inizde", "leri"]
    items = items_of(*((root + ending, root) for root in ("ev", "el") for ending in endings))
    model = trained_on(items, strategy="lemma")
    assert model.predict(["evde", "evimizden"]) == ["ev", None]
    assert model.report["holdout"]["unanswered"] == len(items)


def test_a_story_keeps_its_hash_and_fold():
    texts = ["Gol geldi, maç bitti.", "gol geldi maç bitti", "gol gol geldi maç bitti", ""]
    hashes = article_hashes(count_words("tr", texts, ["a", "b", "a", texts[0]]))[0]
    assert hashes[0] == hashes[1] == hashes[3] != hashes[2]
    many = article_hashes(count_words("tr", [f"haber {number}" for number in range(2000)]))[0]
    assert all(330 < size < 470 for size in np.bincount(story_folds(many, 5)))


def test_out_of_fold_doubts_a_wrong_label():
    wrong = {"text": "Takım maçta iki gol attı, teknik direktör sevindi", "category": "ekonomi"}
    items = [wrong, {"text": "etiketsiz takım"}, *labelled()]
    predictions = out_of_fold(*counts_and_labels(items), Settings("tr"), 5)
    assert predictions.categories[:2] == ["spor", None]
    assert None not in predictions.categories[2:]
