"""Pages and JSON as responses, and the filters that templates use."""

import html
import json
import re
from datetime import date
from functools import partial
from typing import Any
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from rootdex.analysis import language_name
from rootdex.indexer import Archive, columns_of, exact_json
from rootdex.web import readable_text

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
    }
    return HTMLResponse(_TEMPLATES.get_template(f"{name}.html").render(common | context), status)


def scope_of(request: Request, archive: Archive) -> str | None:
    """The `archive` parameter of a page's links and forms. A lone archive needs none."""
    return archive.name if len(request.app.state.archives) > 1 else None


def go_back(address: str) -> Response:
    """After a form. Never to another site, whatever the form said."""
    return RedirectResponse(address if _LOCAL_ADDRESS.fullmatch(address) else "/", 303)


def link(path: str, **parameters: Any) -> str:
    """Ids go in the query, since a browser would rewrite `..` and slashes in a path."""
    given = {name: value for name, value in parameters.items() if value}
    return f"{path}?{urlencode(given, doseq=True, quote_via=quote)}" if given else path


def as_list(value: str | list[str] | None) -> list[str]:
    """An article's `category` or `topic`, which may be missing, one name or several."""
    return [] if value is None else value if isinstance(value, list) else [value]


def _day(written: str) -> str:
    """As written where it is not ISO 8601, which an adopted index allows."""
    try:
        day = date.fromisoformat(written[:10] if written[4:5] == "-" else "")
    except ValueError:
        return written
    return f"{day.day} {day:%b %Y}"


def _percent(share: float | None, digits: int = 0) -> str:
    if share is None:
        return "–"
    shown = f"{share:.{digits}%}"
    return {"0%": "<1%", "100%": ">99%"}.get(shown, shown) if 0 < share < 1 else shown


def _with_code(message: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(message)))


_TEMPLATES = Environment(
    loader=PackageLoader("rootdex.web"),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals["link"] = link
_TEMPLATES.filters |= {
    "as_code": partial(json.dumps, ensure_ascii=False),
    "as_list": as_list,
    "columns": columns_of,
    "day": _day,
    "excerpt": readable_text.excerpt,
    "highlighted": readable_text.highlighted,
    "language_name": language_name,
    "number": "{:,}".format,
    "opening": readable_text.opening,
    "percent": _percent,
    "web_address": readable_text.web_address,
    "with_code": _with_code,
}
