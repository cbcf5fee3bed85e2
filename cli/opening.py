"""The options that name an archive, and those that size its index."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rootdex.cli.connecting import ClusterOptions
from rootdex.cli.console import TerminalProgress

if TYPE_CHECKING:
    from rootdex.indexer import Archive, Sizing


def open_archive(name: str, cluster: ClusterOptions, **connection: Any) -> "Archive":
    from rootdex.indexer import Archive
    from rootdex.indexer.layout import check_name

    return Archive(check_name(name), cluster.connect(**connection), TerminalProgress())


def _option(help_text: str, least: int) -> Any:
    return typer.Option(metavar="N", min=least, help=help_text, rich_help_panel="Cluster")


@dataclass
class SizingOptions:
    shards: Annotated[int | None, _option("Primary shards of the new index.", 1)] = None
    replicas: Annotated[
        int | None, _option("Copies of each shard. By default 1, given a second node.", 0)
    ] = None

    def sizing(self) -> "Sizing":
        from rootdex.indexer import Sizing

        return Sizing(self.shards, self.replicas)
