"""An article, with the model's view of it and the articles most like it."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from rootdex.indexer import MAX_QUERY_CHARACTERS
from rootdex.web.choice import Chosen
from rootdex.web.highlighting import highlight
from rootdex.web.pages.labels import editing_context
from rootdex.web.rendering import link, local, page
from rootdex.web.schemas import IdParameter

router = APIRouter()


@router.get("/article")
def article(
    request: Request,
    choice: Chosen,
    article_id: IdParameter,
    q: Annotated[str, Query(max_length=MAX_QUERY_CHARACTERS)] = "",
    results: str = "",
) -> Response:
    """`results` is the address of the list that led here, with the article's place in it."""
    archive = choice.holding(article_id)
    found = archive.article(article_id)
    return page(
        request,
        "article",
        **editing_context(request, archive),
        article=found,
        reading=highlight(archive, found["text"], found["title"], q),
        related=archive.related(article_id),
        names=archive.category_names(),
        q=q,
        results=local(results) if results else link("/", q=q),
    )
