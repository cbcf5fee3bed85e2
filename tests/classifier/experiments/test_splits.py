import random
from string import ascii_lowercase

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from rootdex.analysis.errors import RootdexError
from rootdex.classifier.experiments.splits import Study
from rootdex.classifier.training.corpus import Corpus
from rootdex.classifier.training.near_duplicates import story_numbers
from support.news import counts_and_labels, items_of, labelled


def nonsense(chance, words):
    return " ".join("".join(chance.choices(ascii_lowercase, k=8)) for _ in range(words))


def retold(stories, tellings, seed=0, footer=""):
    """Each telling of a story has its own title and last line."""
    chance = random.Random(seed)
    return [
        {
            "story": story,
            "title": nonsense(chance, 5),
            "text": f"{body} {nonsense(chance, 8)} {footer}",
            "category": "ab"[story % 2],
        }
        for story in range(stories)
        for body in [nonsense(chance, 40)] * tellings
    ]


def stories_found(items):
    counts, labels = counts_and_labels(items)
    return len(set(story_numbers(counts, Corpus.of(counts, labels))))


def chosen(study, items, places):
    return [items[row] for row in study.corpus.rows[places]]


@settings(max_examples=20)
@given(st.integers(8, 20), st.integers(1, 9), st.integers(2, 4), st.integers(0, 99))
def test_folds_score_every_article_once_and_never_divide_a_story(stories, tellings, folds, seed):
    items = retold(stories, tellings, seed)
    study = Study.of(*counts_and_labels(items), folds=folds, seed=seed)
    assert sorted(np.concatenate([split.test for split in study.splits])) == list(range(len(items)))
    assert study.copies == stories * (tellings - 1)
    for split in study.splits:
        train, test = ({item["story"] for item in chosen(study, items, part)} for part in split)
        assert not train & test


def test_a_split_takes_its_share_of_each_category_and_leaves_a_lone_example_to_train():
    chance = random.Random(0)
    items = items_of(*((nonsense(chance, 9), name) for name in "a" * 80 + "b" * 20 + "c"))
    study = Study.of(*counts_and_labels(items), test_share=0.25)
    assert study.corpus.targets[study.splits[0].test].sum(axis=0).tolist() == [20, 5, 0]


def test_the_division_follows_the_seed_and_not_the_order_of_the_articles():
    def held(items, seed):
        study = Study.of(*counts_and_labels(items), test_share=0.3, seed=seed)
        return {item["text"] for item in chosen(study, items, study.splits[0].test)}

    assert held(labelled(), 0) == held(labelled()[::-1], 0) != held(labelled(), 1)


def test_copies_of_test_articles_leave_the_training_part():
    items = retold(10, 3)
    study = Study.of(*counts_and_labels(items), first_test_row=29)
    assert {item["story"] for item in chosen(study, items, study.splits[0].train)} == set(range(9))
    assert study.dropped == 2


def test_a_long_footer_does_not_make_copies():
    assert stories_found(retold(30, 2, footer=nonsense(random.Random(9), 300))) == 30


def test_an_article_with_no_text_is_known_by_its_title():
    items = [item | {"title": item["text"], "text": ""} for item in retold(10, 2)]
    assert stories_found(items) == 10


def test_a_category_written_to_a_formula_is_not_one_story():
    weather = [item | {"category": "weather"} for item in retold(1, 12, seed=5)]
    assert stories_found(retold(10, 2) + weather) == 10 + 12


@pytest.mark.parametrize(
    ("division", "message"),
    [
        ({"folds": 1}, "from 2"),
        ({"folds": 7}, "there are 6"),
        ({"test_share": 25}, "between 0 and 1"),
        ({"test_share": 0.001}, "too few"),
        ({"folds": 2, "test_share": 0.5}, "only one"),
        ({"first_test_row": 12}, "No test article"),
        ({"first_test_row": 1}, "copies of test articles"),
    ],
)
def test_an_impossible_division_is_refused(division, message):
    with pytest.raises(RootdexError, match=message):
        Study.of(*counts_and_labels(retold(6, 2)), **division)
