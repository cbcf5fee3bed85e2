"""A loopback proxy that injects faults between a client and a real cluster.

    def rule(request):
        return Answer(503) if request.path.endswith("/_bulk") else None

    with FaultyProxy(cluster_url, rule) as proxy:
        Cluster([proxy.url]) ...

A rule gives None to pass the request on, or one of the faults below. It runs before anything is
forwarded, so it may also act on the cluster itself. `proxy.rule` can be replaced at any time.
strict.py has a rule that enforces hosted clusters' limits.
"""

import json
import random
import sys
import threading
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


@dataclass
class Request:
    method: str
    target: str
    headers: dict
    body: bytes

    @property
    def path(self):
        return path_for_rules(urlsplit(self.target).path)

    def json(self):
        return json.loads(self.body)

    def bulk_items(self):
        """The kind, id and lines of each action of a bulk request."""
        lines = iter(self.body.splitlines(keepends=True))
        items = []
        for line in lines:
            ((kind, meta),) = json.loads(line).items()
            items.append((kind, meta.get("_id"), line if kind == "delete" else line + next(lines)))
        return items

    def bulk_ids(self):
        return [identifier for _, identifier, _ in self.bulk_items()]


def _error(kind, reason="injected fault"):
    return {"type": kind, "reason": reason}


# A fault gets the request and a function that forwards a body. It gives a status and a body, or
# None to close the connection with no reply.


@dataclass
class Answer:
    """Reply without forwarding. The default body is an error in the engine's form."""

    status: int
    body: dict | bytes | None = None

    def __call__(self, request, forward):
        body = {"error": _error("injected_exception")} if self.body is None else self.body
        return self.status, body


@dataclass
class FailItems:
    """Withhold the bulk items whose id `chosen` accepts, and report them as failed."""

    chosen: Callable[[str], bool]
    status: int = 429
    kind: str = "rejected_execution_exception"

    def __call__(self, request, forward):
        items = [(*item, self.chosen(item[1])) for item in request.bulk_items()]
        kept = b"".join(lines for _, _, lines, failed in items if not failed)
        status, body = forward(kept) if kept else (200, b'{"items": []}')
        if status != 200:
            return status, body
        stored = iter(json.loads(body)["items"])
        failure = {"status": self.status, "error": _error(self.kind)}
        replies = [
            {kind: {"_id": identifier, **failure}} if failed else next(stored)
            for kind, identifier, _, failed in items
        ]
        return 200, {"errors": True, "items": replies}


@dataclass
class Cut:
    """Close the connection with no reply, by default after the cluster has done the work."""

    forwarded: bool = True

    def __call__(self, request, forward):
        if self.forwarded:
            forward(request.body)


@dataclass
class Stall:
    """Forward the request and hold back the reply."""

    seconds: float

    def __call__(self, request, forward):
        reply = forward(request.body)
        threading.Event().wait(self.seconds)
        return reply


@dataclass
class Edit:
    """Forward the request and let `change` alter the parsed reply in place."""

    change: Callable[[dict], object]

    def __call__(self, request, forward):
        status, body = forward(request.body)
        reply = json.loads(body)
        self.change(reply)
        return status, reply


@dataclass
class Before:
    """Call `action`, then forward the request."""

    action: Callable[[], object]

    def __call__(self, request, forward):
        self.action()
        return forward(request.body)


def path_for_rules(path):
    """Writes to the side index go by a name of their own, so that `_bulk` means articles."""
    return path.replace(".rootdex-models/_bulk", ".rootdex-models/side-write")


def once(fault, suffix="", *, skip=0, method=None):
    """A rule that spoils one request whose path ends with `suffix`, after `skip` such requests."""
    turns = iter([None] * skip + [fault])

    def rule(request):
        is_meant = request.path.endswith(suffix) and method in (None, request.method)
        return next(turns, None) if is_meant else None

    return rule


def at_random(share, seed=0):
    """A rule that answers 429 or 503 to, or cuts off, a share of all requests."""
    dice = random.Random(seed)
    faults = [Answer(429), Answer(503), Cut(), Cut(forwarded=False)]
    return lambda request: dice.choice(faults) if dice.random() < share else None


class FaultyProxy(ThreadingHTTPServer):
    """`requests` lists what came in. With `tls`, an ssl.SSLContext, it serves HTTPS."""

    request_queue_size = 128

    def __init__(self, target_url, rule=None, *, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.upstream = urlsplit(target_url).netloc
        self.rule = rule
        self.requests = []
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.closed = False
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *details):
        self.closed = True
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        # A client that has given up on a stalled reply is expected here.
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self):
        proxy = self.server
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.command, self.path, headers, body)
        proxy.requests.append(request)

        def forward(body):
            passed = {name: headers[name] for name in headers.keys() - {"content-length"}}
            with closing(HTTPConnection(proxy.upstream, timeout=300)) as upstream:
                try:
                    upstream.request(request.method, request.target, body or None, passed)
                    reply = upstream.getresponse()
                    return reply.status, reply.read()
                except (OSError, HTTPException):
                    return 502, b"{}"

        fault = Cut(forwarded=False) if proxy.closed else proxy.rule and proxy.rule(request)
        reply = fault(request, forward) if fault else forward(body)
        if reply is None:
            self.close_connection = True
            return
        status, content = reply
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(content)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = relay  # noqa: N815

    def log_message(self, *details):
        pass
