import random

import orjson
import pytest
from hypothesis import given, settings, strategies as st

from rootdex.classifier.features import terms
from rootdex.classifier.training import compile
from rootdex.indexer.ingest.ingest_scorer import scoring_processor
from rootdex.indexer.ingest.scripts import LONGEST_TEXT
from rootdex.indexer.schema.fields import Fields
from support.languages import IN_LANGUAGE
from support.news import items_of, labelled, sample_model, texts_and_titles, trained_on

FRAGMENTS = [
    "takım", "TAKIM", "maç", "MAÇI", "İSTANBUL", "I\u0307stanbul", "mac\u0327", "ta\u00adkım",
    "hâlâ", "faiz", "Banka", "yüzde", "1,8", "2", "da", "DA", "ren", "taldea", "GOLAK", "euskara",
    "ospitalean", "x" * 70, "😀", "ﬁlm", " ", " ", " ", "\n", "'", "’", "\x92", '"', "-", ".", ",",
    ")", "<b>", "</b>", "<p>", "<br/>", '<a href="faiz">', "<!-- gol -->", "<<gol>>", "< ", "&",
    "<script>gol</script>", "&uuml;", "&amp;ccedil;", "&#231;", "&#x131;", "&scedil;", "&nbsp;",
]  # fmt: skip


def simulate(cluster, model, documents, **options):
    body = {
        "pipeline": {"processors": [scoring_processor(model, Fields(**options))]},
        "docs": [{"_source": document} for document in documents],
    }
    reply = cluster.request("POST", "_ingest", "pipeline", "_simulate", body=body)
    return [each["doc"]["_source"] for each in reply["docs"]]


def assert_agree(cluster, model, texts, titles):
    documents = [{"text": text, "title": title} for text, title in zip(texts, titles, strict=True)]
    scored, expected = simulate(cluster, model, documents), model.probabilities(texts, titles)
    assert [each["predicted_category"] for each in scored] == expected.categories
    assert [each["confidence"] for each in scored] == pytest.approx(expected.confidences, abs=2e-4)
    assert [each["other_language"] for each in scored] == expected.other_languages
    assert {each["model_version"] for each in scored} == {model.version}


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"classifier": "centroid", "strategy": "longest+stop+consonants", "top_terms": 0.2},
        {"classifier": "centroid", "idf": "raw", "title_weight": 2},
        {"classifier": "winnow-positive", "strategy": "surface"},
        {"max_terms": 50},
    ],
)
@pytest.mark.parametrize("language", ["tr", "eu"])
def test_unseen_articles_get_pythons_answers(cluster, language, changes):
    items = labelled(language)
    model = trained_on(items[::2], language, **changes)
    assert_agree(cluster, model, *texts_and_titles(items[1::2]))


@pytest.mark.parametrize("language", ["tr", "eu"])
@settings(max_examples=6)
@given(seed=st.integers(0, 10**6))
def test_awkward_text_is_read_as_python_reads_it(cluster, language, seed):
    generator = random.Random(seed)
    texts = ["".join(generator.choices(FRAGMENTS, k=generator.randrange(14))) for _ in range(600)]
    assert_agree(cluster, sample_model(language), texts[:300], texts[300:])


@pytest.mark.parametrize("language", ["tr", "eu", "es"])
def test_mixed_languages_are_judged_as_python_judges_them(cluster, language):
    generator, sentences = random.Random(0), [text.split() for text in IN_LANGUAGE.values()]
    texts = []
    for _ in range(600):
        main, other = generator.choices(sentences, k=2)
        words = generator.choices(main, k=generator.randrange(25))
        words += generator.choices(other, k=generator.randrange(8))
        texts.append(" ".join([*words, *["gol"] * generator.choice([0, 0, 150])]))
    model = trained_on(items_of(("gol", "a"), ("faiz", "b")), language)
    assert len(set(model.probabilities(texts).other_languages)) == len(IN_LANGUAGE)
    assert_agree(cluster, model, texts, [" ".join(text.split()[:3]) for text in texts[::-1]])


def test_odd_values_reject_no_document(cluster):
    values = [None, "", [], 7, 1.5, True, {"a": "gol"}, ["takım", None, ["gol"]]]
    stale = {"predicted_category": "eski", "confidence": 1}
    scored = simulate(cluster, sample_model(), [stale, *({"text": value} for value in values)])
    expected = sample_model().probabilities(["", "", "", "", "7", "1.5", "true", "", "takım gol"])
    assert [each["predicted_category"] for each in scored] == expected.categories
    assert [each["confidence"] for each in scored] == expected.confidences


@pytest.mark.parametrize("filler", ["gol ", "a", "<", "<b>", "&", "’", "a'", "1.", "a."])
def test_a_very_long_text_is_scored_by_its_beginning(cluster, filler):
    text = "takım " + filler * (3 * LONGEST_TEXT // len(filler))
    [scored] = simulate(cluster, sample_model(), [{"text": text}])
    assert scored["predicted_category"] == "spor"


def test_fields_may_be_nested_or_dotted(cluster):
    documents = [
        {"a": {"b": {"c": "takım gol"}}},
        {"a.b.c": "takım gol"},
        {"a": [{"b.c": "takım"}, {"b": {"c": "gol"}}]},
        {"head": "takım gol"},
        {"a": "takım gol", "text": "takım gol"},
    ]
    scored = simulate(cluster, sample_model(), documents, text="a.b.c", title="head")
    [confidence] = sample_model().probabilities(["takım gol"]).confidences
    assert [each["confidence"] for each in scored] == [confidence] * 4 + [None]


def test_a_prefix_leaves_other_fields_alone(cluster):
    documents = [{"text": "takım", "confidence": "mine"}]
    scored = simulate(cluster, sample_model(), documents, prefix="r_")
    assert (scored[0]["r_predicted_category"], scored[0]["confidence"]) == ("spor", "mine")


def test_category_names_stay_text(cluster):
    model = trained_on(items_of(("gol", "{{text}} '\"\\"), ("faiz", "<b>")))
    assert_agree(cluster, model, ["gol", "faiz"], ["", ""])


def test_the_tables_stay_within_their_budgets_with_many_categories(cluster, monkeypatch):
    monkeypatch.setattr(terms, "_MAX_BYTES", 200_000)
    monkeypatch.setattr(compile, "_WORD_BYTES", 10_000)
    items = [item | {"category": f"c{number}"} for number, item in enumerate(labelled() * 2)]
    model = trained_on(items)
    params = scoring_processor(model, Fields())["script"]["params"]
    assert 50_000 < len(orjson.dumps(params["pieces"][params["firstTitlePiece"] :])) < 205_000
    assert_agree(cluster, model, *texts_and_titles(items[:1]))
