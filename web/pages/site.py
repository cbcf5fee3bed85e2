"""Signing in and out, and the switch between languages."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from rootdex.web.rendering import go_back, page
from rootdex.web.security import SIGN_IN, SWITCH_LANGUAGE
from rootdex.web.sessions import Token
from rootdex.web.translation import LANGUAGE_COOKIE, PAGE_LANGUAGES

_YEAR_SECONDS = 365 * 24 * 60 * 60

router = APIRouter()


@router.api_route(SIGN_IN, methods=["GET", "POST"])
def sign_in(
    request: Request, given: Annotated[str, Form(alias="token")] = "", back: str = "/"
) -> Response:
    token: Token | None = request.app.state.token
    if token and not token.matches(given):
        shown = {"is_locked": True, "is_wrong": bool(given), "is_change": False}
        return page(request, "sign_in", 401, back=back, **shown)
    response = go_back(back)
    if token:
        token.sign_in(request, response)
    return response


@router.post("/sign-out")
def sign_out(request: Request) -> Response:
    response = go_back("/")
    if token := request.app.state.token:
        token.sign_out(request, response)
    return response


@router.get(SWITCH_LANGUAGE)
def switch_language(to: str, back: str = "/") -> Response:
    response = go_back(back)
    if to in PAGE_LANGUAGES:
        response.set_cookie(LANGUAGE_COOKIE, to, _YEAR_SECONDS, httponly=True)
    return response
