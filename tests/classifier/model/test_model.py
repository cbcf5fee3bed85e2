import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, strategies as st

from rootdex.analysis import Analyzer, WordLists
from rootdex.analysis.counts import count_words
from rootdex.analysis.errors import RootdexError
from rootdex.classifier import Model, Settings
from rootdex.classifier.model import model_file, scorer
from rootdex.classifier.model.word_lookup import WordLookup
from rootdex.classifier.training import compile
from support.news import items_of, labelled, sample_model, texts_and_titles, trained_on

FORMAT_1 = Path(__file__).parent / "data" / "format-1.model"
STRATEGIES = [
    None, "lemma", "surface+stop", "longest+consonants+first3", "shortest+ascii,snowball",
    "surface+consonants+first4", "surface+content,first2",
]  # fmt: skip


def terms_of(model, word):
    names = model.scorer.terms.split()
    return {names[column] for column in model.scorer.lookup.look_up([word])[0] if column >= 0}


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("language", ["tr", "eu"])
def test_a_word_seen_in_training_has_the_analyzers_terms(language, strategy):
    model = sample_model(language, strategy=strategy)
    words = count_words(language, *texts_and_titles(labelled(language))).words
    analyzer = Analyzer(language, model.settings.effective_strategy)
    for word, *terms in zip(words, *analyzer.word_terms(words), strict=True):
        assert terms_of(model, word) == set(terms) - {""}


@pytest.mark.parametrize(
    ("strategy", "word", "terms"),
    [
        ("surface", "kitaplarımız", set()),
        ("surface,first5", "kitaplarımız", {"kitap"}),
        ("first3,first5", "kitle", {"kit"}),
        ("lemma", "kitaplarımız", {"kitap"}),
        ("lemma", "kitabımız", {"kitap"}),
        ("lemma", "evren", set()),
        ("lemma+consonants", "kitaplarımız", {"ktp"}),
        ("surface+consonants+first3", "kitapçı", {"ktp"}),
        ("lemma+ascii", "öğrencilik", {"ogrenci"}),
    ],
)
def test_a_new_word_falls_back_on_its_longest_known_stem(strategy, word, terms):
    items = items_of(("kitaplar kitabı öğrenciler", "x"), ("ev evler", "y"))
    assert terms_of(trained_on(items, strategy=strategy), word) == terms


def test_the_users_lists_hold_for_words_that_training_never_saw():
    lists = WordLists.of("tr", stop=["kitaplık"], overrides={"betik": "kitap"})
    model = trained_on(items_of(("kitaplar", "x"), ("ev", "y")), strategy="lemma", word_lists=lists)
    assert model.predict(["kitaplık", "betik"]) == [None, "x"]


def test_a_full_lookup_keeps_the_commonest_words(monkeypatch):
    whole = sample_model()
    monkeypatch.setattr(compile, "_WORD_BYTES", 2000)
    model = trained_on(labelled())
    assert len(model.scorer.lookup.columns) < len(whole.scorer.lookup.columns) * 0.7
    assert terms_of(model, "ve") == {"ve"}


WORDS = st.lists(st.text("abç", min_size=1, max_size=4), unique=True)


@given(WORDS, WORDS, WORDS)
def test_the_lookup_finds_the_word_or_else_its_longest_stem(words, stems, asked):
    def expected(word):
        if word in words:
            return words.index(word)
        fitting = [stem for stem in stems if word.startswith(stem)]
        return len(words) + stems.index(max(fitting, key=len)) if fitting else -1

    columns = np.arange(len(words) + len(stems), dtype=np.int32)[:, None]
    assert WordLookup.of(words, stems, columns).look_up(asked)[:, 0].tolist() == [
        *map(expected, asked)
    ]


@pytest.mark.parametrize("changes", [{}, {"classifier": "centroid", "top_terms": 0.2}])
def test_answers_are_the_same_alone_in_batches_in_threads_and_from_counts(changes, monkeypatch):
    model, (texts, titles) = sample_model(**changes), texts_and_titles(labelled())
    together = model.probabilities(texts, titles)
    with ThreadPoolExecutor(4) as pool:
        alone = pool.map(lambda text, title: model.probabilities([text], [title]), texts, titles)
    assert np.array_equal(together.matrix, np.vstack([each.matrix for each in alone]))
    monkeypatch.setattr(scorer, "_LARGEST_PIECE", 1000)
    assert np.array_equal(together.matrix, model.probabilities(texts, titles).matrix)
    from_counts = model.probabilities_of(count_words("tr", texts, titles))
    assert from_counts.categories == together.categories
    assert from_counts.confidences == together.confidences


def test_no_known_term_gives_no_answer():
    predictions = sample_model().probabilities(["", "qqq xxx", "?!", None, float("nan"), "takım"])
    assert predictions.categories == [None] * 5 + ["spor"]
    assert predictions.confidences[:5] == [None] * 5
    assert predictions.top(0, 3) == []
    assert sample_model().predict([]) == []


def test_a_headline_scores_the_same_as_title_or_as_text():
    predictions = sample_model().probabilities(
        ["", "Derbiyi gol belirledi"], ["Derbiyi gol belirledi", ""]
    )
    assert predictions.confidences[0] == predictions.confidences[1]


def test_a_bare_string_is_refused():
    with pytest.raises(TypeError, match="list of strings"):
        sample_model().predict("gol")


def test_an_explanation_names_terms_and_their_words():
    model = sample_model()
    found = model.explain("Takımların maçı enflasyon", title="TAKIM")
    assert [(found.category, found.confidence), *found.runners_up] == model.probabilities(
        ["Takımların maçı enflasyon"], ["TAKIM"]
    ).top(0, 4)
    assert (found.terms_for[0].term, found.terms_for[0].words) == ("takım", ["takım", "takımların"])
    assert {word for each in found.terms_against for word in each.words} == {"enflasyon"}
    assert model.explain("qqq").category is None
    assert "takım" in dict(model.leading_terms(10)["spor"])


def test_a_model_survives_its_file(tmp_path):
    model = sample_model(word_lists=WordLists.of("tr", stop=["ve"]))
    model.save(tmp_path / "m")
    loaded = Model.load(tmp_path / "m")
    assert (loaded.version, loaded.settings, loaded.report) == (
        model.version,
        model.settings,
        model.report,
    )
    texts, titles = texts_and_titles(labelled())
    assert np.array_equal(*(each.probabilities(texts, titles).matrix for each in (model, loaded)))


@given(st.data())
def test_any_damage_is_a_clear_error(data):
    whole = sample_model().to_bytes()
    place = data.draw(st.integers(0, 80) | st.integers(0, len(whole) - 1))
    flipped = whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]
    for damaged in (flipped, whole[:place]):
        with pytest.raises(RootdexError, match=r"damaged|not a rootdex model|model format"):
            Model.from_bytes(damaged)


def test_a_newer_format_asks_for_an_upgrade():
    rest = sample_model().to_bytes()[len(model_file.MARK) + 2 :]
    with pytest.raises(RootdexError, match=r"model format 3.*Upgrade"):
        Model.from_bytes(model_file.MARK + struct.pack("<H", 3) + rest)


def test_tables_that_point_outside_each_other_are_refused():
    model = sample_model()
    lookup = replace(model.scorer.lookup, columns=model.scorer.lookup.columns + 10**6)
    wrong = Model(model.settings, model.categories, {}, replace(model.scorer, lookup=lookup))
    with pytest.raises(RootdexError, match="do not fit"):
        Model.from_bytes(wrong.to_bytes())


def test_a_format_1_file_keeps_opening():
    model = Model.load(FORMAT_1)
    predictions = model.probabilities(["Takımların golleri", "Bankalar ve faiz"], ["Maç", ""])
    assert predictions.categories == ["spor", "ekonomi"]
    assert predictions.confidences == [0.6431, 0.6589]
    assert model.settings == Settings("tr")


def in_new_process(*lines):
    script = "\n".join(["import sys", "from rootdex.classifier import Model", *lines])
    return subprocess.check_output([sys.executable, "-c", script, FORMAT_1], text=True).split()


def test_predicting_a_line_imports_nothing_heavy():
    loaded = in_new_process(
        "Model.load(sys.argv[1], warm=False).predict(['gol'])", "print(*sys.modules)"
    )
    assert not {"numba", "sklearn", "scipy", "zeyrek"}.intersection(loaded)


def test_loading_leaves_no_kernel_for_the_first_large_job_to_load():
    opened = in_new_process(
        "model = Model.load(sys.argv[1])",
        "sys.addaudithook(lambda event, details: event == 'open' and print(details[0]))",
        "model.predict([f'takım{number} faiz' for number in range(50_000)])",
    )
    assert not [name for name in opened if name.endswith((".nbi", ".nbc", ".kernel"))]
