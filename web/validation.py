"""Refuses parameters that mean nothing, and words the framework's refusals for people."""

from collections.abc import Collection, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from fastapi import FastAPI, HTTPException, Request

from rootdex.web.translation import N_

# What other search APIs call them.
_USUAL_NAMES = {
    "q": ("query", "search", "text", "keyword", "keywords"),
    "category": ("topic", "topics", "section", "categories"),
    "size": ("limit", "count", "rows", "per_page", "page_size"),
    "after": ("page", "offset", "start", "skip", "cursor", "next"),
    "from": ("date_from", "since", "date"),
    "to": ("date_to", "until"),
    "sort": ("order", "order_by"),
    "where": ("filter", "tag", "tags", "author", "source"),
    "archive": ("index",),
}
_REMEDIES = {
    "after": "For the following page, pass a reply's `next` as `after`.",
    "where": "Filter on a column with `where=COLUMN=VALUE`.",
}
_WHOLE_NUMBER = N_("%(name)s must be a whole number.")
_CHOICE = N_("%(name)s must be one of: %(expected)s.")
_OBJECT = "%(name)s must be a JSON object. /docs shows one."
# By pydantic's kinds of error.
_MESSAGES = {
    "missing": N_("%(name)s is missing. Give it a value."),
    "string_too_short": N_("%(name)s is empty. Give it a value."),
    "string_too_long": N_("%(name)s can have %(max_length)s characters. Shorten it."),
    "too_long": N_("%(name)s can have %(max_length)s entries. Give fewer."),
    "less_than_equal": N_("%(name)s can be %(le)s at most."),
    "greater_than_equal": N_("%(name)s must be at least %(ge)s."),
    "int_parsing": _WHOLE_NUMBER,
    "int_type": _WHOLE_NUMBER,
    "literal_error": _CHOICE,
    "bool_parsing": "%(name)s must be true or false.",
    "string_type": "%(name)s must be a string.",
    "list_type": "%(name)s must be a list.",
    "model_type": _OBJECT,
    "model_attributes_type": _OBJECT,
}
_ANY_OTHER = N_("%(name)s has a value that cannot be used. Check it and try again.")


async def check_parameters(request: Request) -> None:
    """A filter that is passed over would give the wrong articles, and no sign of it."""
    known = _parameters(request.app, request.scope["route"].path, request.method)
    given = request.query_params
    for name in given:
        if name not in known:
            raise HTTPException(422, unknown_name("parameter", name, known))
        if not known[name] and given.getlist(name)[1:]:
            raise HTTPException(422, f"{name!r} is given more than once. Give it once.")


def unknown_name(kind: str, name: str, known: Collection[str]) -> str:
    usual = [ours for ours, others in _USUAL_NAMES.items() if name in others and ours in known]
    meant = [*usual, *get_close_matches(name[:80].lower(), known, 1)]
    remedy = _REMEDIES.get(meant[0], f"Use `{meant[0]}`.") + " " if meant else ""
    return f"Unknown {kind} {name[:80]!r}. {remedy}This request takes: {', '.join(known)}."


def invalid_value(fault: Mapping[str, Any]) -> str:
    """From one of pydantic's errors."""
    if fault["type"] == "json_invalid" or isinstance(fault.get("input"), bytes):
        return "Send valid JSON, with `Content-Type: application/json`."
    if fault["type"] == "value_error":
        return str(fault["ctx"]["error"])
    # Of a choice of types, pydantic names the one that it tried as if that were a field.
    steps = [step for step in map(str, fault["loc"]) if step.isidentifier() or step.isdecimal()]
    limits = {
        key: f"{value:,}" if isinstance(value, int) else str(value).replace(" or ", ", ")
        for key, value in fault.get("ctx", {}).items()
    }
    name = repr(".".join(steps[1:] or steps)[:80])
    return _MESSAGES.get(fault["type"], _ANY_OTHER) % (limits | {"name": name})


@lru_cache(maxsize=64)
def _parameters(app: FastAPI, path: str, method: str) -> dict[str, bool]:
    """Each one that the API's description lists, and whether it may be repeated."""
    listed = app.openapi()["paths"][path][method.lower()].get("parameters", ())
    return {each["name"]: each["schema"].get("type") == "array" for each in listed}
