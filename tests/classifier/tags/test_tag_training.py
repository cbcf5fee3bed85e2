import random

import pytest
from hypothesis import given, settings, strategies as st

from rootdex.analysis import WordLists
from rootdex.analysis.counts import count_words
from rootdex.classifier import Model, Settings
from rootdex.classifier.tags import corpus, holdout, training
from support.languages import IN_LANGUAGE
from support.news import texts_and_titles
from support.tagged import FORMS, many_tags, tagged, tagger_of, tagging_model, tags_alone

FILLER = " ".join(f"w{number}" for number in range(0, 200, 10))


def tags_for(model, words):
    return model.probabilities([f"{words} {FILLER}"]).tags[0]


@pytest.mark.parametrize(
    ("words", "tags"),
    [
        ("", set()),
        ("depremlerden", {"deprem"}),
        ("kitabımız İzmir'den", {"kitap", "İzmir"}),
        ("öğrencilerin", {"ogrenci"}),
        ("Merkez Bankası", {"Merkez Bankası"}),
        ("kaleci gol forvet", {"spor"}),
    ],
)
def test_an_article_gets_none_one_or_several_tags(words, tags):
    assert set(tags_for(tagging_model(), words)) == tags


def test_the_report_foretells_the_scores_on_new_articles():
    model, new = tagging_model(), tagged(300, seed=1)
    found = model.probabilities([item["text"] for item in new], [item["title"] for item in new])
    pairs = [
        (set(item["tags"]) & set(FORMS), set(own))
        for item, own in zip(new, found.tags, strict=True)
    ]
    right = sum(len(truth & own) for truth, own in pairs)
    scores = model.report["tags"]["holdout"]
    assert scores["precision"] == pytest.approx(right / sum(len(o) for _, o in pairs), abs=0.06)
    assert scores["recall"] == pytest.approx(right / sum(len(t) for t, _ in pairs), abs=0.06)
    assert scores["size"] == model.report["tags"]["articles"] == 200
    assert scores["support"] == sum(each["support"] for each in scores["tags"].values())
    assert min(scores["tags"][name]["f1"] for name in FORMS) > 0.8


@settings(max_examples=4)
@given(st.integers(0, 10**6))
def test_order_and_articles_that_teach_nothing_leave_the_bytes_alone(seed):
    others = [
        {"text": "deprem zürafa", "tags": []},
        {"text": "kitap okyanus", "tags": [" "]},
        {"text": IN_LANGUAGE["es"], "tags": ["deprem"]},
    ]
    items = tagged() + others
    random.Random(seed).shuffle(items)
    assert tags_alone(items).to_bytes() == tagging_model().to_bytes()


def test_spellings_that_differ_in_case_or_spaces_are_one_tag():
    items = tagged()
    for item in items[::4]:
        item["tags"] += [f" {tag.replace('i', 'İ').upper()}\n" for tag in item["tags"]]
    assert tags_alone(items).to_bytes() == tagging_model().to_bytes()


def noise(size, copies=1):
    """Tags that have nothing to do with the words."""
    dice, items = random.Random(0), []
    for _ in range(size):
        words, tag = [f"w{dice.randrange(2000)}" for _ in range(40)], f"t{dice.randrange(15)}"
        items += [{"text": " ".join(words[copy:]), "tags": [tag]} for copy in range(copies)]
    return items


def test_near_copies_do_not_flatter_the_holdout():
    assert tagger_of(noise(150, copies=3)).report["holdout"]["f1"] < 0.2


def test_tags_that_words_cannot_foretell_are_hardly_given():
    items = noise(400)
    found = tags_alone(items[:300]).probabilities([item["text"] for item in items[300:]])
    assert sum(map(len, found.tags)) < 10


@pytest.mark.parametrize(
    "items",
    [
        [],
        [{"text": "deprem", "tags": []}] * 30,
        [{"text": f"deprem w{number}", "tags": [f"t{number}"]} for number in range(30)],
        [{"text": "deprem oldu", "tags": ["deprem"]}] * 30,
        [{"text": "?", "tags": ["!"]}] * 30,
        [{"text": IN_LANGUAGE["es"], "tags": ["deprem"]}] * 30,
        tagged(6),
    ],
)
def test_too_little_to_learn_from_gives_no_tagger(items):
    assert tagger_of(items) is None


def test_a_tag_of_every_article_and_one_with_no_words_are_learned():
    items = [
        item | {"tags": ["haber", *("⚽" if tag == "spor" else tag for tag in item["tags"])]}
        for item in tagged()
    ]
    assert set(tags_for(tags_alone(items), "gol hakem kaleci")) == {"haber", "⚽"}


def test_the_users_word_lists_count():
    lists = WordLists.of("tr", overrides={"zelzele": "deprem"})
    assert tags_for(tags_alone(tagged(), word_lists=lists), "zelzele") == ["deprem"]


def test_a_large_archive_is_sampled_and_only_its_commonest_tags_are_learned(monkeypatch):
    monkeypatch.setattr(corpus, "MAX_TAGS", 4)
    monkeypatch.setattr(corpus, "MAX_ARTICLES", 100)
    monkeypatch.setattr(holdout, "_ENOUGH_ARTICLES", 30)
    report = tagger_of(tagged()).report
    assert (report["articles"], report["tags"]) == (100, 4)
    assert 30 <= report["holdout"]["size"] < 70
    assert 0.6 < report["coverage"] < 0.85


def test_thousands_of_tags_make_a_small_model():
    model = tags_alone(many_tags(3000))
    assert len(model.tagger.names) == 3000
    assert len(model.to_bytes()) < 2_000_000
    assert set(model.probabilities(["ad7x w1 ad2999x w2"]).tags[0]) == {"Ad7x", "Ad2999x"}


def test_tags_must_match_the_articles_in_number():
    with pytest.raises(ValueError, match="2 lists of tags were given for 1 articles"):
        training.train_tagger(count_words("tr", ["gol"]), [["a"], ["b"]], Settings("tr"))


@pytest.mark.parametrize("language", ["tr", "eu", "es"])
@settings(max_examples=10)
@given(seed=st.integers(0, 10**6))
def test_odd_archives_give_a_tagger_that_can_be_saved_or_none(language, seed):
    dice = random.Random(seed)
    words = ["ve", "gol", "Gol'ün", "niño", "nino", "1,8", "x" * 90, "😀", "<b>", "*", "=gol"]
    names = [*words, "", "a\nb", " ".join("abcdefghijklmn"), "z" * 200, "gol gol", "ve gol"]
    words += [f"w{number}" for number in range(dice.choice([0, 200]))]
    titles, texts = dice.choice([(0, 9), (9, 0), (3, 30), (1, 1)])
    items = [
        {
            "title": " ".join(dice.choices(words, k=dice.randint(0, titles))),
            "text": " ".join(dice.choices(words, k=dice.randint(0, texts))),
            "tags": dice.choices(names[: 1 + seed % len(names)], k=dice.randrange(4)),
        }
        for _ in range(dice.choice([5, 30, 100]))
    ]
    lists = WordLists.of(language, stop=["ve"])
    if tagger := tagger_of(items, language, word_lists=lists):
        data = Model.of_tags_alone(Settings(language), tagger).to_bytes()
        found = Model.from_bytes(data).probabilities(*texts_and_titles(items)).tags
        assert all(len(own) == len(set(own) & set(tagger.names)) for own in found)
        assert data == tags_alone(items[::-1], language, word_lists=lists).to_bytes()
