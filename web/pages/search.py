"""The search page, and its hits as a spreadsheet."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from rootdex.indexer import Archive, Archives, BadQuery, SearchHit, category_tree, columns_of
from rootdex.web import spreadsheet
from rootdex.web.choice import Unnamed, is_empty
from rootdex.web.pages.view import View
from rootdex.web.rendering import page

PAGE_SIZE = 20
_SHORT_LIST = 6
_LONG_LIST = 100
_CATEGORIES_SHOWN = 12
_FEW = 3  # more categories are not worth hiding
_MOST_COLUMNS = 12

router = APIRouter()


@router.get("/")
def search(request: Request, choice: Unnamed, view: Annotated[View, Query()]) -> Response:
    choice = choice.named(view.archive)
    archive, is_merged = choice.searched(), len(choice.served) > 1
    shown: dict[str, Any] = {
        "view": view,
        "language": "" if choice.is_open else choice.one().language,
        "scope": view.archive if is_merged else None,
    }
    # A typed link may spell a category in another case than its facet does.
    view.category = list(dict.fromkeys(map(archive.category_name, filter(None, view.category))))
    try:
        return page(request, "search", **shown, fault=None, **_found(archive, view, is_merged))
    except BadQuery as error:
        return page(request, "search", 400, **shown, fault=str(error))


@router.get("/download")
def download(choice: Unnamed, view: Annotated[View, Query()]) -> Response:
    content = spreadsheet.spreadsheet_of(choice.named(view.archive).searched(), view.query())
    headers = {"Content-Disposition": 'attachment; filename="articles.xlsx"'}
    return Response(content, headers=headers, media_type=spreadsheet.MEDIA_TYPE)


def _found(archive: Archive | Archives, view: View, is_merged: bool) -> dict[str, Any]:
    # A filter is written COLUMN=VALUE, so it cannot name a column with that sign in it.
    likely = {c["name"]: c["is_facet"] for c in archive.columns() if "=" not in c["name"]}
    asked = [name for name in (view.column, *view.filtered_columns) if name in likely]
    offered = list(dict.fromkeys([*filter(likely.get, likely), *asked]))[:_MOST_COLUMNS]
    dates = "date_within" if view.has_dates else "date"
    query = view.query(size=PAGE_SIZE, facet_size=_SHORT_LIST, fold=True)
    try:
        result = archive.search(query, facets=["topic", "labelled_by", dates, *offered])
    except BadQuery:
        # The list of columns may be out of date. Any fault in the search itself is raised again.
        result, offered = archive.search(query, facets=["topic", "labelled_by", dates]), []
    counts: dict[str, Any] = dict(result["facets"])
    more = dict(result["more"])
    if view.column in offered:
        listed = {"facets": [view.column], "facet_search": view.facet_search}
        longer = archive.search(view.query(size=0, facet_size=_LONG_LIST, **listed))
        counts |= longer["facets"]
        more |= longer["more"]
    tree = category_tree(dict.fromkeys(view.category, 0) | counts["topic"])
    # Between sections, since a sub-section shows only its own part of the name.
    cuts = (at for at in range(_CATEGORIES_SHOWN, len(tree) - _FEW) if not tree[at][1])
    cut = next(cuts, len(tree))
    return {
        "result": result,
        "categories": tree[:cut],
        "further_categories": tree[cut:],
        "periods": counts.get(dates, []),
        "columns": [(name, counts.get(name, {}), more.get(name, 0)) for name in offered],
        "other_columns": [name for name in likely if name not in offered],
        "hits": [(hit, _byline_columns(hit, offered, is_merged)) for hit in result["hits"]],
        "start": view.start if result["previous"] else 0,
        "page_size": PAGE_SIZE,
        "most_rows": spreadsheet.MAX_ROWS,
        "is_empty": not result["total"] and is_empty(archive),
    }


def _byline_columns(hit: SearchHit, facets: list[str], is_merged: bool) -> list[tuple[str, str]]:
    """Under the names that a filter takes, without what a search of several archives adds."""
    added = ("archive", "language") if is_merged else ()
    stored = {f"original_{name}": name for name in added}
    own = [(stored.get(name, name), value) for name, value in columns_of(hit) if name not in added]
    return sorted((each for each in own if each[0] != "tags"), key=lambda c: c[0] not in facets)
