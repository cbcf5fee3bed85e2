"""One URL of a cluster, and single exchanges with it."""

import re
import ssl
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import certifi
import orjson
import urllib3
from opensearchpy import Urllib3HttpConnection
from urllib3.exceptions import ConnectTimeoutError, HTTPError, ReadTimeoutError

from rootdex.indexer.cluster.credentials import Signer, basic_signer
from rootdex.indexer.cluster.errors import (
    ClusterError,
    NoConnectionError,
    TransientError,
    error_from,
)

Parser = Callable[[bytes], Any]

_POOL_SIZE = 64
_CONNECT_SECONDS = 3.0
_PORTS = {"http": 80, "https": 443}
_ESCAPES = re.compile(rb"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)", re.IGNORECASE)


class Endpoint:
    """`url` is safe to show: any user and password in it have moved to the signer."""

    def __init__(self, url: str, ca_file: Path | str | None, signer: Signer | None) -> None:
        scheme, _, rest = url.strip().partition("://")
        # People paste passwords unescaped, so everything before the last @ counts as secret.
        login, _, place = rest.rpartition("@")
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
        username, _, password = login.partition(":")
        self._signer = basic_signer(unquote(username), unquote(password)) if password else signer
        if login and self._signer is None:
            raise ClusterError("The URL has a user without a password. Use --user instead.")
        self.url = f"{scheme}://{place.rstrip('/')}"
        self._origin = f"{scheme}://{parts.netloc}"
        self._connection = Urllib3HttpConnection(
            host=parts.hostname,
            port=port,
            url_prefix=parts.path.strip("/"),
            use_ssl=scheme == "https",
            ssl_context=_trusting(ca_file) if scheme == "https" else None,
            pool_maxsize=_POOL_SIZE,
        )

    def send(
        self,
        method: str,
        target: str,
        body: bytes | None,
        headers: dict[str, str],
        timeout: float,
        parse: Parser,
    ) -> Any:
        # The connection's perform_request would decode each reply to str, and log bodies.
        target = self._connection.url_prefix + target
        signature = self._signer(method, self._origin + target, body) if self._signer else {}
        try:
            reply = self._connection.pool.urlopen(
                method,
                target,
                body,
                headers=self._connection.headers | headers | signature,
                retries=False,
                redirect=False,
                timeout=urllib3.Timeout(connect=min(timeout, _CONNECT_SECONDS), read=timeout),
            )
        except HTTPError as error:
            raise self._explain(error, timeout) from None
        try:
            content = parse(reply.data) if reply.data else None
        except orjson.JSONDecodeError:
            if reply.status < 300:
                raise ClusterError(
                    f"{self.url} did not answer in JSON. Check that it is the address of "
                    "OpenSearch or Elasticsearch itself, not of a dashboard or a login page."
                ) from None
            content = None
        if reply.status < 300:
            return content
        if reply.status < 400:
            raise ClusterError(f"{self.url} redirects. Give the cluster's own URL.", reply.status)
        raise error_from(reply.status, content.get("error") if isinstance(content, dict) else None)

    def _explain(self, error: HTTPError, timeout: float) -> ClusterError:
        cause = error.args[0] if error.args else None
        if isinstance(cause, ssl.SSLCertVerificationError):
            return ClusterError(
                f"The TLS certificate of {self.url} is not trusted: {cause.verify_message}. Check "
                "the host name, and give the certificate of its authority with --ca-file."
            )
        if isinstance(cause, ssl.SSLError) and cause.reason in (
            "WRONG_VERSION_NUMBER",
            "RECORD_LAYER_FAILURE",
        ):
            return ClusterError(f"{self.url} does not speak TLS. Try http:// in the URL.")
        # urllib3 files refused connections and unknown names under this class too.
        if isinstance(error, ConnectTimeoutError):
            detail = getattr(error.__cause__, "strerror", None) or "timed out"
            return NoConnectionError(f"cannot connect ({detail})")
        if isinstance(error, ReadTimeoutError):
            return TransientError(f"no answer in {timeout:g} s")
        plain = self.url.startswith("http:")
        return TransientError(
            "the connection was cut" + (" (as it is when https:// is needed)" if plain else "")
        )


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
    return context


def parse_json(data: bytes) -> Any:
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError:
        # The engine hands back the half emoji that another client stored; orjson refuses it.
        return orjson.loads(_ESCAPES.sub(lambda found: b"\\ufffd" if found[1] else found[0], data))
