"""The API's reference: each request, made from this archive so that it runs, and its reply."""

import json
import shlex
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, Request, Response

from rootdex.analysis import RootdexError
from rootdex.indexer import Archive, label_state
from rootdex.web.api import FAILURES
from rootdex.web.choice import Chosen
from rootdex.web.readable_text import opening
from rootdex.web.rendering import link, page, scope_of

Schema = dict[str, Any]

_WRITES = ("correct", "undo")
_CANDIDATES = 50

router = APIRouter()


@router.get("/docs")
def reference(request: Request, choice: Chosen) -> Response:
    archive, described = choice.first(), request.app.openapi()
    examples, schemas = _examples(archive), described["components"]["schemas"]
    endpoints = []
    for path, methods in described["paths"].items():
        for method, operation in methods.items():
            example = examples.get(operation["operationId"], {})
            body = json.dumps(example, ensure_ascii=False) if method == "post" else None
            address = link(path, **({} if body else example), archive=scope_of(request, archive))
            taken = {each["name"]: each["schema"] | each for each in operation["parameters"]}
            if body:
                taken |= _resolved(_body_of(operation["requestBody"]), schemas)["properties"]
            reply = _outline(_body_of(operation["responses"]["200"]), schemas)
            endpoints.append(
                {
                    "method": method.upper(),
                    "path": path,
                    "description": operation["description"],
                    "takes": taken,
                    "reply": reply,
                    "address": address,
                    "body": body,
                    "command": _command(request, address, body),
                    "is_write": operation["operationId"] in _WRITES,
                }
            )
    return page(request, "api", endpoints=endpoints, failures=FAILURES)


def _examples(archive: Archive) -> dict[str, dict[str, Any]]:
    """By route. The writes confirm a label that no editor has touched, and take that back."""
    hits: list[Any] = []
    with suppress(RootdexError):  # the reference is of use while the cluster is down, too
        hits = archive.search(size=_CANDIDATES, facets=())["hits"]
    untouched = sorted((h for h in hits if not h["corrected_at"]), key=lambda h: not h["category"])
    article: Any = next(
        iter(untouched), {"id": "ID", "title": "", "text": "TEXT", "topic": "CATEGORY"}
    )
    text = opening(article["text"] or article["title"], 120)
    word = max(filter(str.isalpha, text.split()), key=len, default="")
    named = {"id": article["id"]}
    seen = {"seen": label_state(article)} if untouched else {}
    return {
        "search": {"q": word, "size": 1, "facet": ["topic", "labelled_by"]},
        "complete": {"q": word[:4]},
        "article": named,
        "related": named | {"size": 1},
        "classify": {"title": opening(article["title"], 120), "text": text},
        "classify_batch": {"articles": [named | {"text": text}]},
        "correct": named | {"category": article["topic"] or []} | seen,
        "undo": named,
        "review": {"size": 1},
        "doubts": {"size": 1},
        "analyze": {"text": word},
    }


def _body_of(message: Schema) -> Any:
    return message["content"]["application/json"]["schema"]


def _resolved(schema: Schema, schemas: dict[str, Schema]) -> Schema:
    return schemas[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema


def _outline(schema: Schema, schemas: dict[str, Schema], indent: str = "") -> str:
    """As JSON, with types in the place of values. A field with `?` may be missing."""
    schema, inner = _resolved(schema, schemas), indent + "  "
    if "anyOf" in schema:
        return " | ".join(_outline(each, schemas, indent) for each in schema["anyOf"])
    if "properties" in schema:
        marks = dict.fromkeys(schema.get("required", ()), "")
        fields = [
            f'{inner}"{name}"{marks.get(name, "?")}: {_outline(each, schemas, inner)}'
            for name, each in schema["properties"].items()
        ]
        return "{\n" + ",\n".join(fields) + f"\n{indent}}}"
    if isinstance(values := schema.get("additionalProperties"), dict):
        return f"{{NAME: {_outline(values, schemas, indent)}}}"
    if schema.get("type") == "array":
        items = schema.get("prefixItems") or [schema["items"]]
        return f"[{', '.join(_outline(each, schemas, indent) for each in items)}]"
    return str(schema.get("type", "any"))


def _command(request: Request, address: str, body: str | None) -> str:
    # Where a proxy ends TLS and does not say so, the page's script puts the scheme right.
    words = ["curl", shlex.quote(f"{str(request.base_url).rstrip('/')}{address}")]
    if request.app.state.token:
        words.append('-H "Authorization: Bearer $ROOTDEX_TOKEN"')
    if body:
        words += ["-H 'Content-Type: application/json'", "-d", shlex.quote(body)]
    return " ".join(words)
