"""Who may make a request: this machine's own pages, or whoever has the token."""

import hmac
import re
from ipaddress import ip_address

from starlette.exceptions import HTTPException
from starlette.requests import Request

from rootdex.analysis.errors import RootdexError

SIGN_IN = "/sign-in"
SHORTEST_TOKEN = 16

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d{1,5})?", re.ASCII)


def is_loopback(host: str) -> bool:
    """Names are never resolved: another site can point its own at this machine."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def check_token(token: str) -> None:
    if len(token) < SHORTEST_TOKEN or not (token.isascii() and token.isprintable()):
        raise RootdexError(
            f"ROOTDEX_TOKEN needs at least {SHORTEST_TOKEN} characters, all of them printable "
            "ASCII. Make one with `openssl rand -hex 24`."
        )


class Token:
    """A browser keeps a digest of the secret in a cookie, and programs send the secret itself."""

    def __init__(self, secret: str) -> None:
        check_token(secret)
        self._secret = secret
        # Ports share cookies, so servers with different tokens need different names.
        self.cookie_name = f"rootdex-{self._digest('name')[:8]}"
        self.cookie_value = self._digest("value")

    def matches(self, given: str) -> bool:
        return _same(given.strip(), self._secret)

    def admits(self, request: Request) -> bool:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and self.matches(given):
            return True
        return _same(request.cookies.get(self.cookie_name, ""), self.cookie_value)

    def _digest(self, purpose: str) -> str:
        return hmac.digest(self._secret.encode(), purpose.encode(), "sha256").hex()


def check_access(request: Request, token: Token | None) -> None:
    headers, path = request.headers, request.scope["path"]
    host = headers.get("host", "").lower()
    named = _HOST.fullmatch(host)
    if not (named and (token or is_loopback(named[1] or named[2]))):
        raise HTTPException(
            403,
            "This server does not answer to that host name. Open it as localhost, or set "
            "ROOTDEX_TOKEN to serve it under other names.",
        )
    is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    is_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
    origin = headers.get("origin", f"http://{host}").lower()
    if (is_foreign and not is_link) or origin not in (f"http://{host}", f"https://{host}"):
        raise HTTPException(
            403,
            "Requests from other sites are refused. Use the archive's own pages, and let any "
            "proxy pass on the Host header.",
        )
    if token and not (path == SIGN_IN or path.startswith("/static/") or token.admits(request)):
        raise HTTPException(
            401,
            "This archive needs its token. Send the header `Authorization: Bearer TOKEN`.",
            {"WWW-Authenticate": "Bearer"},
        )


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())
