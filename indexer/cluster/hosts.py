"""An opensearch-py client from URLs, an authority and a login."""

import re
import ssl
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import certifi
from opensearchpy import OpenSearch, Urllib3HttpConnection

from rootdex.indexer.cluster.credentials import Login, api_key_login, aws_login, basic_login
from rootdex.indexer.cluster.errors import ClusterError

_POOL_SIZE = 64
_SHUN_SECONDS = 15
_PORTS = {"http": 80, "https": 443}


class _QuietConnection(Urllib3HttpConnection):
    def _raise_warnings(self, warning_headers: Any) -> None:
        """The engine's deprecation notices are nothing that a command's user can act on."""

    def log_request_success(self, *details: Any, **named: Any) -> None:
        """It would log the reply, in which a gateway may echo the credentials."""


def new_client(
    urls: Sequence[str],
    ca_file: Path | str | None = None,
    username: str | None = None,
    password: str | None = None,
    api_key: str | None = None,
    aws_region: str | None = None,
) -> OpenSearch:
    if sum(map(bool, (username, api_key, aws_region))) > 1:
        raise ClusterError("Give only one of a user, an API key and an AWS region.")
    login: Login = {}
    if username:
        login = basic_login(username, password)
    elif api_key:
        login = api_key_login(api_key)
    elif aws_region:
        login = aws_login(aws_region)
    return OpenSearch(
        [_host(url, ca_file, login) for url in urls or [""]],
        connection_class=_QuietConnection,
        pool_maxsize=_POOL_SIZE,
        dead_timeout=_SHUN_SECONDS,
        timeout_cutoff=2,
        randomize_hosts=False,
    )


def _host(url: str, ca_file: Path | str | None, login: Login) -> dict[str, Any]:
    scheme, _, rest = url.strip().partition("://")
    # People paste passwords unescaped, so everything before the last @ counts as secret.
    user, _, place = rest.rpartition("@")
    scheme = scheme.lower()
    try:
        parts = urlsplit(f"//{place}")
        port = parts.port or _PORTS[scheme]
        if scheme not in _PORTS or not parts.hostname or re.search(r"[\s?#]", place):
            raise ValueError
    except (KeyError, ValueError):
        raise ClusterError(
            "The cluster's URL is not valid. Write it like http://localhost:9200 or "
            "https://search.example.org, with commas between several."
        ) from None
    username, _, password = user.partition(":")
    if password:
        login = basic_login(unquote(username), unquote(password))
    if user and not login:
        raise ClusterError("The URL has a user without a password. Use --user instead.")
    tls = {"use_ssl": True, "ssl_context": _trusting(ca_file)} if scheme == "https" else {}
    return {"host": parts.hostname, "port": port, "url_prefix": parts.path.strip("/")} | tls | login


def _trusting(ca_file: Path | str | None) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=ca_file)
        if ca_file is None and not context.get_ca_certs():
            # Python's own builds for macOS come with no system certificates.
            context.load_verify_locations(certifi.where())
    except OSError as error:
        raise ClusterError(
            f"Cannot read certificates from {ca_file}: {error.strerror}. Give a PEM file."
        ) from None
    if ca_file:
        # Python 3.13 turns this on, and then refuses an authority with no keyUsage, as
        # Elasticsearch long made them. Chain, dates and host name are still checked.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context
