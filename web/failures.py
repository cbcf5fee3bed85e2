"""Faults as responses: JSON under /api/, and a page elsewhere."""

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from rootdex.analysis import RootdexError
from rootdex.indexer import NoModel, NoSuchArchive, NoSuchArticle
from rootdex.indexer.cluster import ClusterError, Unreachable, WriteBlocked
from rootdex.web.rendering import as_json, page

HANDLED = (RootdexError, HTTPException, RequestValidationError)

# The first that fits.
_KINDS: dict[type[RootdexError], tuple[int, str]] = {
    NoSuchArticle: (404, "No such article"),
    NoModel: (409, "No model yet"),
    Unreachable: (503, "The search cluster is not available"),
    NoSuchArchive: (503, "The archive is missing"),
    WriteBlocked: (503, "The archive cannot be changed now"),
    ClusterError: (502, "The search cluster refused"),
    RootdexError: (400, "That did not work"),
}
_HEADINGS = {403: "Refused", 404: "No such page", 413: "Too large"}
_RETRY_SECONDS = "5"


async def failure_response(request: Request, error: Exception) -> Response:
    status, heading, message = _described(error)
    if request.scope["path"].startswith("/api/"):
        response = as_json({"error": message}, status)
    elif status == 401:
        asked = f"{request.scope['path']}?{request.scope['query_string'].decode('latin-1')}"
        back = asked.rstrip("?") if request.method == "GET" else "/"
        response = page(request, "sign_in", status, back=back, is_locked=True, is_wrong=False)
    else:
        response = page(
            request,
            "failure",
            status,
            heading=heading,
            message=message,
            # Such as a model page with no model, from which another archive's must be in reach.
            offers_others=isinstance(error, NoModel) and request.method == "GET",
            is_locked=status == 403,
            can_retry=status >= 500 and request.method == "GET",
        )
    if isinstance(error, HTTPException):
        response.headers.update(error.headers or {})
    if status == 503:
        response.headers["Retry-After"] = _RETRY_SECONDS
    return response


def _described(error: Exception) -> tuple[int, str, str]:
    heading = _KINDS[RootdexError][1]
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        if first["type"] == "json_invalid" or isinstance(first.get("input"), bytes):
            return 422, heading, "Send valid JSON, with `Content-Type: application/json`."
        place = ".".join(map(str, first["loc"][1:] or first["loc"]))
        return 422, heading, f"{place[:80]!r}: {first['msg']}."
    if isinstance(error, HTTPException):
        status = error.status_code
        message = "Nothing is at this address. Check the link." if status == 404 else error.detail
        return status, _HEADINGS.get(status, heading), message
    return *next(found for kind, found in _KINDS.items() if isinstance(error, kind)), str(error)
