"""`archives`, `backup`, `restore` and `remove`: archives as wholes."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from rootdex.cli.console import TerminalProgress, show, show_json, tell
from rootdex.cli.options.cluster import ClusterOptions, SizingOptions, open_archive
from rootdex.cli.options.common import AsJson, IndexName, OptionalIndexName
from rootdex.cli.options.groups import option


def archives(
    cluster: ClusterOptions, name: OptionalIndexName = None, as_json: AsJson = False
) -> None:
    """List the cluster's archives, or describe one.

    Example: rootdex archives
    """
    from rootdex.indexer import list_archives

    found = (
        [open_archive(name, cluster).summary()]
        if name
        else list_archives(cluster.connect(), TerminalProgress())
    )
    if as_json:
        show_json(list(map(asdict, found)))
        return
    for each in found:
        kind = f"{each.strategy or 'its own analyzer'}{', adopted' if each.adopted else ''}"
        show(f"{each.name}: {each.articles:,} articles in {each.language}; {kind}")
        show(f"  index {each.index}, model {each.model_version or 'none'}")
        if each.needs_upgrade:
            show("  The next index, refresh or rebuild upgrades it.")
    if not found:
        show("There are no archives. `rootdex index` makes one.")


def backup(
    name: IndexName,
    output: Annotated[Path, option("FILE", "Where to save it.", "--output", "-o")],
    cluster: ClusterOptions,
    as_json: AsJson = False,
) -> None:
    """Save an archive's articles, corrections, withdrawals, word lists, rules and models.

    Example: rootdex backup --index news --output news.backup
    """
    count = open_archive(name, cluster).backup(output)
    show_json({"articles": count}) if as_json else tell(f"Saved {count:,} articles in {output}.")


def restore(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="From `rootdex backup`.")],
    name: IndexName,
    sizing: SizingOptions,
    cluster: ClusterOptions,
    as_json: AsJson = False,
) -> None:
    """Make a new archive from a backup, in any cluster and under any name.

    Example: rootdex restore news.backup --index news --url https://new.example.org:9200
    """
    count = open_archive(name, cluster).restore(path, sizing.sizing())
    show_json({"articles": count}) if as_json else show(f"Restored {count:,} articles as {name}.")


def remove(
    name: IndexName,
    cluster: ClusterOptions,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask, even at a terminal.")] = False,
) -> None:
    """Delete an archive whole. An adopted index stays, and only loses its models and pipelines.

    Example: rootdex remove --index old-news
    """
    archive = open_archive(name, cluster)
    if not yes and sys.stdin.isatty():
        typer.confirm(f"Remove {name}, with its corrections and models?", abort=True, err=True)
    archive.remove()
    show(f"Removed {name}.")


COMMANDS = [archives, backup, restore, remove]
