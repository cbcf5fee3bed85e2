"""The JSON API. Docstrings here are its OpenAPI description."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from rootdex.analysis import WordAnalysis
from rootdex.indexer import SearchResult, StoredArticle
from rootdex.web import schemas
from rootdex.web.rendering import as_json, as_list

FAILURES = {
    400: "The search or change makes no sense.",
    401: "The token is missing or wrong.",
    403: "The request names another host, or comes from another site.",
    404: "There is no such article.",
    409: "The archive has no model yet.",
    413: "The request is too large.",
    422: "A parameter or the body is not valid.",
    502: "The cluster refused the request.",
    503: "The cluster is down, or the archive is missing or write-blocked.",
}

router = APIRouter(
    prefix="/api",
    responses={
        status: {"model": schemas.Failure, "description": text} for status, text in FAILURES.items()
    },
)


@router.get("/search", response_model=SearchResult)
def search(archive: schemas.Served, asked: Annotated[schemas.Search, Query()]) -> Response:
    """Search by root. The answer is that of `rootdex search --json`."""
    return as_json(archive.search(asked.query(asked.size, tuple(map(str, asked.facet)))))


@router.get("/article", response_model=StoredArticle)
def article(archive: schemas.Served, article_id: schemas.IdParameter) -> Response:
    """One article, with its category and the model's answer."""
    return as_json(archive.article(article_id))


@router.post("/classify", response_model=schemas.Explained)
def classify(archive: schemas.Served, article: schemas.ToClassify) -> Response:
    """The category of one text, with the runners-up and the terms that decided it."""
    model = archive.require_model()
    found = archive.explain(article.text, article.title).to_dict()
    named = {"predicted_category": found.pop("category")}
    return as_json(named | found | {"model_version": model.version})


@router.post("/classify/batch", response_model=schemas.Predictions)
def classify_batch(archive: schemas.Served, batch: schemas.Batch) -> Response:
    """The categories of many texts, in their order. Nothing is stored."""
    model, articles = archive.require_model(), batch.articles
    found = model.probabilities([each.text for each in articles], [each.title for each in articles])
    names = {name: archive.category_name(name) for name in model.categories}
    predictions = [
        {"id": each.id, "predicted_category": name and names[name], "confidence": confidence}
        for each, name, confidence in zip(
            articles, found.categories, found.confidences, strict=True
        )
    ]
    return as_json({"predictions": predictions, "model_version": model.version})


@router.post("/correct", response_model=StoredArticle)
def correct(archive: schemas.Served, correction: schemas.Correction) -> Response:
    """Set an article's category as its editor. A list sets several, and an empty one none."""
    return as_json(archive.correct(correction.id, *as_list(correction.category)))


@router.post("/undo", response_model=StoredArticle)
def undo(archive: schemas.Served, article: schemas.Named) -> Response:
    """Take back an article's last correction."""
    return as_json(archive.undo_correction(article.id))


@router.get("/doubts", response_model=schemas.Doubts, responses={202: {"model": schemas.Doubts}})
def doubts(archive: schemas.Served, size: schemas.Size = 20) -> Response:
    """The editors' labels that the model doubts most. 202 means not `ready`: ask again soon."""
    found = archive.doubted_labels(size, schemas.DOUBTS_WAIT_SECONDS)
    ready = found is not None
    return as_json({"ready": ready, "articles": found or []}, 200 if ready else 202)


@router.post("/analyze", response_model=list[WordAnalysis])
def analyze(archive: schemas.Served, asked: schemas.ToAnalyze) -> Response:
    """Each word's candidate roots, and its term under each strategy."""
    words: list[dict[str, Any]] = [
        vars(word) | {"candidates": list(map(list, word.candidates))}
        for word in archive.analyze(asked.text, asked.strategy)
    ]
    return as_json(words)


@router.get("/model", response_model=schemas.Models)
def model(archive: schemas.Served) -> Response:
    """The live model's scores and leading terms, and the kept versions."""
    live = archive.require_model()
    versions = archive.models()
    return as_json(
        {"report": live.report, "leading_terms": live.leading_terms(), "versions": versions}
    )


@router.get("/health", response_model=schemas.Health)
def health(archive: schemas.Served) -> Response:
    """200 while the archive can be searched, and 503 while it cannot."""
    total, live = archive.search(size=0, facets=())["total"], archive.model()
    described = {"index": archive.name, "language": archive.language, "articles": total}
    return as_json({"status": "ok"} | described | {"model_version": live and live.version})
