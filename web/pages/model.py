"""The model's scores, and a place to try it on any text."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response

from rootdex.analysis import RootdexError, parse_strategies
from rootdex.web.choice import Chosen
from rootdex.web.highlighting import highlight
from rootdex.web.rendering import page, scope_of
from rootdex.web.schemas import MAX_ANALYZED_CHARACTERS

_LEADING_TERMS = 8
_MATRIX_CATEGORIES = 30
_WORDS_SHOWN = 300

router = APIRouter()


@router.get("/model")
def model(request: Request, choice: Chosen) -> Response:
    archive = choice.first()
    live = archive.require_model()
    held, sizes = live.report["holdout"], live.report["category_sizes"]
    terms = live.leading_terms(_LEADING_TERMS)
    rows: list[dict[str, Any]] = [
        {
            **held["categories"][name],
            "name": archive.category_name(name),
            "number": number,
            "articles": sizes[name],
            "terms": [term for term, _ in terms[name]],
        }
        for number, name in enumerate(live.categories)
    ]
    rows.sort(key=lambda row: -row["articles"])
    return page(
        request,
        "model",
        model=live,
        held=held,
        rows=rows,
        in_matrix=rows[:_MATRIX_CATEGORIES],
        versions=archive.models(),
        language=archive.language,
        scope=scope_of(request, archive),
    )


@router.api_route("/try", methods=["GET", "POST"])
def try_it(
    request: Request,
    choice: Chosen,
    text: Annotated[str, Form()] = "",
    strategy: Annotated[str, Form()] = "",
    named: Annotated[str, Form(alias="archive")] = "",
) -> Response:
    choice = choice.named(named)
    language = "" if choice.is_open else choice.one().language
    form: dict[str, Any] = {
        "text": text,
        "strategy": strategy,
        "named": choice.name,
        "language": language,
    }
    try:
        _check(text, strategy)
        archive = choice.for_text(text) if text.strip() else None
    except RootdexError as error:
        # Shown beside the form, so that what was pasted is not lost.
        return page(request, "try", 400, **form, fault=str(error), reading=None)
    if archive is None:
        return page(request, "try", 200, **form, fault=None, reading=None)
    form |= {"language": archive.language, "scope": scope_of(request, archive)}
    words = list({each.word: each for each in archive.analyze(text, strategy)}.values())
    return page(
        request,
        "try",
        200,
        **form,
        fault=None,
        reading=highlight(archive, text),
        words=words[:_WORDS_SHOWN],
        word_count=len(words),
        own=[each.name for each in archive.analyzer().strategies] if archive.strategy else [],
    )


def _check(text: str, strategy: str) -> None:
    if len(text) > MAX_ANALYZED_CHARACTERS:
        raise RootdexError(f"A text can have {MAX_ANALYZED_CHARACTERS:,} characters. Shorten it.")
    parse_strategies(strategy.strip() or "surface")
