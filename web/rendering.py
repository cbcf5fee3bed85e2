"""Pages and JSON as responses, and the filters that templates use."""

import re
from functools import cache
from typing import Any
from urllib.parse import quote, urlencode

from babel import Locale
from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from rootdex.indexer import Archive, StoredArticle, columns_of, exact_json, label_state
from rootdex.web import readable_text
from rootdex.web.formats import Formats
from rootdex.web.translation import PAGE_LANGUAGES, language_of, translator_for

# A browser reads `//host` and `/\host` as another site, and drops tabs and line ends first.
_LOCAL_ADDRESS = re.compile(r"/(?![/\\])[!-~]*")


def as_json(value: object, status: int = 200) -> Response:
    return Response(exact_json.dumps(value), status, media_type="application/json")


def page(request: Request, name: str, status: int = 200, **context: Any) -> Response:
    """With `is_locked`, the page tells a stranger nothing about the archives."""
    state = request.app.state
    common = {
        "archive_names": state.archives.names,
        "scope": None,
        "has_token": state.token is not None,
        "is_locked": False,
        "path": request.scope["path"],
        "here": address_of(request),
    }
    template = _templates(language_of(request)).get_template(f"{name}.html")
    return HTMLResponse(template.render(common | context), status)


def address_of(request: Request) -> str:
    """Where a link finds this page again. For a form's answer, the page that had the form."""
    if request.method != "GET":
        return local(request.query_params.get("back", "/"))
    return f"{request.scope['path']}?{request.scope['query_string'].decode('latin-1')}".rstrip("?")


def editors_labels(article: StoredArticle) -> list[str]:
    """Under the names that pages show."""
    return as_list(article["topic"]) if article["category"] else []


def scope_of(request: Request, archive: Archive) -> str | None:
    """The `archive` parameter of a page's links and forms. A lone archive needs none."""
    return archive.name if len(request.app.state.archives) > 1 else None


def local(address: str) -> str:
    """Never another site's, whatever a link or a form said."""
    return address if _LOCAL_ADDRESS.fullmatch(address) else "/"


def go_back(address: str) -> Response:
    return RedirectResponse(local(address), 303)


def link(path: str, **parameters: Any) -> str:
    """Ids go in the query, since a browser would rewrite `..` and slashes in a path."""
    given = {name: value for name, value in parameters.items() if value}
    return f"{path}?{urlencode(given, doseq=True, quote_via=quote)}" if given else path


def as_list(value: str | list[str] | None) -> list[str]:
    """An article's `category` or `topic`, which may be missing, one name or several."""
    return [] if value is None else value if isinstance(value, list) else [value]


def with_state(article: StoredArticle) -> dict[str, Any]:
    """For a program, which sends `_state` back as `seen` when it changes the label."""
    return {**article, "_state": label_state(article)}


@cache
def _templates(language: str) -> Environment:
    templates = Environment(
        loader=PackageLoader("rootdex.web"),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    translator = translator_for(language)
    formats = Formats(translator)
    templates.globals |= {
        "_": translator.gettext,
        "ngettext": translator.ngettext,
        "link": link,
        "page_language": language,
        "page_languages": {code: str(Locale(code).display_name).title() for code in PAGE_LANGUAGES},
    }
    templates.filters |= {
        "as_list": as_list,
        "columns": columns_of,
        "day": formats.day,
        "editors_labels": editors_labels,
        "error": translator.error,
        "excerpt": readable_text.excerpt,
        "highlighted": readable_text.highlighted,
        "label_state": label_state,
        "language_name": formats.language_name,
        "number": translator.number,
        "opening": readable_text.opening,
        "percent": formats.percent,
        "period": formats.period,
        "signed": formats.signed,
        "web_address": readable_text.web_address,
    }
    return templates
