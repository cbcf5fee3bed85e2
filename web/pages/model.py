"""The model's scores, and a place to try it on any text."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response

from rootdex.analysis import RootdexError, parse_strategies
from rootdex.web import schemas
from rootdex.web.highlighting import highlight
from rootdex.web.rendering import page
from rootdex.web.schemas import MAX_ANALYZED_CHARACTERS

_LEADING_TERMS = 8
_MATRIX_CATEGORIES = 30
_WORDS_SHOWN = 300

router = APIRouter()


@router.get("/model")
def model(request: Request, archive: schemas.Served) -> Response:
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
    )


@router.api_route("/try", methods=["GET", "POST"])
def try_it(
    request: Request,
    archive: schemas.Served,
    text: Annotated[str, Form()] = "",
    strategy: Annotated[str, Form()] = "",
) -> Response:
    form = {"text": text, "strategy": strategy, "language": archive.language}
    if fault := _fault_in(text, strategy):
        return page(request, "try", 400, **form, fault=fault, reading=None)
    if not text.strip():
        return page(request, "try", 200, **form, fault=None, reading=None)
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


def _fault_in(text: str, strategy: str) -> str | None:
    """Shown beside the form, so that what was pasted is not lost."""
    if len(text) > MAX_ANALYZED_CHARACTERS:
        return f"A text can have {MAX_ANALYZED_CHARACTERS:,} characters. Shorten it."
    try:
        parse_strategies(strategy.strip() or "surface")
    except RootdexError as error:
        return str(error)
    return None
