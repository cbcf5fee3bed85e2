"""An article, the review queues, and the forms that correct a category."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Query, Request, Response

from rootdex.indexer import MAX_QUERY_CHARACTERS, Archive
from rootdex.web import schemas
from rootdex.web.choice import Chosen
from rootdex.web.highlighting import highlight
from rootdex.web.rendering import as_list, go_back, link, page, scope_of
from rootdex.web.schemas import Categories, IdParameter

BATCH = 10
_MOST_SKIPPED = 10_000

router = APIRouter()


@router.get("/article")
def article(
    request: Request,
    choice: Chosen,
    article_id: IdParameter,
    q: Annotated[str, Query(max_length=MAX_QUERY_CHARACTERS)] = "",
) -> Response:
    archive = choice.holding(article_id)
    found, scope = archive.article(article_id), scope_of(request, archive)
    return page(
        request,
        "article",
        article=found,
        reading=highlight(archive, found["text"], found["title"], q),
        names=archive.category_names(),
        language=archive.language,
        scope=scope,
        q=q,
        here=link("/article", id=article_id, archive=scope, q=q) + "#verdict",
    )


@router.post("/article/correct")
def correct(
    choice: Chosen,
    article_id: IdParameter,
    category: Annotated[Categories, Form()],
    back: str = "/",
) -> Response:
    choice.one().correct(article_id, *category)
    return go_back(back)


@router.post("/article/undo")
def undo(choice: Chosen, article_id: IdParameter, back: str = "/") -> Response:
    choice.one().undo_correction(article_id)
    return go_back(back)


@router.get("/review")
def review(
    request: Request,
    choice: Chosen,
    queue: Literal["uncertain", "doubted"] = "uncertain",
    skip: Annotated[int, Query(ge=0, le=_MOST_SKIPPED)] = 0,
) -> Response:
    """Decided articles leave a queue, so `skip` counts only those that were passed over."""
    archive, wanted = choice.first(), skip + BATCH + 1
    scope = scope_of(request, archive)
    archive.require_model()
    if queue == "doubted":
        found, total = archive.doubted_labels(wanted, schemas.DOUBTS_WAIT_SECONDS), None
    else:
        result = archive.search(labelled_by="model", sort="confidence", size=wanted, facets=())
        found, total = list(result["hits"]), result["total"]
    return page(
        request,
        "review",
        queue=queue,
        skip=skip,
        total=total,
        is_ready=found is not None,
        cards=[_card(archive, each) for each in (found or [])[skip : skip + BATCH]],
        has_more=len(found or []) == wanted,
        names=archive.category_names(),
        language=archive.language,
        scope=scope,
        here=link("/review", archive=scope, queue=queue, skip=skip),
    )


def _card(archive: Archive, article: Any) -> dict[str, Any]:
    """Its choices are categories with their probability. The first keeps things as they are."""
    choices: list[tuple[list[str], float]]
    if doubt := article.get("_doubt"):
        # The live model trained on this label, so its reasons would only repeat the label.
        reading = highlight(archive, article["text"], article["title"], explained=False)
        choices = [
            (as_list(article["topic"]), doubt["label_probability"]),
            ([archive.category_name(doubt["suggestion"])], doubt["confidence"]),
        ]
    else:
        reading = highlight(archive, article["text"], article["title"])
        choices = [([name], share) for name, share in reading.likeliest]
    return {"article": article, "reading": reading, "choices": choices}
