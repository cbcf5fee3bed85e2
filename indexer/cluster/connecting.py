"""Chooses the cluster and its credentials from arguments and the environment."""

import os
import re
from typing import Any

from opensearchpy import OpenSearch

from rootdex.indexer.cluster.client import Cluster
from rootdex.indexer.progress import Progress

_LOGINS = {
    "username": "ROOTDEX_USER",
    "api_key": "ROOTDEX_API_KEY",
    "aws_region": "ROOTDEX_AWS_REGION",
}
_OTHERS = {"password": "ROOTDEX_PASSWORD", "ca_file": "ROOTDEX_CA_FILE"}


def connect(
    url: str | OpenSearch | None = None, progress: Progress | None = None, **settings: Any
) -> Cluster:
    """The cluster at `url` (or several, with commas), else ROOTDEX_URL, else the embedded node.
    In place of a URL it takes a configured opensearch-py client.

    `settings` are Cluster's. The environment fills in the credentials that they leave out.
    """
    if not isinstance(url, str | None):
        return Cluster(url, progress=progress, **settings)
    url = url or os.environ.get("ROOTDEX_URL")
    if not url:
        from rootdex.indexer.cluster.embedded import EmbeddedCluster
        from rootdex.indexer.node import Node

        # Credentials are for another cluster, and the embedded node checks none.
        plain = {name: value for name, value in settings.items() if name not in _LOGINS}
        return EmbeddedCluster(Node(), progress, **plain)
    has_login = any(settings.get(name) for name in _LOGINS)
    for name, variable in (_OTHERS if has_login else _OTHERS | _LOGINS).items():
        settings[name] = settings.get(name) or os.environ.get(variable) or None
    # A password may hold a comma too.
    urls = re.split(r",\s*(?=https?://)", url.strip(", "), flags=re.IGNORECASE)
    return Cluster(urls, progress=progress, **settings)
