"""A place to try the model and the strategies on any text."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response

from rootdex.analysis import RootdexError, parse_strategies
from rootdex.web.choice import Chosen
from rootdex.web.highlighting import highlight
from rootdex.web.rendering import page, scope_of
from rootdex.web.schemas import MAX_ANALYZED_CHARACTERS
from rootdex.web.translation import N_

_WORDS_SHOWN = 300

router = APIRouter()


@router.api_route("/try", methods=["GET", "POST"])
def try_it(
    request: Request,
    choice: Chosen,
    title: Annotated[str, Form()] = "",
    text: Annotated[str, Form()] = "",
    strategy: Annotated[str, Form()] = "",
    named: Annotated[str, Form(alias="archive")] = "",
) -> Response:
    choice, whole = choice.named(named), f"{title}\n{text}".strip()
    form: dict[str, Any] = {
        "title": title,
        "text": text,
        "strategy": strategy,
        "named": choice.name,
        "language": "" if choice.is_open else choice.one().language,
        "here": "/try",
    }
    try:
        _check(whole, strategy)
        archive = choice.for_text(whole) if whole else None
        found = archive.analyze(whole, strategy) if archive else []
    except RootdexError as error:
        # Shown beside the form, so that what was pasted is not lost.
        return page(request, "try", 400, **form, fault=str(error), reading=None)
    if archive is None:
        return page(request, "try", 200, **form, fault=None, reading=None)
    form |= {"language": archive.language, "scope": scope_of(request, archive)}
    words = list({each.word: each for each in found}.values())
    return page(
        request,
        "try",
        200,
        **form,
        fault=None,
        archive_name=archive.name,
        reading=highlight(archive, text, title),
        words=words[:_WORDS_SHOWN],
        word_count=len(words),
        own=[each.name for each in archive.analyzer().strategies] if archive.strategy else [],
    )


def _check(text: str, strategy: str) -> None:
    if len(text) > MAX_ANALYZED_CHARACTERS:
        message = N_("A text can have %(most)s characters. Shorten it.")
        raise RootdexError(message % {"most": f"{MAX_ANALYZED_CHARACTERS:,}"})
    parse_strategies(strategy.strip() or "surface")
