"""The review queues, ten articles at a time."""

import secrets
import threading
from collections.abc import Collection
from typing import Any, Literal

from fastapi import APIRouter, Request, Response

from rootdex.indexer import Archive, StoredArticle
from rootdex.web.choice import Chosen, live_model
from rootdex.web.highlighting import highlight
from rootdex.web.pages.labels import editing_context
from rootdex.web.rendering import as_list, page
from rootdex.web.schemas import QUEUE_WAIT_SECONDS

BATCH = 10
_CHOICES = 4
_KEPT_PAGES = 20_000

Queue = Literal["uncertain", "doubted"]

router = APIRouter()


class Rounds:
    """The ids that each editor's pages have shown, under keys that are short enough for a link.

    A count would not do: others' decisions and every refresh change what comes where in a queue.
    """

    def __init__(self) -> None:
        self._pages: dict[str, tuple[str, list[str]]] = {}
        self._lock = threading.Lock()

    def add(self, earlier: str, ids: list[str]) -> str:
        """The key for these ids and those under the `earlier` key."""
        key = secrets.token_urlsafe(9)
        with self._lock:
            self._pages[key] = earlier, ids
            if len(self._pages) > _KEPT_PAGES:
                del self._pages[next(iter(self._pages))]
        return key

    def shown(self, key: str) -> set[str]:
        ids: set[str] = set()
        while found := self._pages.get(key):
            key = found[0]
            ids.update(found[1])
        return ids


@router.get("/review")
def review(
    request: Request, choice: Chosen, queue: Queue = "uncertain", after: str = ""
) -> Response:
    archive = choice.first()
    counted, names = archive.search(size=0, facets=["labelled_by"]), archive.category_names()
    if queue == "doubted" or not counted["total"]:
        live_model(archive)
    rounds: Rounds = request.app.state.review_rounds
    shown = rounds.shown(after)
    found = _waiting(archive, queue, shown)
    articles = (found or [])[:BATCH]
    return page(
        request,
        "review",
        **editing_context(request, archive),
        queue=queue,
        unlabelled=counted["total"] - counted["facets"]["labelled_by"]["editor"],
        is_ready=found is not None,
        is_later_page=bool(shown),
        is_forgotten=bool(after and not shown),
        cards=[_card(archive, each, names) for each in articles],
        has_more=len(found or []) > BATCH,
        after=articles and rounds.add(after if shown else "", [each["id"] for each in articles]),
        names=names,
        has_model=archive.model() is not None,
    )


def _waiting(archive: Archive, queue: Queue, shown: Collection[str]) -> list[StoredArticle] | None:
    """One more than a page, if there are so many."""
    if queue == "uncertain":
        return archive.review_queue(BATCH + 1, shown, QUEUE_WAIT_SECONDS)
    found = archive.doubted_labels(len(shown) + BATCH + 1, QUEUE_WAIT_SECONDS)
    return found and [each for each in found if each["id"] not in shown]


def _card(archive: Archive, article: Any, names: list[str]) -> dict[str, Any]:
    """Its choices are categories with their probability. The first keeps things as they are."""
    choices: list[tuple[list[str], float | None]]
    if doubt := article.get("_doubt"):
        # The live model trained on this label, so its reasons would only repeat the label.
        reading = highlight(archive, article["text"], article["title"], explained=False)
        choices = [
            (as_list(article["topic"]), doubt["label_probability"]),
            ([archive.category_name(doubt["suggestion"])], doubt["confidence"]),
        ]
    else:
        reading = highlight(archive, article["text"], article["title"])
        choices = [([name], share) for name, share in reading.likeliest(article)]
        # With no guess to offer, the largest categories.
        choices = choices or [([name], None) for name in names[:_CHOICES]]
    return {"article": article, "reading": reading, "choices": choices}
