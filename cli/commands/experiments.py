"""`evaluate`, `compare` and `tune`: scores on held-out articles, from files or an index."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import orjson
import typer

from rootdex.analysis import RootdexError, replacing
from rootdex.classifier import experiments
from rootdex.cli.console import TerminalProgress, show, show_json, tell
from rootdex.cli.options.cluster import ClusterOptions
from rootdex.cli.options.common import AsJson, WordListOptions
from rootdex.cli.options.experiments import GridOptions, StudyOptions
from rootdex.cli.options.groups import option
from rootdex.cli.options.input import InputOptions
from rootdex.cli.options.training import TrainingOptions

if TYPE_CHECKING:
    from rootdex.classifier.experiments import Comparison, Result


_file = partial(option, "FILE")


def evaluate(
    articles: StudyOptions,
    training: TrainingOptions,
    lists: WordListOptions,
    source: InputOptions,
    cluster: ClusterOptions,
    as_json: AsJson = False,
) -> None:
    """Score one configuration on articles that it did not learn from.

    Example: rootdex evaluate archive.jsonl --language tr --folds 5 --strategy lemma
    """

    with articles.open(source, cluster, lists, training.changes().get("language")) as material:
        settings = training.settings(material.language, material.word_lists)
        study = material.read(None)
        with TerminalProgress().task("Fitting", len(study.splits)) as advance:
            (result,) = experiments.evaluate(study, [settings], advance)
        if as_json:
            show_json(result.to_dict() | study.to_dict())
        else:
            _show_result(result)


def compare(
    articles: StudyOptions,
    grid: GridOptions,
    lists: WordListOptions,
    source: InputOptions,
    cluster: ClusterOptions,
    preset: Annotated[
        str | None, typer.Option(metavar="shorter-roots|lemmas", help="A paper's experiment.")
    ] = None,
    html: Annotated[Path | None, _file("Save a report with a plot and a confusion matrix.")] = None,
    csv: Annotated[Path | None, _file("Save a row for each configuration.")] = None,
    as_json: AsJson = False,
) -> None:
    """Score every combination of some settings, or repeat a paper's experiment.

    Example: rootdex compare archive.jsonl --language tr --classifier nb,svm --html report.html
    """
    from rootdex.classifier import Settings
    from rootdex.classifier.experiments import Plan

    for flag, output in (("--html", html), ("--csv", csv)):
        if output:
            articles.check_output(output, flag)
    if html and csv and html.resolve() == csv.resolve():
        raise RootdexError(f"--html and --csv both name {html}. Give each a file of its own.")
    with articles.open(source, cluster, lists) as material:
        base = Settings.from_dict(
            {"language": material.language, "word_lists": material.word_lists}
        )
        plan = Plan.of(base, grid.axes(), preset)
        study = material.read(plan.preset.test_share if plan.preset else None)
        with TerminalProgress().task("Fitting", len(plan.grid) * len(study.splits)) as advance:
            comparison = plan.run(study, advance)
        _show_comparison(comparison, as_json)
        if csv:
            # Excel reads UTF-8 only after a byte order mark.
            _save(csv, comparison.to_csv().encode("utf-8-sig"))
        if html:
            _save(html, comparison.to_html(articles.name).encode(errors="replace"))


def tune(
    articles: StudyOptions,
    training: TrainingOptions,
    lists: WordListOptions,
    source: InputOptions,
    cluster: ClusterOptions,
    output: Annotated[
        Path | None, _file("Save the settings, for --config.", "--output", "-o")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find the most accurate settings within --max-terms. Training options given stay fixed.

    Example: rootdex tune archive.jsonl --language tr --max-terms 5000 --output small.json
    """
    from rootdex.classifier.experiments import as_config, tables

    if output:
        articles.check_output(output, "--output")
    given = training.changes()
    with articles.open(source, cluster, lists, given.get("language")) as material:
        start = training.settings(material.language, material.word_lists)
        study = material.read(None)
        with TerminalProgress().task("Fitting") as advance:
            best, tried, unlimited = experiments.tune(study, start, given, advance)
        config = as_config(best.settings)
        if as_json:
            others = {"unlimited": unlimited.to_dict(), "results": [r.to_dict() for r in tried]}
            show_json(best.to_dict() | study.to_dict() | others)
        else:
            show(tables.as_text(tables.ranking(tried)))
            show(f"\nBest: {tables.summary(best)}")
            if start.max_terms:
                show(f"With no limit: {tables.summary(unlimited)}")
            show(f"Settings for --config: {orjson.dumps(config).decode()}")
        if output:
            _save(output, orjson.dumps(config, option=orjson.OPT_INDENT_2) + b"\n")


def _show_result(result: "Result") -> None:
    from rootdex.classifier.experiments import tables

    figures = result.figures
    lines = {
        "Settings": tables.short_name(result),
        "Accuracy": f"{figures['accuracy']:.1%} ± {tables.percent(figures['accuracy_margin'])}",
        "Macro-F1": f"{figures['macro_f1']:.1%}",
        "No answer": f"{figures['unanswered']:,}",
        "Dimensions": f"{figures['dimensions']:,}",
        "Model size": tables.file_size(figures["model_bytes"]),
        "Time": f"{figures['train_seconds']:.2f} s to train, "
        f"{figures['predict_seconds']:.2f} s to predict",
    }
    for name, value in lines.items():
        show(f"{name:<11} {value}")
    for table in (tables.by_category(result), tables.confusion(result)):
        show(f"\n{tables.as_text(table)}")


def _show_comparison(comparison: "Comparison", as_json: bool) -> None:
    from rootdex.classifier.experiments import tables

    if as_json:
        show_json(comparison.to_dict())
        return
    for table in comparison.paper_tables() or [tables.ranking(comparison.results)]:
        show(f"{tables.as_text(table)}\n")
    show(f"Best: {tables.summary(comparison.best)}")


def _save(path: Path, content: bytes) -> None:
    with replacing(path) as stream:
        stream.write(content)
    tell(f"Saved {path}.")


COMMANDS = [evaluate, compare, tune]
