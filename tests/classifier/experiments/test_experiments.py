import csv
import io
import math
import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from rootdex.analysis import Analyzer
from rootdex.analysis.errors import RootdexError
from rootdex.classifier import Settings
from rootdex.classifier.algorithms.bayes import MULTINOMIAL_SMOOTHING
from rootdex.classifier.experiments.comparison import Plan
from rootdex.classifier.experiments.evaluation import evaluate
from rootdex.classifier.experiments.grid import combinations
from rootdex.classifier.experiments.papers.replication import replicate
from rootdex.classifier.experiments.splits import Study
from rootdex.classifier.experiments.tuning import tune
from support.news import counts_and_labels, labelled, texts_and_titles, trained_on

TURKISH = Settings("tr")


def study_of(items, language="tr", **division):
    return Study.of(*counts_and_labels(items, language), **division or {"test_share": 0.4})


def parts(study, items):
    return [[items[row] for row in study.corpus.rows[part]] for part in study.splits[0]]


def confusion(study, test, answers):
    pairs = Counter(zip((item["category"] for item in test), answers, strict=True))
    names = study.corpus.categories
    return [[pairs[truth, answer] for answer in names] for truth in names]


def renamed(name):
    first = labelled()[0]["category"]
    return [item | {"category": name} if item["category"] == first else item for item in labelled()]


def test_each_result_of_a_grid_is_that_of_a_model_that_saw_only_the_training_part():
    study = study_of(labelled())
    train, test = parts(study, labelled())
    axes = {"classifier": ["auto", "nb", "svm"], "min_df": [None, 2], "top_terms": [None, 0.5]}
    for result in evaluate(study, combinations(Settings("tr", "lemma"), axes)):
        model = trained_on(
            train, strategy="lemma", **{name: getattr(result.settings, name) for name in axes}
        )
        answers = model.predict(*texts_and_titles(test))
        assert result.figures["confusion"] == confusion(study, test, answers)
        assert result.figures["dimensions"] == model.dimensions
        assert result.figures["model_bytes"] == len(model.to_bytes())


def test_a_category_found_only_among_the_test_articles_counts_as_missed():
    items = [*labelled(), {"text": "takım gol attı", "category": "aaa"}]
    (result,) = evaluate(study_of(items, first_test_row=len(labelled())), [TURKISH])
    assert result.figures["accuracy"] == 0
    assert result.figures["categories"]["aaa"]["support"] == 1


def test_one_configuration_without_terms_does_not_stop_a_grid():
    study, hopeless = study_of(labelled()), Settings("tr", min_df=9999)
    comparison = Plan([TURKISH, hopeless]).run(study)
    assert comparison.results[1].figures["accuracy"] == 0
    assert comparison.to_html("news").count("<circle") == 1
    with pytest.raises(RootdexError, match="term left"):
        evaluate(study, [hopeless])


def test_the_shorter_roots_procedure_equals_the_papers_steps_done_one_by_one():
    strategy, study = "longest+stop+consonants+first3", study_of(labelled())
    train, test = parts(study, labelled())

    def top_terms(item):
        words = Analyzer("tr", "surface").terms(f"{item.get('title', '')} {item['text']}")
        text = " ".join(word for word in words if not word[0].isdigit())
        counts = Counter(Analyzer("tr", strategy).terms(text))
        order = sorted(counts, key=lambda term: (-counts[term], term))
        return {term: counts[term] for term in order[: math.ceil(len(counts) / 5)]}

    df = Counter(term for item in train for term in top_terms(item))

    def vector(item):
        counts = top_terms(item)
        values = np.array([counts.get(term, 0) * len(train) / df[term] for term in df])
        return values / (np.linalg.norm(values) or 1)

    members = {
        name: np.array([vector(item) for item in train if item["category"] == name])
        for name in study.corpus.categories
    }

    def answer(x):
        scores = {name: (m @ x).mean() / (m @ m.T).mean() ** 0.5 for name, m in members.items()}
        return max(scores, key=scores.get) if x.any() else None

    (result,) = replicate(study, [Settings("tr", strategy, "centroid", 0.2, "raw", "raw")])
    assert result.figures["dimensions"] == len(df)
    assert result.figures["confusion"] == confusion(study, test, [answer(vector(i)) for i in test])


def test_the_presets_hold_the_papers_configurations():
    roots = Plan.of(TURKISH, {}, "shorter-roots").grid
    assert len(set(roots)) == (5 * 2 * 3 + 1) * 2
    assert {(each.tf, each.idf) for each in roots} == {("raw", "raw")}
    assert {each.idf for each in Plan.of(TURKISH, {"idf": ["log"]}, "shorter-roots").grid} == {
        "log"
    }
    lemmas = Plan.of(Settings("eu"), {}, "lemmas").grid
    assert len(set(lemmas)) == 14
    assert {(each.strategy, each.min_df, each.max_df) for each in lemmas if each.min_df} == {
        ("surface", 3, 30),
        ("lemma", 3, 50),
        ("lemma+content", 3, 50),
    }


def test_the_frequency_stop_list_is_learned_from_the_training_part():
    study = study_of(labelled())
    train, _ = parts(study, labelled())
    texts = [f"{item.get('title', '')} {item['text']}" for item in train]
    df = Counter(term for terms in Analyzer("tr", "surface").terms_of(texts) for term in set(terms))
    (result,) = replicate(study, [Settings("tr", "surface", "nb", min_df=3, max_df=10)])
    assert result.figures["dimensions"] == sum(3 <= count <= 10 for count in df.values())


def test_the_papers_bayes_is_the_textbook_one_on_plain_counts():
    study = study_of(labelled("eu"), "eu")
    train, test = parts(study, labelled("eu"))
    texts = [[f"{i.get('title', '')} {i['text']}" for i in part] for part in (train, test)]
    textbook = make_pipeline(
        CountVectorizer(analyzer=Analyzer("eu", "surface").terms),
        MultinomialNB(alpha=MULTINOMIAL_SMOOTHING),
    ).fit(texts[0], [item["category"] for item in train])
    (result,) = replicate(study, [Settings("eu", "surface", "nb-multinomial", None, "raw", "none")])
    assert result.figures["confusion"] == confusion(study, test, textbook.predict(texts[1]))


def test_tuning_keeps_to_the_limit_and_to_fixed_settings():
    found = tune(
        study_of(labelled()), Settings("tr", classifier="nb", max_terms=60), ["classifier"]
    )
    assert len({result.settings.strategy for result in found.tried}) > 3
    assert {result.settings.classifier for result in found.tried} == {"nb"}
    assert all(result.figures["dimensions"] <= 60 for result in found.tried)
    assert found.best.figures["accuracy"] == max(r.figures["accuracy"] for r in found.tried)
    assert found.unlimited.figures["dimensions"] > 60


def test_the_report_keeps_names_as_text_and_needs_nothing_from_outside():
    name = '"><script>alert(1)</script>{{ 7*7 }}'
    page = Plan([TURKISH]).run(study_of(renamed(name))).to_html("<img src=x>")
    assert "&lt;script&gt;alert(1)&lt;/script&gt;{{ 7*7 }}" in page
    assert not re.search(r'<script|<img|<link|https?:|url\(|href="[^#]', page)


@settings(max_examples=15)
@given(st.text('=+-@;,\t\r\n "a', max_size=6))
def test_no_cell_of_the_csv_can_run_as_a_formula(ending):
    text = Plan([Settings("tr", "surface", "nb")]).run(study_of(renamed(f"=1{ending}=2"))).to_csv()
    for delimiter in ",;\t":
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
        assert not [cell for row in rows for cell in row if re.match(r"\s*[=+@-]", cell)]
