"""Faults as responses: JSON under /api/, and a page elsewhere."""

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from rootdex.analysis import RootdexError
from rootdex.indexer import NoModel, NoSuchArchive, NoSuchArticle, StaleEdit
from rootdex.indexer.cluster import ClusterError, Unreachable, WriteBlocked
from rootdex.web.rendering import address_of, as_json, page, with_state
from rootdex.web.translation import N_
from rootdex.web.validation import invalid_value

HANDLED = (RootdexError, HTTPException, RequestValidationError)

# The first that fits.
_KINDS: dict[type[RootdexError], tuple[int, str]] = {
    NoSuchArticle: (404, N_("No such article")),
    NoModel: (409, N_("No model yet")),
    StaleEdit: (409, N_("That did not work")),
    Unreachable: (503, N_("The search cluster is not available")),
    NoSuchArchive: (503, N_("The archive is missing")),
    WriteBlocked: (503, N_("The archive cannot be changed now")),
    ClusterError: (502, N_("The search cluster refused")),
    RootdexError: (400, N_("That did not work")),
}
_HEADINGS = {403: N_("Refused"), 404: N_("No such page"), 413: N_("Too large")}
# In place of the framework's own words.
_MESSAGES = {
    400: N_("The request cannot be read. Send it again."),
    404: N_("Nothing is at this address. Check the link."),
    405: N_("This address does not take that kind of request. /docs lists the methods."),
}
_RETRY_SECONDS = "5"


async def failure_response(request: Request, error: Exception) -> Response:
    status, heading, message = _described(error)
    is_change = request.method == "POST" and request.scope["path"].startswith("/article/")
    if request.scope["path"].startswith("/api/"):
        present = {"article": with_state(error.article)} if isinstance(error, StaleEdit) else {}
        response = as_json({"error": message, **present}, status)
    elif status == 401:
        shown = {"is_locked": True, "is_wrong": False, "is_change": is_change}
        response = page(request, "sign_in", status, back=address_of(request), **shown)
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
            is_change=is_change,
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
        return 422, heading, invalid_value(error.errors()[0])
    if isinstance(error, HTTPException):
        status = error.status_code
        return status, _HEADINGS.get(status, heading), _MESSAGES.get(status, error.detail)
    return *next(found for kind, found in _KINDS.items() if isinstance(error, kind)), str(error)
