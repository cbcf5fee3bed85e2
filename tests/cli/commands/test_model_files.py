import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from rootdex.analysis.errors import RootdexError
from rootdex.classifier import Model, Settings
from rootdex.cli.app import build_app
from rootdex.cli.commands import model_files
from rootdex.cli.options.training import TrainingOptions
from support.languages import SPANISH
from support.news import labelled, sample_model, texts_and_titles
from support.tagged import tagged


def run(*arguments):
    result = CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def records(output):
    return [json.loads(line) for line in output.splitlines()]


@pytest.fixture
def articles(tmp_path):
    path = tmp_path / "articles.jsonl"
    items = [*labelled(), {"id": "unlabelled", "text": "qqq"}]
    path.write_text("".join(json.dumps(item) + "\n" for item in items))
    return path


@pytest.fixture
def model(tmp_path):
    sample_model().save(tmp_path / "news.model")
    return tmp_path / "news.model"


def test_train_saves_the_model_that_python_makes(articles, tmp_path):
    output = run("train", articles, "--language", "tr", "--output", tmp_path / "m")
    assert (tmp_path / "m").read_bytes() == sample_model().to_bytes()
    assert "held-out articles: accuracy" in output


def test_each_command_names_another_language(articles, model, tmp_path):
    with articles.open("a") as lines:
        lines.write(json.dumps({"id": "es", "text": SPANISH, "category": "deportes"}) + "\n")
    training = ("train", articles, "--language", "tr", "--output", tmp_path / "m")
    assert "another language: 1 in Spanish." in run(*training)
    assert json.loads(run(*training, "--json"))["other_languages"] == {"es": 1}
    assert records(run("classify", articles, "--model", model))[-1] == {
        "id": "es", "predicted_category": None, "confidence": None, "other_language": "es",
    }  # fmt: skip
    assert "is in Spanish" in run("explain", "--model", model, SPANISH)


def test_options_override_a_config_file(articles, tmp_path):
    config = tmp_path / "best.json"
    config.write_text(json.dumps(Settings("tr", "first4", "nb", min_df=2).to_dict()), "utf-8-sig")
    output = run(
        "train", articles, "-o", tmp_path / "m", "--config", config, "--min-df", 1, "--json"
    )
    saved = Model.load(tmp_path / "m")
    assert saved.settings == Settings("tr", "first4", "nb", min_df=1)
    assert json.loads(output)["version"] == saved.version


def test_changes_hold_only_what_was_given():
    assert TrainingOptions().changes() == {}
    assert TrainingOptions(idf="raw").changes() == {"idf": "raw"}


@pytest.mark.parametrize(
    ("content", "message"),
    [("[]", "not a JSON object"), ("{", "not a JSON object"), ('{"idf": 1}', "json: Unknown idf"),
     ('{"language": "eu"}', "for the language 'eu'")],
)  # fmt: skip
def test_a_wrong_config_file_is_named(tmp_path, content, message):
    (tmp_path / "best.json").write_text(content)
    with pytest.raises(RootdexError, match=message):
        TrainingOptions(config=tmp_path / "best.json").settings("tr")


def test_train_never_overwrites_its_input(articles):
    with pytest.raises(RootdexError, match="also an input"):
        run("train", articles, "-l", "tr", "-o", articles)


def test_train_needs_a_language(articles, tmp_path):
    with pytest.raises(RootdexError, match="--language"):
        run("train", articles, "-o", tmp_path / "m")


def test_classify_answers_every_record_in_order(articles, model, monkeypatch):
    monkeypatch.setattr(model_files, "_BATCH", 7)
    expected = sample_model().probabilities(*texts_and_titles(labelled()))
    answers = [
        {"id": item["id"], "predicted_category": category, "confidence": confidence}
        for item, category, confidence in zip(
            labelled(), expected.categories, expected.confidences, strict=True
        )
    ]
    answers.append({"id": "unlabelled", "predicted_category": None, "confidence": None})
    assert records(run("classify", articles, articles, "--model", model)) == answers * 2


def test_a_doubtful_article_keeps_only_its_runners_up(model):
    lines = '{"id": "a", "text": "ve"}\n' + json.dumps(labelled()[0])
    command = ["classify", "-", "-m", model, "--top-k", "2", "--min-confidence", "0.8"]
    output = subprocess.check_output(
        [sys.executable, "-m", "rootdex.cli", *command], input=lines.encode()
    )
    doubtful, sure = records(output)
    assert (doubtful["predicted_category"], len(doubtful["top"])) == (None, 2)
    assert sure["top"][0] == {"category": "spor", "confidence": sure["confidence"]}


def test_a_wrong_model_path_is_a_clear_error(articles, tmp_path):
    with pytest.raises(RootdexError, match="Cannot read the model"):
        run("classify", articles, "--model", tmp_path / "absent")
    with pytest.raises(RootdexError, match="not a rootdex model"):
        run("classify", articles, "--model", articles)


def test_explain_takes_a_text_a_file_or_nothing(articles, model):
    assert "takımların" in run("explain", "-m", model, "Takımların maçı " * 40)
    assert "knows none" in run("explain", "-m", model, "qqq")
    first = records(run("explain", "-m", model, articles, "--json"))[0]
    assert (first["id"], first["category"]) == (labelled()[0]["id"], "spor")
    leading = json.loads(run("explain", "-m", model, "--terms", 3, "--json"))
    assert {name: len(terms) for name, terms in leading.items()} == dict.fromkeys(
        sample_model().categories, 3
    )


def test_training_from_a_list_of_categories(articles, tmp_path):
    listed, output = tmp_path / "list.txt", tmp_path / "m"
    listed.write_text("spor: maç gol\nekonomi: fiyat\nsaglik: hasta\n")
    bare = tmp_path / "bare.jsonl"
    bare.write_text("".join(json.dumps({"text": each["text"]}) + "\n" for each in labelled()))
    options = ["-l", "tr", "--categories", str(listed), "-o", str(output)]
    assert "No accuracy is known yet" in run("train", bare, *options)
    assert Model.load(output).categories == ["ekonomi", "saglik", "spor"]

    refused = CliRunner().invoke(build_app(), ["train", str(articles), *options])
    assert refused.exit_code == 3
    assert "'sağlık' (did you mean 'saglik'?)" in refused.stderr
    assert "--min-confidence" in refused.stdout


def test_tags_are_learned_and_given_without_any_category(tmp_path):
    path, output = tmp_path / "tagged.jsonl", tmp_path / "m"
    items = [{name: each[name] for name in ("title", "text", "tags")} for each in tagged()]
    path.write_text("".join(json.dumps(item) + "\n" for item in items))
    assert "precision" in run("train", path, "-l", "tr", "-o", output)
    answers = records(run("classify", path, "-m", output))
    assert {each["predicted_category"] for each in answers} == {None}
    pairs = zip(answers, items, strict=True)
    assert sum(set(a["predicted_tags"]) == set(item["tags"]) for a, item in pairs) > len(items) / 2
