"""Requests to a cluster, repeated while faults may pass.

opensearch-py holds the connections, signs, and chooses the node. Its own retries are not used: they
do not pause, and do not tell whether an earlier attempt may have been carried out.
"""

from collections.abc import Mapping, Sequence
from copy import copy
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote, urlencode

import orjson
from opensearchpy import OpenSearch

from rootdex.indexer import exact_json
from rootdex.indexer.cluster.backoff import Backoff
from rootdex.indexer.cluster.endpoint import Parser, exchange, parse_json, url_of
from rootdex.indexer.cluster.errors import (
    ClusterError,
    Denied,
    NoConnectionError,
    NotFound,
    TransientError,
    WriteBlocked,
    require_whole,
)
from rootdex.indexer.cluster.hosts import new_client
from rootdex.indexer.progress import Progress

Body = Mapping[str, Any] | bytes | None

# A cluster that has never answered is more likely mistyped than restarting.
_FIRST_CONTACT_SECONDS = 4.0
_FIRST_REPLY_SECONDS = 8.0
_FULL_BYTES = 100 * 2**20
_SHARDED_READS = {"_search", "_count", "_mget", "_mtermvectors"}


class Cluster:
    """A thread-safe connection, to URLs or through a configured `OpenSearch` client. `patience`
    bounds the seconds spent retrying one request, and `timeout` the wait for one reply."""

    def __init__(
        self,
        urls: Sequence[str] | OpenSearch,
        *,
        ca_file: Path | str | None = None,
        username: str | None = None,
        password: str | None = None,
        api_key: str | None = None,
        aws_region: str | None = None,
        patience: float = 120.0,
        timeout: float = 120.0,
        progress: Progress | None = None,
    ) -> None:
        access = ca_file, username, password, api_key, aws_region
        if isinstance(urls, OpenSearch):
            if any(access):
                raise ClusterError("Set the login and the authority on the OpenSearch client.")
            self.client = urls
        elif isinstance(urls, Sequence):
            self.client = new_client([urls] if isinstance(urls, str) else urls, *access)
        else:
            raise ClusterError(
                f"A cluster cannot be reached through this {type(urls).__name__}. Give a URL, or "
                "a synchronous opensearchpy.OpenSearch client."
            )
        self.patience = patience
        self.timeout = timeout
        self._progress = progress or Progress()
        self._noted: set[str] = set()
        self._reached = False

    @property
    def urls(self) -> list[str]:
        return [url_of(each) for each, _ in self.client.transport.connection_pool.connection_opts]

    def __repr__(self) -> str:
        return f"Cluster({self.urls})"

    def request(self, method: str, *path: str, body: Body = None, **query: Any) -> Any:
        """The parsed reply. A search or count that misses a shard is an error, never a part.

        A request whose reply is lost is sent again: see ClusterError.repeated. Besides query
        parameters, this takes the `headers`, `request_timeout` and `parse` of `attempt`.
        """
        payload = _encode(body)
        backoff = self.backoff()
        repeated = False
        while True:
            try:
                return self.attempt(method, *path, body=payload, **query)
            except TransientError as error:
                repeated = repeated or error.may_have_happened
                self.pause(backoff, error)
            except ClusterError as error:
                error.repeated = repeated
                raise

    def attempt(
        self,
        method: str,
        *path: str,
        body: Body = None,
        headers: Mapping[str, str] | None = None,
        request_timeout: float | None = None,
        parse: Parser = parse_json,
        **query: Any,
    ) -> Any:
        """Send a request at most once, to the first node that takes the connection."""
        target, payload = _target(path, query), _encode(body)
        last = path[-1] if path else ""
        sent_headers = dict(headers or {})
        if last in ("_bulk", "_msearch"):
            sent_headers["content-type"] = "application/x-ndjson"
        # Something that takes connections and never answers should not cost the full wait.
        is_first_look = not self._reached and method in ("GET", "HEAD") and payload is None
        usual = min(self.timeout, _FIRST_REPLY_SECONDS) if is_first_look else self.timeout
        timeout = request_timeout or usual
        transport = self.client.transport
        untried = len(transport.connection_pool.connection_opts)
        while True:
            connection, untried = transport.get_connection(), untried - 1
            try:
                reply = exchange(connection, method, target, payload, sent_headers, timeout, parse)
                break
            except ClusterError as error:
                if error.kind or error.status in (404, 429):
                    self._reached = True
                if isinstance(error, TransientError) and error.status != 429:
                    transport.connection_pool.mark_dead(connection)
                if not (isinstance(error, NoConnectionError) and untried):
                    raise
        self._reached = True
        transport.connection_pool.mark_live(connection)
        if last in _SHARDED_READS:
            require_whole(reply)
        return reply

    def backoff(self) -> Backoff:
        """For callers that repeat their own attempts, with `pause` between them."""
        return Backoff(", ".join(self.urls), self._explain_wait)

    def pause(self, backoff: Backoff, error: ClusterError) -> None:
        """Wait before the next attempt, or raise Unreachable."""
        patience = self.patience
        if not self._reached:
            refused = isinstance(error, NoConnectionError)
            patience = 0.0 if refused else min(patience, _FIRST_CONTACT_SECONDS)
        backoff.wait(error, patience)

    def exists(self, *path: str, **query: Any) -> bool:
        """Whether an index, alias or document is there."""
        try:
            self.request("HEAD", *path, **query)
        except NotFound:
            return False
        except Denied:
            self.request("GET", *path, **query)  # a reply to HEAD cannot name the missing right
        return True

    def reporting_to(self, progress: Progress) -> Self:
        """The same connection, with its notes going elsewhere."""
        other = copy(self)
        other._progress, other._noted = progress, set()
        return other

    def note_once(self, message: str) -> None:
        """For a limit of this cluster, which a job may meet many times."""
        if message not in self._noted:
            self._noted.add(message)
            self._progress.note(message)

    def _explain_wait(self, error: ClusterError) -> None:
        """A disk that fills between the engine's checks shows only as shards that are missing."""
        for node in self._disks() if error.kind else ():
            if (free := node["fs"]["total"]["available_in_bytes"]) < _FULL_BYTES:
                raise WriteBlocked(
                    f"The cluster's disk is full: the node {node['name']} has {free // 2**20} MB "
                    "free. Free some space and run this again."
                )
        self._progress.note(f"Waiting up to {self.patience:g} s for the cluster: {error}.")

    def _disks(self) -> list[dict[str, Any]]:
        try:
            wanted = "nodes.*.name,nodes.*.fs.total.available_in_bytes"
            path = "_nodes", "data:true", "stats", "fs"
            reply = self.attempt("GET", *path, filter_path=wanted, request_timeout=5)
        except ClusterError:
            return []
        return [node for node in reply.get("nodes", {}).values() if "fs" in node]


def _encode(body: Body) -> bytes | None:
    if body is None or isinstance(body, bytes):
        return body
    try:
        return encode_json(body)
    except (TypeError, ValueError) as error:
        raise ClusterError(f"The request cannot be written as JSON: {error}.") from error


def encode_json(value: object) -> bytes:
    try:
        return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)
    except orjson.JSONEncodeError:  # a long number, or a value that is kept as it was written
        return exact_json.dumps(value)


def _target(path: Sequence[str], query: Mapping[str, Any]) -> str:
    # An empty part would aim the request at the parent: the whole index, or every index.
    if not all(path):
        raise ClusterError("An index name or id is empty. Give one.")
    target = "/" + "/".join(quote(part, safe="", errors="replace") for part in path)
    values = {name: _parameter(value) for name, value in query.items() if value is not None}
    return f"{target}?{urlencode(values, quote_via=quote, errors='replace')}" if values else target


def _parameter(value: object) -> str:
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
