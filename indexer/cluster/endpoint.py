"""One exchange over one of opensearch-py's connections, with its faults in rootdex's terms."""

import html
import re
import ssl
from collections.abc import Callable, Iterator
from typing import Any

import opensearchpy
import urllib3
from opensearchpy import Connection
from urllib3.exceptions import ConnectTimeoutError, ReadTimeoutError

from rootdex.indexer import exact_json
from rootdex.indexer.cluster.credentials import without_secrets
from rootdex.indexer.cluster.errors import (
    ClusterError,
    NoConnectionError,
    TransientError,
    error_from,
)

Parser = Callable[[bytes], Any]

_CONNECT_SECONDS = 3.0
# The library's own exceptions would drop what a gateway says, so every reply is let through.
_FAILURES = range(300, 1000)
_ESCAPES = re.compile(rb"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)", re.IGNORECASE)
_MARKUP = re.compile(r"<(head|script|style)\b.*?</\1>|<[^<>]*>", re.IGNORECASE | re.DOTALL)
_LONGEST_PAGE = 20_000


def url_of(connection: Connection) -> str:
    """Safe to show: it has no user or password."""
    usual_port = ":443" if connection.use_ssl else ":80"
    return connection.host.removesuffix(usual_port) + connection.url_prefix


def exchange(
    connection: Connection,
    method: str,
    target: str,
    body: bytes | None,
    headers: dict[str, str],
    timeout: float,
    parse: Parser,
) -> Any:
    waits: Any = urllib3.Timeout(connect=min(timeout, _CONNECT_SECONDS), read=timeout)
    try:
        status, _, text = connection.perform_request(
            method, target, body=body, timeout=waits, ignore=_FAILURES, headers=headers
        )
    except opensearchpy.ConnectionError as error:
        raise _explain(url_of(connection), error.info, timeout) from None
    if status >= 400:
        raise _refusal(connection, status, text)
    if status >= 300:
        raise ClusterError(f"{url_of(connection)} redirects. Give the cluster's own URL.", status)
    try:
        return parse(text.encode(errors="replace")) if text else None
    except ValueError:
        raise ClusterError(
            f"{url_of(connection)} did not answer in JSON. Check that it is the address of "
            "OpenSearch or Elasticsearch itself, not of a dashboard or a login page."
        ) from None


def parse_json(data: bytes) -> Any:
    try:
        return exact_json.loads(data)
    except ValueError:
        # The engine hands back the half emoji that another client stored; the parser refuses it.
        return exact_json.loads(
            _ESCAPES.sub(lambda found: b"\\ufffd" if found[1] else found[0], data)
        )


def _refusal(connection: Connection, status: int, text: str) -> ClusterError:
    """The engine answers with an error object. Gateways write a message, a page or plain text."""
    try:
        content = parse_json(text.encode(errors="replace"))
    except ValueError:
        content = html.unescape(_MARKUP.sub(" ", text[:_LONGEST_PAGE]))
    if isinstance(content, dict):
        error = content.get("error")
        if isinstance(error, dict) and "type" in error:
            return error_from(status, error)
        fields = content | error if isinstance(error, dict) else content
        said = (fields.get(key) for key in ("error", "message", "Message", "reason", "detail"))
        content = ": ".join(each for each in said if isinstance(each, str))
    words = without_secrets(content, connection.headers) if isinstance(content, str) else ""
    return error_from(status, " ".join(words.split()))


def _explain(url: str, error: Any, timeout: float) -> ClusterError:
    for cause in _chain(error):
        if isinstance(cause, ClusterError):  # from signing
            return cause
        if isinstance(cause, ssl.SSLCertVerificationError):
            return ClusterError(
                f"The TLS certificate of {url} is not trusted: {cause.verify_message}. Check "
                "the host name, and give the certificate of its authority with --ca-file."
            )
        if isinstance(cause, ssl.SSLError) and cause.reason in (
            "WRONG_VERSION_NUMBER",
            "RECORD_LAYER_FAILURE",
        ):
            return ClusterError(f"{url} does not speak TLS. Try http:// in the URL.")
        # urllib3 files refused connections and unknown names under this class too.
        if isinstance(cause, ConnectTimeoutError):
            detail = getattr(cause.__cause__, "strerror", None) or "timed out"
            return NoConnectionError(f"cannot connect ({detail})")
        if isinstance(cause, ReadTimeoutError):
            return TransientError(f"no answer in {timeout:g} s")
    hint = " (as it is when https:// is needed)" if url.startswith("http:") else ""
    return TransientError(f"the connection was cut{hint}")


def _chain(error: Any) -> Iterator[BaseException]:
    """urllib3 and requests keep a cause in their first argument, or in `reason`."""
    if isinstance(error, BaseException):
        yield error
        for inner in (*error.args[:1], getattr(error, "reason", None)):
            yield from _chain(inner)
