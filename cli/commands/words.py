"""`words`."""

from typing import Annotated

import typer

from rootdex.analysis import RootdexError
from rootdex.cli.console import show, show_json
from rootdex.cli.options.cluster import ClusterOptions, open_archive
from rootdex.cli.options.common import AsJson, IndexName
from rootdex.indexer import readers

_CHANGE = typer.Argument(
    metavar="[add|remove LIST ENTRY...]",
    help="LIST is stop, protected, overrides or synonyms. The entry - reads one a line.",
)


def words(
    name: IndexName,
    cluster: ClusterOptions,
    change: Annotated[list[str] | None, _CHANGE] = None,
    as_json: AsJson = False,
) -> None:
    """Show or change an archive's stop words, protected words, overrides and synonyms.

    Synonyms apply at once. A change to another list rebuilds the index.

    Example: rootdex words add synonyms "akp => ak parti" --index news
    """
    if change and (change[0] not in ("add", "remove") or len(change) < 3):
        raise RootdexError('Give a change as `add synonyms "akp => ak parti"`, or nothing to list.')
    archive = open_archive(name, cluster)
    if change:
        action, listed, *entries = change
        if entries == ["-"]:
            lines = readers.read_lines("-", archive.language)
            entries = [entry for line in lines if (entry := line.partition("#")[0].strip())]
        archive.change_words(listed, **{action: entries})
    if as_json:
        show_json(archive.words())
        return
    for listed, entries in archive.words().items():
        show(f"{listed}:{'' if entries else ' none'}")
        for entry in entries:
            show(f"  {entry}")


COMMANDS = [words]
