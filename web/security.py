"""What every request passes through: the access checks, a size limit and safe headers."""

import re
from ipaddress import ip_address

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rootdex.indexer.readers import limits
from rootdex.web.failures import failure_response
from rootdex.web.sessions import Token
from rootdex.web.translation import N_

SIGN_IN = "/sign-in"
SWITCH_LANGUAGE = "/language"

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


def check_access(request: Request, token: Token | None) -> None:
    headers, path = request.headers, request.scope["path"]
    host = headers.get("host", "").lower()
    named = _HOST.fullmatch(host)
    if not (named and (token or is_loopback(named[1] or named[2]))):
        raise HTTPException(
            403,
            N_(
                "This server does not answer to that host name. Open it as localhost, or set "
                "ROOTDEX_TOKEN to serve it under other names."
            ),
        )
    is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    is_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
    origin = headers.get("origin", f"http://{host}").lower()
    if (is_foreign and not is_link) or origin not in (f"http://{host}", f"https://{host}"):
        raise HTTPException(
            403,
            N_(
                "Requests from other sites are refused. Use the archive's own pages, and let any "
                "proxy pass on the Host header."
            ),
        )
    is_open = path in (SIGN_IN, SWITCH_LANGUAGE) or path.startswith("/static/")
    if token and not (is_open or token.admits(request)):
        raise HTTPException(
            401,
            "This archive needs its token. Send the header `Authorization: Bearer TOKEN`.",
            {"WWW-Authenticate": "Bearer"},
        )


class Guard:
    def __init__(self, app: ASGIApp, token: Token | None) -> None:
        self._app = app
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request, received = Request(scope), 0

        async def counting_receive() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            _check_size(received)
            return message

        async def safe_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = (b"cache-control", _caching(scope))
                message["headers"] = [*message["headers"], *_HEADERS, caching]
            await send(message)

        try:
            check_access(request, self._token)
            _check_size(int(request.headers.get("content-length", 0)))
        except HTTPException as refusal:
            response = await failure_response(request, refusal)
            return await response(scope, receive, safe_send)
        return await self._app(scope, counting_receive, safe_send)


def _caching(scope: Scope) -> bytes:
    if scope["path"].startswith("/static/"):
        return b"no-cache"
    # A browser can go back to a form's answer only if it may keep it. Any other page must be
    # fetched again, to show the counts after a correction, and nothing after a sign-out.
    is_answer = (scope["method"], scope["path"]) == ("POST", "/try")
    return b"private, no-cache" if is_answer else b"no-store"


def _check_size(size: int) -> None:
    if size > MAX_BODY:
        message = N_("A request can hold %(most)s MB. Send it in smaller parts.")
        raise HTTPException(413, message % {"most": MAX_BODY // limits.MEGABYTE})
