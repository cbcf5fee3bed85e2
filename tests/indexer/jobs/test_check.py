"""The check before publishing, through the changes that befall an archive."""

import json
import random

import pytest

from rootdex.cli.reports import show_refresh_report
from rootdex.indexer import Archive, Article, Progress
from rootdex.indexer.jobs.check import first_model
from rootdex.indexer.storage import model_registry
from support.archives import edit
from support.news import items_of, trained_on
from support.releases import FORMAT_1, release
from support.synthetic import NAMES, synthetic

PAIRS = synthetic(600)
TRUE = {str(number): name for number, (_, name) in enumerate(PAIRS)}


def articles(pairs, prefix=""):
    return [Article(f"{prefix}{n}", text, categories=(c,)) for n, (text, c) in enumerate(pairs)]


@pytest.fixture
def archive(cluster, index_name):
    archive = Archive(index_name, cluster)
    archive.index(articles(PAIRS), "tr", strategy="surface")
    return archive


def relabel(archive, labels):
    edit(archive.cluster, archive.name, {key: {"category": name} for key, name in labels.items()})


def poured(share, name):
    return dict.fromkeys(list(TRUE)[: int(share * len(TRUE))], name)


def rotated():
    return {key: NAMES[NAMES.index(name) - 1] for key, name in TRUE.items()}


def test_a_bad_import_stays_out_until_the_labels_are_restored(archive, capsys):
    good = archive.model().version
    relabel(archive, poured(0.8, "delta"))
    report = archive.refresh()
    assert (report.outcome, report.model_version) == ("rejected", good)
    alfa = report.comparisons[0].categories["alfa"]
    assert alfa.accuracy < 0.2 < 0.7 < alfa.previous_accuracy and alfa.mostly_to == "delta"
    show_refresh_report(report)
    assert f"{alfa.relabelled} relabelled, most as delta" in capsys.readouterr().out

    archive.refresh(force=True)
    archive.roll_back()
    archive.correct("0", "beta")
    assert archive.refresh().outcome == "withdrawn"
    archive.refresh(force=True)
    relabel(archive, TRUE | {"0": "beta"})
    assert archive.refresh().outcome == "published"


def test_swapped_labels_are_rejected_and_may_be_swapped_back(archive):
    relabel(archive, rotated())
    assert archive.refresh().reason == "relabelled"
    archive.refresh(force=True)
    relabel(archive, TRUE | {"0": "other"})
    assert archive.refresh().outcome == "published"


def test_a_rollback_from_a_passable_model_outlasts_corrections_and_growth(archive):
    relabel(archive, poured(0.05, "delta"))
    assert archive.refresh().outcome == "published"
    archive.roll_back()
    archive.correct("599", "beta", "gama")
    archive.index(articles(synthetic(50, 1), "new"))
    assert archive.refresh().outcome == "withdrawn"
    relabel(archive, TRUE)
    assert archive.refresh().outcome == "published"


def test_small_losses_cannot_add_up(archive, monkeypatch):
    monkeypatch.setattr(model_registry, "KEPT_VERSIONS", 2)
    first, dice = archive.model().version, random.Random(0)
    for step in range(12):
        relabel(archive, {str(n): dice.choice(NAMES) for n in range(20 * step, 20 * step + 20)})
        if (report := archive.refresh()).outcome == "rejected":
            break
    assert [each.fault for each in report.comparisons] == [None, "worse"]
    assert step > 2 and report.comparisons[1].version == first
    relabel(archive, TRUE)
    assert archive.refresh().outcome == "published"


def test_a_hard_new_category_and_a_merge_are_published(archive):
    archive.index(articles([(text, "iritzia") for text, _ in synthetic(120, 1)], "new"))
    report = archive.refresh()
    assert report.outcome == "published" and report.accuracy < report.previous_accuracy - 0.1
    archive.rename_categories(["alfa", "beta", "gama"], "ABG")
    archive.index(articles([(t, c) for t, c in synthetic(1500, 2) if c == "delta"], "more"))
    assert archive.refresh().outcome == "published"


def test_a_first_model_that_only_guesses_is_not_published(cluster, index_name, capsys):
    archive = Archive(index_name, cluster)
    archive.index([Article(key, PAIRS[int(key)][0]) for key in TRUE], "tr", strategy="surface")
    relabel(archive, {key: f"story {key}" for key in list(TRUE)[:80]})
    for dry_run in (True, False):
        report = archive.refresh(dry_run=dry_run)
        assert (report.reason, report.accuracy, report.model_version) == ("guessing", 0, None)
    show_refresh_report(report)
    assert "Published no model: the new one is no better than guessing" in capsys.readouterr().out
    assert archive.refresh(force=True).model_version


@pytest.mark.parametrize(("size", "kept"), [(20, True), (80, False)])
def test_a_first_model_is_judged_only_on_enough_articles(size, kept):
    model = trained_on(items_of(*((text, text) for text, _ in PAIRS[:size])))
    assert (first_model(model, Progress()) is model) is kept


def test_versions_with_no_record_are_judged_by_estimate(cluster, cluster_url, index_name, tmp_path):
    lines = (json.dumps({"id": k, "text": PAIRS[int(k)][0], "category": TRUE[k]}) for k in TRUE)
    (tmp_path / "news.jsonl").write_text("\n".join(lines))
    old, target = release(FORMAT_1, tmp_path), ("--index", index_name, "--url", cluster_url)
    old("index", tmp_path / "news.jsonl", "--language", "tr", "--strategy", "surface", *target)
    archive = Archive(index_name, cluster)
    relabel(archive, poured(0.8, "delta"))
    old("refresh", "--force", *target)
    relabel(archive, TRUE | {"0": "other"})
    assert archive.refresh(dry_run=True).outcome == "published"

    archive.roll_back()
    for labels, outcome in [
        (poured(0.8, "delta") | {"0": "beta"}, "withdrawn"),
        (poured(0.5, "alfa"), "rejected"),
        (rotated(), "rejected"),
        ({}, "published"),
    ]:
        relabel(archive, TRUE | labels)
        assert archive.refresh(dry_run=True).outcome == outcome
    archive.index(articles(synthetic(200, 1), "new"))
    report = archive.refresh()
    assert (report.outcome, report.comparisons[0].estimated) == ("published", True)
