"""What every request passes through: the access checks, a size limit and safe headers."""

import hmac
import re
from ipaddress import ip_address

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rootdex.analysis import RootdexError
from rootdex.indexer.readers import limits
from rootdex.web.failures import failure_response

SIGN_IN = "/sign-in"
SHORTEST_TOKEN = 16

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d{1,5})?", re.ASCII)
MAX_BODY = 16 * limits.MEGABYTE

_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    b"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    # Under no-referrer, browsers would send `Origin: null` with the pages' own forms.
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cross-origin-opener-policy", b"same-origin"),
]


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


class Guard:
    def __init__(self, app: ASGIApp, token: Token | None) -> None:
        self._app = app
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request, received = Request(scope), 0
        # Going back to a search must show the counts after a correction, not before it.
        caching = b"no-cache" if scope["path"].startswith("/static/") else b"no-store"

        async def counting_receive() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            _check_size(received)
            return message

        async def safe_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS, (b"cache-control", caching)]
            await send(message)

        try:
            check_access(request, self._token)
            _check_size(int(request.headers.get("content-length", 0)))
        except HTTPException as refusal:
            response = await failure_response(request, refusal)
            return await response(scope, receive, safe_send)
        return await self._app(scope, counting_receive, safe_send)


def _check_size(size: int) -> None:
    if size > MAX_BODY:
        raise HTTPException(
            413, f"A request can hold {MAX_BODY // limits.MEGABYTE} MB. Send it in smaller parts."
        )
