"""`train`, `classify` and `explain`: models as files, with no server."""

import os
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import orjson
import typer

from rootdex.analysis import RootdexError, describe_languages, language_name
from rootdex.cli.console import TerminalProgress, show, show_json, tell
from rootdex.cli.options.common import AsJson, OptionalLanguage, WordListOptions, check_output
from rootdex.cli.options.input import SOME_REJECTED, InputOptions, Paths
from rootdex.cli.options.training import Categories, PolicyOptions, TrainingOptions
from rootdex.cli.reports import NO_ACCURACY, show_learned
from rootdex.indexer import Article, batches, map_ahead

if TYPE_CHECKING:
    from rootdex.classifier import Explanation, Model, Predictions

ModelPath = Annotated[
    Path, typer.Option("--model", "-m", metavar="MODEL", help="A file from `rootdex train`.")
]

_BATCH = 4000


def train(
    paths: Paths,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="Where to save.")],
    training: TrainingOptions,
    lists: WordListOptions,
    source: InputOptions,
    language: OptionalLanguage = None,
    categories: Categories = None,
    as_json: AsJson = False,
) -> None:
    """Learn the articles' categories and tags, and save a model file.

    Example: rootdex train archive.jsonl --language tr --output news.model
    """
    from rootdex.classifier import CategoryList, train as train_model, training_notes
    from rootdex.indexer import sample_articles

    code = training.settings(language).language
    settings = training.settings(language, lists.read(code))
    settings = replace(settings, **PolicyOptions(categories).changes(lambda: code))
    check_output(output, "--output", [*paths, *([str(categories)] if categories else [])])
    progress = TerminalProgress()
    with source.read(paths, code) as articles:
        counts, examples, names, _ = sample_articles(code, articles, progress)
        labels = [each.categories for each in examples]
        left_out = Counter(filter(None, compress(counts.other_languages, labels)))
        with progress.task("Training"):
            model = train_model(counts, labels, settings, [each.tags for each in examples])
        model.save(output)
        for note in training_notes(model, names):
            tell(note)
        _show_training(model, output, left_out, as_json)
    if CategoryList(settings.categories).refusals(names):
        raise typer.Exit(SOME_REJECTED)


def classify(
    paths: Paths,
    model_path: ModelPath,
    source: InputOptions,
    top_k: Annotated[
        int | None,
        typer.Option(metavar="K", min=1, help="Add the K likeliest categories as `top`."),
    ] = None,
    min_confidence: Annotated[
        float, typer.Option(metavar="P", min=0, max=1, help="Give no prediction below this.")
    ] = 0.0,
    as_json: Annotated[bool, typer.Option("--json", help="The output is always JSON.")] = True,
) -> None:
    """Print each article's id, predicted_category and confidence as JSON Lines, in input order.

    A model that has learned tags adds predicted_tags. An article that is clearly in another
    language gets no prediction, but its other_language.

    Example: rootdex classify new.jsonl --model news.model --top-k 3
    """
    from rootdex.classifier import Model

    model = Model.load(model_path, warm=False)
    other_languages: Counter[str] = Counter()

    def lines(batch: list[Article]) -> bytes:
        predictions = model.probabilities([a.text for a in batch], [a.title for a in batch])
        other_languages.update(filter(None, predictions.other_languages))
        answers = _answers(batch, predictions, top_k, min_confidence)
        return b"".join([orjson.dumps(each, option=orjson.OPT_APPEND_NEWLINE) for each in answers])

    with (
        source.read(paths, model.settings.language, keep_repeats=True) as articles,
        TerminalProgress().task("Classifying") as advance,
    ):
        for text in map_ahead(lines, batches(articles, _BATCH), threads=1):
            advance(text.count(b"\n"))
            sys.stdout.buffer.write(text)
            sys.stdout.buffer.flush()
    if other_languages:
        tell(f"No prediction for those in another language: {describe_languages(other_languages)}.")


def explain(
    model_path: ModelPath,
    source: InputOptions,
    subject: Annotated[
        str | None,
        typer.Argument(
            metavar="[TEXT|PATH]",
            help="An article's text, or a file of articles. Without it, each category's terms.",
        ),
    ] = None,
    title: Annotated[str, typer.Option(help="The title that goes with TEXT.")] = "",
    terms: Annotated[int, typer.Option(metavar="N", min=1, help="How many terms to list.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Show the terms for and against an article's category, or each category's leading terms.

    Example: rootdex explain --model news.model "Takım ikinci yarıda iki gol attı"
    """
    from rootdex.classifier import Model

    model = Model.load(model_path, warm=False)
    if subject is None and not title:
        if not model.categories:
            raise RootdexError(f"{model_path} has tags alone. Give a text to see its tags.")
        _show_leading_terms(model.leading_terms(terms), as_json)
    elif subject is not None and (subject == "-" or os.path.exists(subject)):  # noqa: PTH110
        with source.read([subject], model.settings.language, keep_repeats=True) as articles:
            for article in articles:
                explanation = model.explain(article.text, article.title, terms)
                _show_explanation(explanation, as_json, article.id)
    else:
        _show_explanation(model.explain(subject or "", title, terms), as_json)


def _answers(
    batch: list[Article], predictions: "Predictions", top_k: int | None, min_confidence: float
) -> Iterator[dict[str, Any]]:
    rows = zip(batch, predictions.categories, predictions.confidences, strict=True)
    for row, (article, category, confidence) in enumerate(rows):
        if confidence is not None and confidence < min_confidence:
            category = confidence = None
        answer: dict[str, Any] = {
            "id": article.id,
            "predicted_category": category,
            "confidence": confidence,
        }
        if predictions.given_tags is not None:
            answer["predicted_tags"] = predictions.tags[row]
        if language := predictions.other_languages[row]:
            answer["other_language"] = language
        if "file" in article.extra:  # a text file or a page has only a hash for an id
            answer["file"] = article.extra["file"]
        if top_k:
            top = predictions.top(row, top_k)
            answer["top"] = [{"category": name, "confidence": share} for name, share in top]
        yield answer


def _show_training(
    model: "Model", output: Path, other_languages: Counter[str], as_json: bool
) -> None:
    from rootdex.classifier import tag_summary

    report, holdout = model.report, model.report["holdout"]
    if report["categories_left_out"]:
        tell(f"The {report['categories_left_out']:,} smallest categories were too many to learn.")
    if as_json:
        show_json(
            {"model": str(output), "version": model.version, "dimensions": model.dimensions}
            | report
            | {"other_languages": other_languages}
        )
        return
    learned = (
        f"{report['articles']:,} articles, {len(model.categories):,} categories, "
        f"{model.dimensions:,} terms"
    )
    show(
        f"Saved {output}: {learned if model.categories else 'tags alone'}, version {model.version}."
    )
    if other_languages:
        show(f"Left out for being in another language: {describe_languages(other_languages)}.")
    if holdout["size"]:
        show(
            f"On {holdout['size']:,} held-out articles: accuracy {holdout['accuracy']:.1%}, "
            f"macro-F1 {holdout['macro_f1']:.1%}."
        )
    elif model.categories:
        show(NO_ACCURACY)
    show_learned(report["unlabelled"], holdout["levels"], tag_summary(report))


def _show_leading_terms(leading: dict[str, list[tuple[str, float]]], as_json: bool) -> None:
    if as_json:
        show_json(
            {
                category: [{"term": term, "weight": weight} for term, weight in terms]
                for category, terms in leading.items()
            }
        )
        return
    for category, terms in leading.items():
        show(f"{category}: {', '.join(term for term, _ in terms)}")


def _show_explanation(found: "Explanation", as_json: bool, article_id: str | None = None) -> None:
    if as_json:
        show_json(({"id": article_id} if article_id else {}) | found.to_dict())
        return
    heading = f"{article_id}: " if article_id else ""
    if found.other_language:
        show(f"{heading}No category: the text is in {language_name(found.other_language)}.")
        return
    if found.tags:
        show(f"{heading}Tags: {', '.join(found.tags)}")
    if found.category is None:
        if not found.tags:
            show(f"{heading}No category: the model knows none of these words.")
        return
    others = ", ".join(f"{name} {share:.0%}" for name, share in found.runners_up)
    show(f"{heading}{found.category} {found.confidence:.0%}{others and ', then '}{others}")
    for side, evidence in (("For", found.terms_for), ("Against", found.terms_against)):
        if evidence:
            show(f"{side}:")
        for each in evidence:
            show(f"  {each.weight:+7.3f}  {each.term:<18} {', '.join(each.words)}")


COMMANDS = [train, classify, explain]
