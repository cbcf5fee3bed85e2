"""The options that choose a cluster. Secrets are never options: others can read a command line."""

import getpass
import os
import sys
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from rootdex.cli.console import TerminalProgress
from rootdex.cli.options.groups import option

if TYPE_CHECKING:
    from rootdex.indexer import Archive, Archives, Sizing
    from rootdex.indexer.cluster import Cluster


_option = partial(option, panel="Cluster")
_URL = _option(
    "URL", "One URL, or several with commas. Else ROOTDEX_URL, else the embedded node.", "--url"
)
_CA_FILE = _option("FILE", "The authority that signed the cluster's certificate.")
_USER = _option("NAME", "Log in, with ROOTDEX_PASSWORD or a prompt for the password.")
_AWS_REGION = _option("REGION", "Sign requests with your AWS credentials.")

IndexNames = Annotated[
    list[str], option("NAME", "The archive's name, or several with commas.", "--index", "-i")
]


@dataclass
class ClusterOptions:
    url: Annotated[str | None, _URL] = field(default=None, repr=False)
    ca_file: Annotated[Path | None, _CA_FILE] = None
    user: Annotated[str | None, _USER] = None
    aws_region: Annotated[str | None, _AWS_REGION] = None

    def connect(self, **settings: Any) -> "Cluster":
        """`settings` are Cluster's, such as `patience` and `timeout`."""
        from rootdex.indexer.cluster import connect

        settings.setdefault("progress", TerminalProgress())
        return connect(
            self.url,
            ca_file=self.ca_file,
            username=self.user,
            password=self._prompted_password(),
            aws_region=self.aws_region,
            **settings,
        )

    def _prompted_password(self) -> str | None:
        user = self.user or os.environ.get("ROOTDEX_USER")
        is_remote = self.url or os.environ.get("ROOTDEX_URL")
        if user and is_remote and not os.environ.get("ROOTDEX_PASSWORD") and sys.stdin.isatty():
            return getpass.getpass(f"Password for {user}: ")
        return None


def open_archive(name: str, cluster: ClusterOptions, **connection: Any) -> "Archive":
    from rootdex.indexer import Archive, check_name

    return Archive(check_name(name), cluster.connect(**connection), TerminalProgress())


def open_archives(
    listed: list[str], cluster: ClusterOptions, **connection: Any
) -> "Archive | Archives":
    """From each --index, which may list several names."""
    from rootdex.indexer import Archives, archive_names

    names = archive_names(",".join(listed))
    if len(names) == 1:
        return open_archive(names[0], cluster, **connection)
    return Archives(names, cluster.connect(**connection), TerminalProgress())


@dataclass
class SizingOptions:
    shards: Annotated[int | None, _option("N", "Primary shards of the new index.", min=1)] = None
    replicas: Annotated[
        int | None, _option("N", "Copies of each shard. By default 1, given a second node.", min=0)
    ] = None

    def sizing(self) -> "Sizing":
        from rootdex.indexer import Sizing

        return Sizing(self.shards, self.replicas)
