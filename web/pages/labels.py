"""The forms that change a label. Each carries the state that its page showed."""

import re
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Request, Response
from pydantic import BaseModel, Field

from rootdex.analysis import RootdexError
from rootdex.indexer import Archive, StaleEdit, StoredArticle, label_state
from rootdex.indexer.readers import limits
from rootdex.web.choice import Chosen
from rootdex.web.highlighting import highlight
from rootdex.web.rendering import editors_labels, go_back, page, scope_of
from rootdex.web.schemas import IdParameter
from rootdex.web.translation import N_

Part = Literal["", "card", "panel"]
"""What a script asks to be sent back. A plain form is sent on to its page."""
Names = Annotated[str, Field(max_length=10 * limits.CATEGORY_CHARACTERS)]

router = APIRouter()


class Change(BaseModel):
    category: list[Names] = Field([], max_length=limits.CATEGORIES)
    """A button has one value, so one that stands for several categories has a line for each."""
    typed: Names = ""
    keep: bool = False
    """Whether the editor's present categories stay."""
    remove: list[Names] = Field([], max_length=limits.CATEGORIES)
    create: bool = False
    """Whether the editor has agreed to new categories."""


@dataclass(frozen=True)
class Outcome:
    kind: Literal["saved", "same", "changed", "asked"]
    """`changed` and `same` say that someone else came first, with another label or this one."""
    article: StoredArticle
    names: list[str] = field(default_factory=list)
    unknown: dict[str, str | None] = field(default_factory=dict)
    """Those of `names` to ask about, each with the nearest category that there is."""

    @property
    def nearest(self) -> list[str]:
        """`names` with the existing categories that they may have meant, if each has one."""
        meant = [self.unknown.get(name, name) for name in self.names]
        return list(dict.fromkeys(filter(None, meant))) if all(meant) else []


@router.post("/article/correct")
def correct(
    request: Request,
    choice: Chosen,
    article_id: IdParameter,
    change: Annotated[Change, Form()],
    seen: str,
    back: str = "/",
    part: Part = "",
) -> Response:
    archive = choice.one()
    article = archive.article(article_id)
    names = _wanted(archive, article, change)
    try:
        if label_state(article) != seen:  # before any question, which would show the new state
            raise StaleEdit(article)
        if not change.create and (unknown := archive.new_categories(names)):
            outcome = Outcome("asked", article, names, unknown)
        else:
            outcome = Outcome("saved", archive.correct(article_id, *names, seen=seen))
    except StaleEdit as stale:
        # Such as a second try at a save whose answer was lost.
        is_same = stale.article["corrected_at"] and set(editors_labels(stale.article)) == set(names)
        outcome = Outcome("same" if is_same else "changed", stale.article)
    return _answer(request, archive, outcome, back, part)


@router.post("/article/undo")
def undo(
    request: Request,
    choice: Chosen,
    article_id: IdParameter,
    seen: str,
    back: str = "/",
    part: Part = "",
) -> Response:
    archive = choice.one()
    try:
        outcome = Outcome("saved", archive.undo_correction(article_id, seen))
    except StaleEdit as stale:
        outcome = Outcome("changed", stale.article)
    return _answer(request, archive, outcome, back, part)


def editing_context(request: Request, archive: Archive) -> dict[str, Any]:
    """What the templates of labels.html need."""
    return {
        "archive_name": archive.name,
        "language": archive.language,
        "scope": scope_of(request, archive),
        "is_closed": bool(archive.closed_list()),
    }


def typed_names(typed: str, archive: Archive) -> list[str]:
    """Commas and semicolons part names, except inside a name that the archive already has."""
    pieces = re.split("([,;])", typed)
    known = set(archive.category_names()) if pieces[1:] else set()
    names, start = [], 0
    while start < len(pieces):
        runs = ("".join(pieces[start:end]).strip() for end in range(start + 1, len(pieces) + 1, 2))
        fitting = takewhile(lambda run: len(run) <= limits.CATEGORY_CHARACTERS, runs)
        whole = [run for run in fitting if archive.category_name(run) in known]
        names.append(whole[-1] if whole else pieces[start].strip())
        start += 2 * len(re.split("[,;]", names[-1]))
    return list(filter(None, names))


def _wanted(archive: Archive, article: StoredArticle, change: Change) -> list[str]:
    chosen = [name for value in change.category for name in value.splitlines()]
    chosen += typed_names(change.typed, archive)
    if not (chosen or change.remove):
        raise RootdexError(N_("No category was given. Choose one, or type its name."))
    kept = editors_labels(article) if change.keep else []
    names = dict.fromkeys(map(archive.category_name, [*kept, *chosen]))
    return [name for name in names if name not in change.remove]


def _answer(
    request: Request, archive: Archive, outcome: Outcome, back: str, part: Part
) -> Response:
    is_done = outcome.kind in ("saved", "same")
    if is_done and not part:
        return go_back(back)
    article = outcome.article
    return page(
        request,
        "outcome_parts" if part else "outcome",
        200 if is_done else 409,
        **editing_context(request, archive),
        outcome=outcome,
        article=article,
        reading=highlight(archive, article["text"], article["title"]) if part == "panel" else None,
    )
