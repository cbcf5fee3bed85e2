"""`models`, `categories`, `correct` and `delete`."""

import shlex
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, cast

import typer

from rootdex.analysis import RootdexError
from rootdex.cli.console import show, show_json, tell
from rootdex.cli.options.cluster import ClusterOptions, open_archive
from rootdex.cli.options.common import AsJson, IndexName
from rootdex.cli.options.filters import FilterOptions
from rootdex.cli.options.groups import option
from rootdex.cli.reports import percent, show_write_back
from rootdex.indexer import readers

_MISSING_SHOWN = 10


def models(
    name: IndexName,
    cluster: ClusterOptions,
    version: Annotated[
        str | None, typer.Argument(help="The version for --rollback, if not the one before.")
    ] = None,
    rollback: Annotated[
        bool, typer.Option("--rollback", help="Make an earlier model live, and relabel by it.")
    ] = False,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the live model, for `classify`.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List an archive's models with their held-out scores, or roll back.

    Example: rootdex models --index news --rollback
    """
    if version and not rollback:
        raise RootdexError(f"To make {version} the live model, add --rollback.")
    archive = open_archive(name, cluster)
    if rollback:
        report = archive.roll_back(version)
        if as_json:
            show_json(asdict(report))
        else:
            show(f"Model {report.model_version} is live.")
            show_write_back(report)
    if save:
        archive.require_model().save(save)
    if rollback or save:
        return
    if as_json:
        show_json(archive.models())
        return
    show("  version       published (UTC)    articles  accuracy  macro-F1  classifier, strategy")
    for each in archive.models():
        settings = each["settings"]
        show(
            f"{'*' if each['live'] else ' '} {each['version']}  "
            f"{each['published_at'][:16].replace('T', ' ')}  {each['articles']:>9,}  "
            f"{percent(each['accuracy']):>8}  {percent(each['macro_f1']):>8}  "
            f"{settings['classifier']}, {settings['strategy'] or 'default'}"
        )


def categories(
    name: IndexName,
    cluster: ClusterOptions,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[rename OLD NEW | merge OLD... INTO]", help="With none, list."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List categories, rename one, or merge several.

    Example: rootdex categories merge futbol basketbol spor --index news
    """
    action, *names = words or ["list"]
    if not {"list": not names, "rename": len(names) == 2, "merge": len(names) > 1}.get(action):
        raise RootdexError(
            "Give `rename OLD NEW`, `merge OLD... INTO` or nothing, with quotes round a name "
            "that has spaces."
        )
    archive = open_archive(name, cluster)
    if action != "list":
        count = archive.rename_categories(names[:-1], names[-1])
        message = f"{count:,} articles changed to {names[-1]}. The next refresh learns it."
        show_json({"category": names[-1], "changed": count}) if as_json else show(message)
    elif as_json:
        show_json(archive.categories())
    else:
        show(f"{'editors':>9} {'predicted':>10}  category")
        for category, counts in archive.categories().items():
            show(f"{counts['editor']:>9,} {counts['model']:>10,}  {category}")


def correct(
    article_id: Annotated[str, typer.Argument(metavar="ID")],
    name: IndexName,
    cluster: ClusterOptions,
    category: Annotated[list[str] | None, typer.Argument(help="One or more.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take back the last correction.")] = False,
    history: Annotated[bool, typer.Option("--history", help="List its corrections.")] = False,
    as_json: AsJson = False,
) -> None:
    """Set an article's category as its editor. No file or model changes it afterwards.

    Example: rootdex correct tr-007 ekonomi --index news
    """
    if undo + history + bool(category) != 1:
        raise RootdexError("Give either a category, --undo or --history.")
    archive = open_archive(name, cluster)
    if history:
        labels = archive.corrections(article_id)
        lines = (
            f"{each['corrected_at'] or '(undone)':<30} {', '.join(map(str, each['category']))}"
            for each in labels
        )
        show_json(labels) if as_json else show("\n".join(lines) or "No corrections.")
        return
    article = (
        archive.correct(article_id, *category) if category else archive.undo_correction(article_id)
    )
    for new, near in cast(dict[str, Any], article).get("_new_categories", {}).items():
        tell(
            f"{new!r} is a new category. {f'Did you mean {near!r}? ' * bool(near)}"
            f"`rootdex correct {shlex.quote(article_id)} --undo --index {name}` takes it back."
        )
    topic = article["topic"] or "no category"
    listed = ", ".join(topic) if isinstance(topic, list) else topic
    show_json(article) if as_json else show(f"{article_id} is now under {listed}.")


def delete(
    name: IndexName,
    filters: FilterOptions,
    cluster: ClusterOptions,
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="ID...", help="- reads one id a line.")
    ] = None,
    query: Annotated[
        str | None, option("TEXT", "Delete what this search finds.", "--query", "-q")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Delete a search's articles unasked.")] = False,
    as_json: AsJson = False,
) -> None:
    """Remove articles by id, or those that a search finds. No file brings them back unasked.

    Example: rootdex delete tr-007 tr-012 --index news
    """
    conditions = filters.conditions() + ([] if query is None else [query])
    # A search passes over a blank filter, and a script's unset variable would delete everything.
    if bool(conditions) == bool(ids) or not all(map(str.strip, conditions)):
        raise RootdexError("Give either ids, or a search with --query and filters, none blank.")
    archive = open_archive(name, cluster)
    if not ids:
        # The ids are fixed first, so that what is deleted is what was counted.
        ids = [article["id"] for article in archive.export(filters.query(query or ""))]
        tell(f"The search finds {len(ids):,} article{'' if len(ids) == 1 else 's'}.")
        if ids and not (yes or (sys.stdin.isatty() and typer.confirm("Delete them?", err=True))):
            raise RootdexError("Nothing was deleted. Add --yes to delete them.")
    elif ids == ["-"]:
        ids = [line.strip() for line in readers.read_lines("-", archive.language) if line.strip()]
    missing = archive.delete(ids)
    deleted = len(set(ids)) - len(missing)
    report = {"deleted": deleted, "missing": missing}
    show_json(report) if as_json else show(f"Deleted {deleted:,}.")
    if missing:
        listed = ", ".join(map(repr, missing[:_MISSING_SHOWN]))
        raise RootdexError(f"Not in {name} ({len(missing):,}): {listed}. Check the ids.")


COMMANDS = [models, categories, correct, delete]
