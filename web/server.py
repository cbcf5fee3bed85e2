"""Listens on an address and runs the app there."""

import socket
import threading
from contextlib import suppress

import uvicorn

from rootdex.analysis import RootdexError
from rootdex.indexer import Archive, Archives
from rootdex.web.app import create_app
from rootdex.web.security import is_loopback
from rootdex.web.sessions import check_token

_BACKLOG = 1024
_SHUTDOWN_SECONDS = 5


def check_exposure(host: str, token: str | None) -> None:
    if token is not None:
        check_token(token)
    elif not is_loopback(host):
        raise RootdexError(
            f"On {host!r}, anyone who reaches this machine could read and change the archive. "
            "Set ROOTDEX_TOKEN to a secret, such as the output of `openssl rand -hex 24`, or "
            "leave out --host."
        )


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except (OSError, TypeError) as error:
        raise RootdexError(
            f"Cannot listen on {host}, port {port}: {error}. Choose another --port or --host."
        ) from error
    # Connections inherit it. Without it a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def http_server(archive: Archive | Archives, token: str | None = None) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(archive, token),
        # An access log would record what journalists search for.
        access_log=False,
        log_level="warning",
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    return uvicorn.Server(config)


def run(archive: Archive | Archives, listener: socket.socket, token: str | None) -> None:
    for each in archive if isinstance(archive, Archives) else [archive]:
        threading.Thread(target=_warm_up, args=[each], daemon=True).start()
    with suppress(KeyboardInterrupt):
        http_server(archive, token).run([listener])


def _warm_up(archive: Archive) -> None:
    """Load the model, the morphology and compiled code before a user has to wait for them."""
    with suppress(RootdexError):
        if model := archive.model():
            model.predict(["a " * 40_000])
        archive.search("a", size=0)
