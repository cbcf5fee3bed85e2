"""The server's token, and the browsers that have signed in with it."""

import hmac
import secrets
import threading
import time

from starlette.requests import Request
from starlette.responses import Response

from rootdex.analysis import RootdexError

SHORTEST_TOKEN = 16
SESSION_SECONDS = 12 * 60 * 60


def check_token(token: str) -> None:
    if len(token) < SHORTEST_TOKEN or not (token.isascii() and token.isprintable()):
        raise RootdexError(
            f"ROOTDEX_TOKEN needs at least {SHORTEST_TOKEN} characters, all of them printable "
            "ASCII. Make one with `openssl rand -hex 24`."
        )


class Token:
    """Programs send the secret itself. A browser trades it for a session of its own.

    Sessions are kept in memory: a signed cookie would outlive its sign-out after a restart.
    """

    def __init__(self, secret: str) -> None:
        check_token(secret)
        self._secret = secret.encode()
        self._ends: dict[str, float] = {}
        self._lock = threading.Lock()

    def matches(self, given: str) -> bool:
        return hmac.compare_digest(given.strip().encode(errors="replace"), self._secret)

    def admits(self, request: Request) -> bool:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and self.matches(given):
            return True
        return time.time() < self._ends.get(_session_of(request), 0)

    def sign_in(self, request: Request, response: Response) -> None:
        session, now = secrets.token_urlsafe(32), time.time()
        with self._lock:
            self._ends.pop(_session_of(request), None)
            self._ends = {each: end for each, end in self._ends.items() if now < end}
            self._ends[session] = now + SESSION_SECONDS
        # Behind a proxy that ends TLS, only the browser knows that the page was secure.
        is_secure = request.headers.get("origin", "").startswith("https:")
        response.set_cookie(
            _cookie_name(request), session, SESSION_SECONDS, httponly=True, secure=is_secure
        )

    def sign_out(self, request: Request, response: Response) -> None:
        with self._lock:
            self._ends.pop(_session_of(request), None)
        response.delete_cookie(_cookie_name(request))


def _session_of(request: Request) -> str:
    return request.cookies.get(_cookie_name(request), "")


def _cookie_name(request: Request) -> str:
    """A host's ports share cookies, so each server there needs a name of its own."""
    port = request.headers.get("host", "").rpartition(":")[2]
    return f"rootdex-session-{port}" if port.isdecimal() else "rootdex-session"
