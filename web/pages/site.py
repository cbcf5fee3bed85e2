"""Signing in and out, and the API's reference."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from rootdex.web.api import FAILURES
from rootdex.web.rendering import go_back, page
from rootdex.web.security import SIGN_IN, Token

router = APIRouter()


@router.api_route(SIGN_IN, methods=["GET", "POST"])
def sign_in(
    request: Request, given: Annotated[str, Form(alias="token")] = "", back: str = "/"
) -> Response:
    token: Token | None = request.app.state.token
    if token and not token.matches(given):
        return page(request, "sign_in", 401, back=back, is_locked=True, is_wrong=bool(given))
    response = go_back(back)
    if token:
        # Behind a proxy that ends TLS, only the browser knows that the page was secure.
        is_secure = request.headers.get("origin", "").startswith("https:")
        response.set_cookie(token.cookie_name, token.cookie_value, httponly=True, secure=is_secure)
    return response


@router.post("/sign-out")
def sign_out(request: Request) -> Response:
    response = go_back("/")
    if token := request.app.state.token:
        response.delete_cookie(token.cookie_name)
    return response


@router.get("/docs")
def reference(request: Request) -> Response:
    return page(request, "api", described=request.app.openapi(), failures=FAILURES)
