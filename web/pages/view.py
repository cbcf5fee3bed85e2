"""The search page's state, which is all in its address, and the links that change it."""

from typing import Any

from pydantic import Field

from rootdex.classifier import category_key, keys_meet
from rootdex.web.rendering import link
from rootdex.web.schemas import Filters


class View(Filters):
    start: int = Field(0, ge=0, le=2**53)
    """How many hits come before the page. Only its caption needs that."""
    column: str = ""
    """The one whose values are listed at length, and that `facet_search` narrows."""

    def parameters(self, *leaving_out: str) -> dict[str, Any]:
        """What stays when the search changes: all but the place in its results."""
        kept = self.model_dump(by_alias=True, exclude_defaults=True)
        dropped = ("after", "before", "start", *leaving_out)
        return {name: value for name, value in kept.items() if value and name not in dropped}

    def link(self, changes: dict[str, Any]) -> str:
        return link("/", **self.parameters() | changes)

    def toggled(self, name: str, value: str) -> str:
        chosen, same = getattr(self, name), self.choosing(name, value)
        return self.link({name: [e for e in chosen if e not in same] if same else [*chosen, value]})

    def choosing(self, name: str, value: str) -> list[str]:
        """The filters that ask for a facet's value, which a link may spell in another case."""
        key = category_key(value)
        return [each for each in getattr(self, name) if keys_meet(category_key(each), key)]

    def respelled(self, kind: str, wrong: str, right: str) -> str:
        """With a filter on an unknown `category` or `column` put right."""
        if kind == "category":
            return self.link({kind: [right if each == wrong else each for each in self.category]})
        pairs = [each.partition("=") for each in self.where]
        return self.link(
            {"where": [f"{right if n.strip() == wrong else n}={v}" for n, _, v in pairs]}
        )

    @property
    def filtered_columns(self) -> list[str]:
        return [each.partition("=")[0].strip() for each in self.where]

    @property
    def has_dates(self) -> bool:
        return bool(self.date_from.strip() or self.date_to.strip())

    @property
    def is_filtered(self) -> bool:
        return bool(self.parameters("q", "archive", "sort", "match", "column", "facet_search"))
