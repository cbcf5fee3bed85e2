"""`demo`, `index`, `refresh`, `adopt` and `rebuild`."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import asdict
from importlib.resources import files
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rootdex.analysis import RootdexError
from rootdex.cli.console import show, show_json, tell
from rootdex.cli.options.cluster import ClusterOptions, SizingOptions, open_archive
from rootdex.cli.options.common import (
    AsJson,
    IndexName,
    Language,
    OptionalIndexName,
    OptionalLanguage,
    WordListOptions,
)
from rootdex.cli.options.groups import option
from rootdex.cli.options.input import SOME_REJECTED, InputOptions, Paths
from rootdex.cli.options.training import PolicyOptions, TrainingOptions
from rootdex.cli.reports import show_index_report, show_refresh_report, tell_refused
from rootdex.cli.search_results import show_search

if TYPE_CHECKING:
    from rootdex.indexer import Article

MODEL_REJECTED = 4
_DEMO_QUERIES = {"tr": "öğrenci", "eu": "ikasle"}

DryRun = Annotated[bool, typer.Option("--dry-run", help="Report, and write nothing.")]


def demo(cluster: ClusterOptions) -> None:
    """Index the bundled samples, refresh, and search each by root.

    Example: rootdex demo
    """
    from rootdex.indexer import read_articles

    for language, query in _DEMO_QUERIES.items():
        archive = open_archive(f"demo-{language}", cluster)
        sample = files("rootdex.indexer").joinpath("samples", f"{language}.jsonl")
        show(f"$ rootdex index {language}.jsonl --index {archive.name} --language {language}")
        show_index_report(archive, archive.index(read_articles([str(sample)]), language))
        show(f"\n$ rootdex refresh --index {archive.name}")
        show_refresh_report(archive.refresh())
        show(f"\n$ rootdex search {query} --index {archive.name} --size 3")
        show_search(archive.search(query, size=3))
        show()
    show("The samples are model-written. To search them in a browser:")
    show("  rootdex serve --index demo-tr" + (" --url URL" if cluster.url else ""))


def index(
    paths: Paths,
    inputs: InputOptions,
    training: TrainingOptions,
    policy: PolicyOptions,
    word_lists: WordListOptions,
    sizing: SizingOptions,
    cluster: ClusterOptions,
    name: OptionalIndexName = None,
    language: OptionalLanguage = None,
    language_column: Annotated[
        str | None,
        option("NAME", "With several archives, the column with the language.", panel="Input"),
    ] = None,
    replace: Annotated[
        bool,
        typer.Option(
            "--replace", help="Write older versions, deleted articles and clashing ids too."
        ),
    ] = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Write articles with their roots and categories. The first labelled ones train a model.

    With --index A,B and --language eu,es, each article goes to the archive of its language.

    Example: rootdex index archive.jsonl.gz --index news --language tr
    """
    from rootdex.analysis import get_language
    from rootdex.indexer import NoSuchArchive, archive_names, split_by_language

    listed = language or training.changes().get("language")
    given = [get_language(code.strip()).code for code in listed.split(",")] if listed else []
    if dry_run and (given or not name):
        return inputs.preview(paths, given[0] if given else None, as_json)
    if not name:
        raise RootdexError("Name the archive, as in --index news.")
    names = archive_names(name)
    if (given and len(given) != len(names)) or (language_column and len(names) == 1):
        raise RootdexError(
            "Name an archive for each language, as in --index berriak,noticias --language eu,es."
        )
    archives = [open_archive(each, cluster) for each in names]
    try:
        languages = given or [archive.language for archive in archives]
    except NoSuchArchive:
        if dry_run:
            return inputs.preview(paths, None, as_json)
        raise
    if dry_run:
        return inputs.preview(paths, languages[0], as_json)
    settings = [_settings(training, policy, word_lists, code) for code in languages]
    reports = {}
    with ExitStack() as stack:
        articles = stack.enter_context(inputs.read(paths, languages[0], take_downs=True))
        parts: Mapping[str, Iterable[Article]] = {languages[0]: articles}
        if len(archives) > 1:
            parts = stack.enter_context(split_by_language(articles, languages, language_column))
        for archive, code, chosen in zip(archives, languages, settings, strict=True):
            report = archive.index(
                parts[code],
                strategy=training.strategy,
                sizing=sizing.sizing(),
                replace=replace,
                **chosen,
            )
            for article_id, reason in report.rejected:
                articles.reject(article_id, reason)
            reports[archive.name] = asdict(report)
            if not as_json:
                show_index_report(archive, report)
            tell_refused(report.refused_categories)
        if as_json:
            show_json(reports if names[1:] else reports[names[0]])
    if any(each["refused_categories"] for each in reports.values()):
        raise typer.Exit(SOME_REJECTED)
    return None


def refresh(
    name: IndexName,
    training: TrainingOptions,
    policy: PolicyOptions,
    cluster: ClusterOptions,
    force: Annotated[
        bool, typer.Option("--force", help="Publish the new model without the check.")
    ] = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Train on the editors' labels, check the model, publish it and relabel the archive.

    Exits with 4 if the new model failed the check and was not published.

    Example: rootdex refresh --index news
    """
    archive = open_archive(name, cluster)
    changes = training.changes() | policy.changes(lambda: archive.language)
    report = archive.refresh(force=force, dry_run=dry_run, **changes)
    show_json(asdict(report)) if as_json else show_refresh_report(report)
    if report.outcome == "rejected":
        raise typer.Exit(MODEL_REJECTED)


def _settings(
    training: TrainingOptions, policy: PolicyOptions, lists: WordListOptions, language: str
) -> dict[str, Any]:
    given = lists.read(language)
    training.settings(language, given)  # refuses a --config that is for another language
    changes = training.changes() | policy.changes(lambda: language)
    return {"language": language, "word_lists": given, "config": changes}


def _field(holds: str) -> Any:
    return option("PATH", f"The field with the {holds}, such as story.{holds}.")


def adopt(
    name: IndexName,
    language: Language,
    training: TrainingOptions,
    policy: PolicyOptions,
    word_lists: WordListOptions,
    cluster: ClusterOptions,
    text_field: Annotated[str | None, _field("text")] = None,
    title_field: Annotated[str | None, _field("title")] = None,
    category_field: Annotated[str | None, _field("category")] = None,
    date_field: Annotated[str | None, _field("date")] = None,
    url_field: Annotated[str | None, _field("url")] = None,
    as_json: AsJson = False,
) -> None:
    """Add categories to an index that rootdex did not make, changing none of its fields.

    Example: rootdex adopt --index cms --language tr --text-field body --category-field section
    """
    report = open_archive(name, cluster).adopt(
        text=text_field,
        title=title_field,
        category=category_field,
        date=date_field,
        url=url_field,
        **_settings(training, policy, word_lists, language),
    )
    show_json(asdict(report)) if as_json else show_refresh_report(report)
    tell(f"To search it by root too, run `rootdex rebuild --index {name}`.")


def rebuild(
    name: IndexName,
    word_lists: WordListOptions,
    sizing: SizingOptions,
    cluster: ClusterOptions,
    strategy: Annotated[
        str | None,
        typer.Option(metavar="S", help="The new strategy for search. The model keeps its own."),
    ] = None,
    replace: Annotated[
        bool,
        typer.Option(
            "--replace", help="Give an adopted index's name to the new one, and keep a copy of it."
        ),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Analyse the archive anew into another index and swap it in, while searches and writes go on.

    Example: rootdex rebuild --index news --strategy longest+ascii
    """
    archive = open_archive(name, cluster)
    lists = word_lists.read(archive.language)
    report = archive.rebuild(
        strategy,
        word_lists=lists,
        sizing=sizing.sizing(),
        replace_index=replace,
        emptied=word_lists.emptied(lists),
    )
    if as_json:
        return show_json(asdict(report))
    show(
        f"{name} is now {report.index}: {report.articles:,} articles under {report.strategy}. "
        f"Writes were blocked for {report.blocked_seconds:.1f} s."
    )
    if report.original:
        show(f"Your original index is kept as {report.original}, and is no longer updated.")
    return show_refresh_report(report.refresh) if report.refresh else None


COMMANDS = [demo, index, refresh, adopt, rebuild]
