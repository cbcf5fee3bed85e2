"""The search page. Its whole state is in the URL."""

import re
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from rootdex.indexer import FACETS, BadQuery, SearchHit, columns_of
from rootdex.web.choice import Unnamed
from rootdex.web.rendering import go_back, link, page
from rootdex.web.schemas import Filters

PAGE_SIZE = 20

_ISO_PERIOD = re.compile(r"(\d{4}(-\d\d){0,2})?")

router = APIRouter()


class View(Filters):
    start: int = Field(0, ge=0, le=2**53)
    """How many hits come before the page. Only its caption needs that."""
    field: str = ""
    value: str = ""
    """A new filter from the form, which has yet to join `where`."""

    def parameters(self, *leaving_out: str) -> dict[str, Any]:
        """What stays when the search changes: all but the place in its results."""
        kept = self.model_dump(by_alias=True, exclude_defaults=True)
        dropped = ("after", "before", "start", "field", "value", *leaving_out)
        return {name: value for name, value in kept.items() if value and name not in dropped}

    def link(self, changes: dict[str, Any]) -> str:
        return link("/", **self.parameters() | changes)

    def toggled(self, name: str, value: str) -> str:
        chosen = getattr(self, name)
        others = [each for each in chosen if each != value]
        return self.link({name: others if value in chosen else [*chosen, value]})

    @property
    def is_filtered(self) -> bool:
        return bool(self.parameters("q", "archive", "sort", "match"))

    def leaves_out(self, period: dict[str, Any]) -> bool:
        """Whether a bar of the histogram lies outside the chosen dates."""
        first, last = self.date_from, self.date_to
        if not (_ISO_PERIOD.fullmatch(first) and _ISO_PERIOD.fullmatch(last)):
            return False
        return bool(period["to"] < first or period["from"][: len(last)] > last)


@router.get("/")
def search(request: Request, choice: Unnamed, view: Annotated[View, Query()]) -> Response:
    if view.field.strip():
        condition = f"{view.field.strip()}={view.value.strip()}"
        return go_back(view.link({"where": list(dict.fromkeys([*view.where, condition]))}))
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
        result = archive.search(view.query(PAGE_SIZE, tuple(FACETS)))
    except BadQuery as error:
        return page(request, "search", 400, **shown, fault=str(error))
    columns = [_own_columns(hit, is_merged) for hit in result["hits"]]
    counts = result["facets"]["topic"]
    return page(
        request,
        "search",
        **shown,
        fault=None,
        result=result,
        categories=counts | {name: 0 for name in view.category if name not in counts},
        start=view.start if result["previous"] else 0,
        page_size=PAGE_SIZE,
        hits=zip(result["hits"], columns, strict=True),
        columns=sorted({name for each in columns for name, _ in each}),
    )


def _own_columns(hit: SearchHit, is_merged: bool) -> list[tuple[str, str]]:
    """Under the names that a filter takes, without what a search of several archives adds."""
    added = ("archive", "language") if is_merged else ()
    stored = {f"original_{name}": name for name in added}
    return [(stored.get(name, name), value) for name, value in columns_of(hit) if name not in added]
