"""An article, the review queues, and the forms that correct a category."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Query, Request, Response

from rootdex.indexer.query import MAX_QUERY_CHARACTERS
from rootdex.web.desk import AtDesk, Desk, as_list
from rootdex.web.reading import read
from rootdex.web.rendering import go_back, link, page
from rootdex.web.schemas import Categories, IdParameter

BATCH = 10
_MOST_SKIPPED = 10_000

router = APIRouter()


@router.get("/article")
def article(
    request: Request,
    desk: AtDesk,
    article_id: IdParameter,
    q: Annotated[str, Query(max_length=MAX_QUERY_CHARACTERS)] = "",
) -> Response:
    found = desk.archive.article(article_id)
    return page(
        request,
        "article",
        article=found,
        reading=read(desk, found["text"], found["title"], q),
        names=desk.category_names(),
        language=desk.archive.language,
        q=q,
        here=link("/article", id=article_id, q=q) + "#verdict",
    )


@router.post("/article/correct")
def correct(
    desk: AtDesk, article_id: IdParameter, category: Annotated[Categories, Form()], back: str = "/"
) -> Response:
    desk.archive.correct(article_id, *category)
    return go_back(back)


@router.post("/article/undo")
def undo(desk: AtDesk, article_id: IdParameter, back: str = "/") -> Response:
    desk.archive.undo_correction(article_id)
    return go_back(back)


@router.get("/review")
def review(
    request: Request,
    desk: AtDesk,
    queue: Literal["uncertain", "doubted"] = "uncertain",
    skip: Annotated[int, Query(ge=0, le=_MOST_SKIPPED)] = 0,
) -> Response:
    """Decided articles leave a queue, so `skip` counts only those that were passed over."""
    archive, wanted = desk.archive, skip + BATCH + 1
    desk.model()
    if queue == "doubted":
        found, total = desk.doubted_labels(wanted), None
    else:
        result = archive.search(labelled_by="model", sort="confidence", size=wanted, facets=())
        found, total = result["hits"], result["total"]
    return page(
        request,
        "review",
        queue=queue,
        skip=skip,
        total=total,
        is_ready=found is not None,
        cards=[_card(desk, each) for each in (found or [])[skip : skip + BATCH]],
        has_more=len(found or []) == wanted,
        names=desk.category_names(),
        language=archive.language,
        here=link("/review", queue=queue, skip=skip),
    )


def _card(desk: Desk, article: dict[str, Any]) -> dict[str, Any]:
    """Its choices are categories with their probability. The first keeps things as they are."""
    choices: list[tuple[list[str], float]]
    if doubt := article.get("_doubt"):
        # The live model trained on this label, so its reasons would only repeat the label.
        reading = read(desk, article["text"], article["title"], explained=False)
        choices = [
            (as_list(article["topic"]), doubt["label_probability"]),
            ([desk.archive.category_name(doubt["suggestion"])], doubt["confidence"]),
        ]
    else:
        reading = read(desk, article["text"], article["title"])
        choices = [([name], share) for name, share in reading.likeliest]
    return {"article": article, "reading": reading, "choices": choices}
