import random

import pytest
from hypothesis import given, settings, strategies as st

from rootdex.classifier.tags.tagger import MOST_TAGS
from rootdex.indexer.cluster import encode_json
from rootdex.indexer.ingest import parts, tables
from rootdex.indexer.ingest.ingest_scorer import scoring_processor
from rootdex.indexer.ingest.scripts import LONGEST_TEXT
from rootdex.indexer.schema.fields import Fields
from rootdex.indexer.schema.tags import tags_in
from support.languages import IN_LANGUAGE
from support.news import texts_and_titles
from support.tagged import FORMS, many_tags, tagged, tagging_model, tags_alone


def run(cluster, processors, documents):
    body = {"pipeline": {"processors": processors}, "docs": [{"_source": d} for d in documents]}
    reply = cluster.request("POST", "_ingest", "pipeline", "_simulate", body=body)
    return [each["doc"]["_source"] for each in reply["docs"]]


def simulate(cluster, model, documents, **options):
    return run(cluster, [scoring_processor(model, Fields(**options))], documents)


def untagged(items):
    return [{"title": item["title"], "text": item["text"]} for item in items]


def assert_agree(model, scored):
    expected = model.probabilities(*texts_and_titles(scored))
    assert [each["predicted_tags"] for each in scored] == [own or None for own in expected.tags]
    assert [each["predicted_category"] for each in scored] == expected.categories
    assert [each["other_language"] for each in scored] == expected.other_languages
    assert {each["model_version"] for each in scored} == {model.version}


@pytest.mark.parametrize("with_categories", [False, True])
@settings(max_examples=3)
@given(seed=st.integers(0, 10**6))
def test_the_cluster_gives_pythons_tags_in_pythons_order(cluster, with_categories, seed):
    dice, model = random.Random(seed), tagging_model(with_categories)
    words = " ".join(form for forms in FORMS.values() for form in forms).split()
    words += ["<b>", "depremzede", "takım", "w1", "w2", "w3", "w4 " * 40, IN_LANGUAGE["es"]]
    texts = [" ".join(dice.choices(words, k=dice.randrange(7))) for _ in range(300)]
    odd = [{"title": a, "text": b} for a, b in zip(texts[:150], texts[150:], strict=True)]
    assert_agree(model, simulate(cluster, model, odd + untagged(tagged(50, seed))))


def test_only_an_article_with_no_editors_tags_gets_any(cluster):
    values = [None, "", "\xa0", [], [None, " "], "seçim", ",", ["a", "b"], 7, [["a"]]]
    documents = [{"text": "deprem", "tags": v, "predicted_tags": ["eski"]} for v in values]
    scored = simulate(cluster, tagging_model(), documents)
    assert [each["tags"] for each in scored] == values
    assert [each["predicted_tags"] for each in scored] == [["deprem"]] * 5 + [None] * 5
    assert [bool(tags_in(each)) for each in scored] == [False] * 5 + [True] * 5


def test_a_prefix_leaves_the_owners_field_alone(cluster):
    document = {"text": "deprem", "predicted_tags": "mine"}
    [scored] = simulate(cluster, tagging_model(), [document], prefix="r_")
    assert (scored["r_predicted_tags"], scored["predicted_tags"]) == (["deprem"], "mine")


def test_a_very_long_text_is_tagged_by_its_beginning(cluster):
    [scored] = simulate(cluster, tagging_model(), [{"text": "deprem " + "a " * LONGEST_TEXT}])
    assert scored["predicted_tags"] == ["deprem"]


def test_thousands_of_tags_are_spread_over_parts(cluster, index_name, monkeypatch):
    monkeypatch.setattr(tables, "_PIECE", 20_000)
    model = tags_alone(many_tags(3000))
    *others, (_, labelling) = parts.split(
        index_name, scoring_processor(model, Fields()), [], 200_000
    ).items()
    assert len(others) > 1
    for name, processors in others:
        assert len(encode_json(processors)) < 201_000
        cluster.request("PUT", "_ingest", "pipeline", name, body={"processors": processors})
    crowded = {"title": "", "text": " ".join(f"ad{number}x" for number in range(0, 3000, 30))}
    scored = run(cluster, labelling, [crowded, *untagged(many_tags(3000, seed=1)[:100])])
    assert_agree(model, scored)
    assert len(scored[0]["predicted_tags"]) == MOST_TAGS
