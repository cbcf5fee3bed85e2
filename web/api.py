"""The JSON API."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Response

from rootdex.analysis import WordAnalysis
from rootdex.indexer import Archive, SearchResult, StoredArticle
from rootdex.web import schemas
from rootdex.web.choice import Chosen, Unnamed, live_model
from rootdex.web.rendering import as_json, as_list, with_state
from rootdex.web.translation import N_
from rootdex.web.validation import check_parameters

FAILURES = {
    400: N_("The search or change makes no sense."),
    401: N_("The token is missing or wrong."),
    403: N_("The request names another host, or comes from another site."),
    404: N_("There is no such article."),
    409: N_("The archive has no model yet, or the label has changed since `seen`."),
    413: N_("The request is too large."),
    422: N_("A parameter or the body is unknown or not valid."),
    502: N_("The cluster refused the request."),
    503: N_("The cluster is down, or the archive is missing or write-blocked."),
}
_NOT_READY: dict[int | str, dict[str, Any]] = {202: {"model": schemas.Queue}}

router = APIRouter(
    prefix="/api",
    dependencies=[Depends(check_parameters)],
    responses={
        status: {"model": schemas.Failure, "description": text} for status, text in FAILURES.items()
    },
)


@router.get(
    "/search",
    response_model=SearchResult,
    description=N_("Search by root. The answer is that of `rootdex search --json`."),
)
def search(choice: Unnamed, asked: Annotated[schemas.Search, Query()]) -> Response:
    counted = {"facet_size": asked.facet_size, "facet_search": asked.facet_search}
    query = asked.query(size=asked.size, facets=asked.facet, fold=asked.fold, **counted)
    return as_json(choice.named(asked.archive).searched().search(query))


@router.get(
    "/columns",
    response_model=schemas.Columns,
    description=N_("The columns that can be counted and filtered on, the likely facets first."),
)
def columns(choice: Chosen) -> Response:
    return as_json({"columns": choice.searched().columns()})


@router.get(
    "/complete",
    response_model=schemas.Completions,
    description=N_("A query with its last word completed, in the archive's commonest ways."),
)
def complete(choice: Chosen, q: schemas.Typed = "", size: schemas.FewSize = 8) -> Response:
    return as_json({"queries": choice.searched().complete(q, size)})


@router.get(
    "/article",
    response_model=schemas.Editable,
    description=N_("One article, with its category and the model's answer."),
)
def article(choice: Chosen, article_id: schemas.IdParameter) -> Response:
    return as_json(with_state(choice.holding(article_id).article(article_id)))


@router.get(
    "/related",
    response_model=schemas.Related,
    description=N_("The articles whose roots are most like this one's."),
)
def related(choice: Chosen, article_id: schemas.IdParameter, size: schemas.FewSize = 5) -> Response:
    return as_json({"articles": choice.holding(article_id).related(article_id, size)})


@router.post(
    "/classify",
    response_model=schemas.Explained,
    description=N_("The category of one text, with the runners-up and the terms that decided it."),
)
def classify(choice: Chosen, article: schemas.ToClassify) -> Response:
    archive = choice.named(article.archive).for_text(f"{article.title}\n{article.text}")
    model = live_model(archive)
    found = archive.explain(article.text, article.title).to_dict()
    named = {"predicted_category": found.pop("category"), "predicted_tags": found.pop("tags")}
    return as_json(named | found | {"model_version": model.version, "archive": archive.name})


@router.post(
    "/classify/batch",
    response_model=schemas.Predictions,
    description=N_("The categories of many texts, in their order. Nothing is stored."),
)
def classify_batch(choice: Chosen, batch: schemas.Batch) -> Response:
    archive = choice.named(batch.archive).one()
    model, articles = live_model(archive), batch.articles
    found = model.probabilities([each.text for each in articles], [each.title for each in articles])
    found = found.renamed(archive.category_name)
    answers = zip(
        found.categories, found.confidences, found.other_languages, found.tags, strict=True
    )
    predictions = [
        {
            "id": each.id,
            "predicted_category": name,
            "confidence": confidence,
            "other_language": language,
            "predicted_tags": tags,
        }
        for each, (name, confidence, language, tags) in zip(articles, answers, strict=True)
    ]
    return as_json({"predictions": predictions, "model_version": model.version})


@router.post(
    "/correct",
    response_model=schemas.Editable,
    description=N_(
        "Set an article's category as its editor. A list sets several, and an empty one none."
    ),
)
def correct(choice: Chosen, correction: schemas.Correction) -> Response:
    archive = choice.named(correction.archive).one()
    names = as_list(correction.category)
    return as_json(with_state(archive.correct(correction.id, *names, seen=correction.seen)))


@router.post(
    "/undo",
    response_model=schemas.Editable,
    description=N_("Take back an article's last correction."),
)
def undo(choice: Chosen, article: schemas.Named) -> Response:
    archive = choice.named(article.archive).one()
    return as_json(with_state(archive.undo_correction(article.id, article.seen)))


@router.get(
    "/review",
    response_model=schemas.Queue,
    responses=_NOT_READY,
    description=N_(
        "The unlabelled articles that would teach most. 202 means not `ready`: ask again soon."
    ),
)
def review(choice: Chosen, size: schemas.Size = 20, skip: schemas.Skipped = ()) -> Response:
    return _queue(choice.one().review_queue(size, skip, schemas.QUEUE_WAIT_SECONDS))


@router.get(
    "/doubts",
    response_model=schemas.Queue,
    responses=_NOT_READY,
    description=N_(
        "The editors' labels that the model doubts most. 202 means not `ready`: ask again soon."
    ),
)
def doubts(choice: Chosen, size: schemas.Size = 20) -> Response:
    return _queue(choice.one().doubted_labels(size, schemas.QUEUE_WAIT_SECONDS))


@router.post(
    "/analyze",
    response_model=list[WordAnalysis],
    description=N_("Each word's candidate roots, and its term under each strategy."),
)
def analyze(choice: Chosen, asked: schemas.ToAnalyze) -> Response:
    archive = choice.named(asked.archive).for_text(asked.text)
    words: list[dict[str, Any]] = [
        vars(word) | {"candidates": list(map(list, word.candidates))}
        for word in archive.analyze(asked.text, asked.strategy)
    ]
    return as_json(words)


@router.get(
    "/model",
    response_model=schemas.Models,
    description=N_("The live model's scores and leading terms, and the kept versions."),
)
def model(choice: Chosen) -> Response:
    archive = choice.one()
    live = live_model(archive)
    leading = {"leading_terms": live.leading_terms(), "leading_words": archive.leading_words(10)}
    return as_json({"report": archive.model_report(), **leading, "versions": archive.models()})


@router.get(
    "/health",
    response_model=schemas.Health,
    description=N_("200 while every archive can be searched, and 503 while one cannot."),
)
def health(choice: Chosen) -> Response:
    if not choice.is_open:
        return as_json({"status": "ok"} | _health_of(choice.one()))
    found = list(map(_health_of, choice.served))
    joined = {key: ",".join(each[key] for each in found) for key in ("index", "language")}
    counted = {"articles": sum(each["articles"] for each in found), "model_version": None}
    return as_json({"status": "ok", **joined, **counted, "archives": found})


def _queue(found: list[StoredArticle] | None) -> Response:
    ready, articles = found is not None, list(map(with_state, found or []))
    return as_json({"ready": ready, "articles": articles}, 200 if ready else 202)


def _health_of(archive: Archive) -> dict[str, Any]:
    total, live = archive.search(size=0, facets=())["total"], archive.model()
    described = {"index": archive.name, "language": archive.language, "articles": total}
    return described | {"model_version": live and live.version}
