"""The web application of one archive or several."""

from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI
from fastapi.security import HTTPBearer
from starlette.staticfiles import StaticFiles

from rootdex.indexer import Archive, Archives
from rootdex.web import api
from rootdex.web.failures import HANDLED, failure_response
from rootdex.web.pages import article, labels, model, reference, review, search, site, try_it
from rootdex.web.security import Guard
from rootdex.web.sessions import Token


def create_app(archive: Archive | Archives, token: str | None = None) -> FastAPI:
    """Without a token, it answers only requests that name a loopback host."""
    app = FastAPI(
        title="rootdex",
        summary="Search, classify and correct the articles of news archives.",
        version=version("rootdex"),
        # The stock pages load their scripts from another site.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.archives = archive if isinstance(archive, Archives) else Archives([archive])
    app.state.token = Token(token) if token else None
    app.state.review_rounds = review.Rounds()
    app.add_middleware(Guard, token=app.state.token)
    for kind in HANDLED:
        app.add_exception_handler(kind, failure_response)
    # The guard checks the token. This only puts it in the OpenAPI description.
    described = [Depends(HTTPBearer(auto_error=False))] if token else []
    app.include_router(api.router, dependencies=described)
    for pages in (search, article, labels, review, model, try_it, reference, site):
        app.include_router(pages.router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    return app
