"""`serve`."""

import os
from typing import Annotated

import typer

from rootdex.cli.console import tell
from rootdex.cli.options.cluster import ClusterOptions, IndexNames, open_archives

# Someone is waiting at a browser, and would rather hear at once that the cluster is down.
_PATIENCE = 1.0
_TIMEOUT = 20.0


def serve(
    names: IndexNames,
    cluster: ClusterOptions,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")
    ] = 8000,
    host: Annotated[
        str,
        typer.Option(metavar="ADDRESS", help="Beyond loopback, ROOTDEX_TOKEN must be set."),
    ] = "127.0.0.1",
) -> None:
    """Search, correct and review archives in a browser, or through a JSON API.

    Example: rootdex serve --index news
    """
    from rootdex.indexer.cluster import Unreachable
    from rootdex.web import server

    token = os.environ.get("ROOTDEX_TOKEN", "").strip() or None
    server.check_exposure(host, token)
    archive = open_archives(names, cluster, patience=_PATIENCE, timeout=_TIMEOUT)
    try:
        archive.search(size=0)
    except Unreachable as error:
        # At boot the cluster may come up later than this does.
        tell(f"Warning: {error} Until then, pages will say that it is down.")
    with server.listen(host, port) as listener:
        tell(f"Serving {','.join(names)} at {server.url_of(listener)} (Ctrl+C stops it)")
        server.run(archive, listener, token)


COMMANDS = [serve]
