import csv
import json

import pytest
from typer.testing import CliRunner

from rootdex.analysis.errors import RootdexError
from rootdex.classifier import Model
from rootdex.cli.app import build_app
from support.archives import sample_archive
from support.news import labelled


def run(*arguments, exit_code=0):
    result = CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result


def answer(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


def saved(path, items):
    path.write_text("".join(json.dumps(item) + "\n" for item in items))
    return path


@pytest.fixture
def news(tmp_path):
    return saved(tmp_path / "news.jsonl", [*labelled(), {"text": "etiketsiz"}])


def test_evaluate_scores_every_labelled_article_over_folds(news):
    found = answer("evaluate", news, "-l", "tr", "--folds", 3)
    assert 0.5 < found["accuracy"] <= 1
    assert 0.5 < found["macro_f1"] <= 1
    assert len(found["fold_accuracies"]) == 3
    assert sum(map(sum, found["confusion"])) + found["unanswered"] == len(labelled())
    text = run("evaluate", news, "-l", "tr", "--folds", 3).stdout
    assert f"{found['accuracy']:.1%}" in text
    assert all(name in text for name in found["categories"])


def test_evaluate_drops_the_test_stories_from_training_and_says_so(news, tmp_path):
    copies = [
        item | {"title": "Yeni", "text": item["text"] + " Son dakika."} for item in labelled()
    ]
    result = run("evaluate", news, "-l", "tr", "--test", saved(tmp_path / "test.jsonl", copies[:4]))
    assert f"Trained on {len(labelled()) - 4} articles and scored on 4" in result.stderr
    assert "copies of test articles: 4" in result.stderr


def test_bad_records_in_both_files_are_reported_after_the_result(tmp_path):
    train, test = (saved(tmp_path / f"{n}.jsonl", labelled()[n::2]) for n in (0, 1))
    for path in (train, test):
        path.write_text(path.read_text() + "{broken\n")
    options = ("--test", test, "--rejects", tmp_path / "bad.jsonl")
    assert "Accuracy" in run("evaluate", train, "-l", "tr", *options, exit_code=3).stdout
    assert len(list(tmp_path.glob("bad*"))) == 2


def test_compare_writes_every_combination_in_each_form(news, tmp_path):
    grid = ("--strategy", "lemma", "--strategy", "surface,first4", "--classifier", "nb,svm")
    outputs = ("--csv", tmp_path / "a.csv", "--html", tmp_path / "a.html")
    found = answer(
        "compare", news, "-l", "tr", "--split", 0.3, *grid, "--min-df=default,2", *outputs
    )
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert [int(row["dimensions"]) for row in rows] == [r["dimensions"] for r in found["results"]]
    assert len(rows) == (tmp_path / "a.html").read_text("utf-8").count("<circle") == 8


@pytest.mark.parametrize(
    ("preset", "language", "expected"),
    [("shorter-roots", "tr", "SVM accuracy"), ("lemmas", "eu", "Recall over all articles")],
)
def test_presets_print_the_papers_tables(preset, language, expected, tmp_path):
    path, page = saved(tmp_path / "news.jsonl", labelled(language)), tmp_path / "report.html"
    result = run("compare", path, "-l", language, "--preset", preset, "--folds", 2, "--html", page)
    assert expected in result.stdout
    assert expected in page.read_text("utf-8")


def test_train_and_evaluate_take_what_tune_wrote(news, tmp_path):
    config, model = tmp_path / "small.json", tmp_path / "small.model"
    tuned = answer("tune", news, "-l", "tr", "--max-terms", 80, "--split", 0.3, "--output", config)
    assert (
        answer("evaluate", news, "--config", config, "--split", 0.3)["accuracy"]
        == tuned["accuracy"]
    )
    run("train", news, "--config", config, "--output", model)
    assert Model.load(model).dimensions <= 80


def test_an_index_scores_as_its_files_do(news, cluster, cluster_url, index_name):
    sample_archive(index_name, cluster)
    on_index = ("--index", index_name, "--url", cluster_url, "--split", 0.3)
    on_files = (news, "-l", "tr", "--split", 0.3)
    for command in (("evaluate",), ("tune", "--max-terms", 50, "--strategy", "lemma")):
        one, other = answer(*command, *on_index), answer(*command, *on_files)
        assert (one["confusion"], one["dimensions"]) == (other["confusion"], other["dimensions"])
    assert len(answer("compare", *on_index, "--classifier", "nb,svm")["results"]) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("evaluate -l tr", "either files"),
        ("evaluate NEWS", "--language"),
        ("evaluate NEWS -l tr --test NEWS", "copies of test articles"),
        ("evaluate NEWS -l tr --test NEWS --folds 3", "only one"),
        ("compare NEWS -l tr --preset other", "shorter-roots, lemmas"),
        ("compare NEWS -l tr --preset lemmas --min-df 2", "whole grid"),
        ("compare NEWS -l tr --top-terms 20%", "--top-terms takes numbers"),
        ("compare NEWS -l tr --csv NEWS", "also an input"),
        ("tune NEWS -l tr --max-terms 9 --output NEWS", "also an input"),
        (f"compare NEWS -l tr --min-df {'1,' * 40}1 --max-terms {'1,' * 40}1", "limit is 1,000"),
    ],
)
def test_wrong_use_is_refused_with_its_cause(arguments, message, news):
    with pytest.raises(RootdexError, match=message):
        run(*(news if word == "NEWS" else word for word in arguments.split()))
