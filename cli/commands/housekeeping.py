"""`models`, `categories`, `correct` and `delete`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from rootdex.analysis import RootdexError
from rootdex.cli.console import show, show_json
from rootdex.cli.options.cluster import ClusterOptions, open_archive
from rootdex.cli.options.common import AsJson, IndexName
from rootdex.cli.reports import percent, show_write_back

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
    as_json: AsJson = False,
) -> None:
    """Set an article's category as its editor. No file or model changes it afterwards.

    Example: rootdex correct tr-007 ekonomi --index news
    """
    if undo == bool(category):
        raise RootdexError("Give either a category or --undo.")
    archive = open_archive(name, cluster)
    article = (
        archive.correct(article_id, *category) if category else archive.undo_correction(article_id)
    )
    topic = article["topic"] or "no category"
    listed = ", ".join(topic) if isinstance(topic, list) else topic
    show_json(article) if as_json else show(f"{article_id} is now under {listed}.")


def delete(
    ids: Annotated[list[str], typer.Argument(metavar="ID...", help="- reads one id a line.")],
    name: IndexName,
    cluster: ClusterOptions,
    as_json: AsJson = False,
) -> None:
    """Remove articles by id.

    Example: rootdex delete tr-007 tr-012 --index news
    """
    from rootdex.indexer.readers import read_lines

    archive = open_archive(name, cluster)
    if ids == ["-"]:
        ids = [line.strip() for line in read_lines("-", archive.language) if line.strip()]
    missing = archive.delete(ids)
    deleted = len(set(ids)) - len(missing)
    report = {"deleted": deleted, "missing": missing}
    show_json(report) if as_json else show(f"Deleted {deleted:,}.")
    if missing:
        listed = ", ".join(map(repr, missing[:_MISSING_SHOWN]))
        raise RootdexError(f"Not in {name} ({len(missing):,}): {listed}. Check the ids.")


COMMANDS = [models, categories, correct, delete]
