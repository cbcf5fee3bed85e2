"""`rootdex node`: the embedded OpenSearch node."""

from dataclasses import asdict

import typer

from rootdex.cli.console import TerminalProgress, show, show_json, tell
from rootdex.cli.options.common import AsJson

group = typer.Typer(
    name="node",
    help="Start, stop or find the embedded OpenSearch node, which lives under ROOTDEX_HOME.",
    no_args_is_help=True,
)


@group.command()
def start(as_json: AsJson = False) -> None:
    """Start the node, installing it on first use, and print its URL.

    Example: curl "$(rootdex node start)/_cat/indices"
    """
    from rootdex.indexer.node import Node

    running = Node().start(TerminalProgress())
    if as_json:
        status(as_json)
    else:
        show(running.url)


@group.command()
def stop() -> None:
    """Stop the node. Its indexes stay on disk.

    Example: rootdex node stop
    """
    from rootdex.indexer.node import Node

    tell("Stopped the node." if Node().stop() else "The node is not running.")


@group.command()
def status(as_json: AsJson = False) -> None:
    """Say whether the node runs, and where.

    Example: rootdex node status --json
    """
    from rootdex.indexer.node import Node

    node = Node()
    running = node.status()
    if as_json:
        details = asdict(running) if running else {"url": None, "pid": None, "version": None}
        show_json({"running": bool(running), **details, "home": str(node.home)})
    elif running:
        show(f"OpenSearch {running.version} runs at {running.url} (pid {running.pid}).")
        show(f"Its files are in {node.home}.")
    else:
        show(f"The node in {node.home} is not running. Start it with `rootdex node start`.")
    if cause := node.crash():
        tell(cause)


COMMANDS = [group]
