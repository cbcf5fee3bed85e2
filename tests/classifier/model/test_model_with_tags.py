import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from rootdex.analysis.counts import count_words
from rootdex.analysis.errors import RootdexError
from rootdex.classifier import Model
from rootdex.classifier.model import model_file
from rootdex.classifier.tags import evidence
from support.languages import IN_LANGUAGE
from support.news import labelled, sample_model, texts_and_titles
from support.tagged import tagged, tagging_model


def test_a_tagger_leaves_the_categories_alone():
    plain, both = sample_model(), tagging_model(with_categories=True)
    before, after = (each.probabilities(*texts_and_titles(labelled())) for each in (plain, both))
    assert (before.categories, before.confidences) == (after.categories, after.confidences)
    assert before.tags == [[]] * len(before) != after.tags
    assert ("tags" in plain.report, "tags" in both.report) == (False, True)
    assert both.version != plain.version == both.with_tagger(None).version


def test_a_model_of_tags_alone_gives_no_category():
    model = tagging_model()
    found = model.probabilities(["depremde", "", f"deprem {IN_LANGUAGE['es']}"])
    assert found.tags == [["deprem"], [], []]
    assert found.other_languages == [None, None, "es"]
    assert found.categories == found.confidences == [None] * 3
    assert (model.categories, model.leading_terms(), found.top(0, 3)) == ([], {}, [])
    assert model.explain("deprem").category is None
    assert model.probabilities([]).tags == []
    assert model.report.keys() - {"tags"} == sample_model().report.keys()


@settings(max_examples=5)
@given(st.integers(0, 10**6))
def test_tags_depend_on_neither_the_batch_nor_the_order_of_words(seed):
    model, dice = tagging_model(), random.Random(seed)
    texts, titles = texts_and_titles(tagged(20, seed))
    alone = [model.probabilities([a], [b]).tags[0] for a, b in zip(texts, titles, strict=True)]
    shuffled = [" ".join(dice.sample(text.split(), len(text.split()))) for text in texts]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(evidence, "_PAIRS_AT_ONCE", 7)
        assert model.probabilities_of(count_words("tr", shuffled, titles)).tags == alone


@pytest.mark.parametrize("with_categories", [False, True])
def test_a_tagger_survives_its_file(with_categories):
    model, articles = tagging_model(with_categories), texts_and_titles(tagged(30, seed=1))
    loaded = Model.from_bytes(model.to_bytes())
    assert loaded.probabilities(*articles).tags == model.probabilities(*articles).tags
    assert loaded.report == model.report
    assert loaded.with_tagger(loaded.tagger).to_bytes() == model.to_bytes()


def test_unknown_header_keys_are_kept():
    header, scorer, _ = model_file.unpack(sample_model().to_bytes(), "m")
    model = Model.from_bytes(model_file.pack(header | {"later": 1}, scorer))
    again = model.with_tagger(tagging_model().tagger).to_bytes()
    assert model_file.unpack(again, "m")[0]["later"] == 1


@pytest.mark.parametrize("table", ["starts", "slots", "divisors"])
def test_tag_tables_that_point_outside_each_other_are_refused(table):
    tagger = tagging_model().tagger
    links = tagger.links._replace(**{table: np.negative(getattr(tagger.links, table))})
    with pytest.raises(RootdexError, match="do not fit"):
        Model.from_bytes(sample_model().with_tagger(replace(tagger, links=links)).to_bytes())
