"""What every request passes through: the access checks, a size limit and safe headers."""

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rootdex.indexer.readers.limits import MEGABYTE
from rootdex.web.access import Token, check_access
from rootdex.web.failures import failure_response

MAX_BODY = 16 * MEGABYTE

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
            413, f"A request can hold {MAX_BODY // MEGABYTE} MB. Send it in smaller parts."
        )
