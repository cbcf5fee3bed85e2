"""The JSON API. Docstrings here are its OpenAPI description."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from rootdex.analysis import WordAnalysis
from rootdex.indexer import Archive, SearchResult, StoredArticle
from rootdex.web import schemas
from rootdex.web.choice import Chosen, Unnamed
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
def search(choice: Unnamed, asked: Annotated[schemas.Search, Query()]) -> Response:
    """Search by root. The answer is that of `rootdex search --json`."""
    searched = choice.named(asked.archive).searched()
    return as_json(searched.search(asked.query(asked.size, tuple(map(str, asked.facet)))))


@router.get("/article", response_model=StoredArticle)
def article(choice: Chosen, article_id: schemas.IdParameter) -> Response:
    """One article, with its category and the model's answer."""
    return as_json(choice.holding(article_id).article(article_id))


@router.post("/classify", response_model=schemas.Explained)
def classify(choice: Chosen, article: schemas.ToClassify) -> Response:
    """The category of one text, with the runners-up and the terms that decided it."""
    archive = choice.named(article.archive).for_text(f"{article.title}\n{article.text}")
    model = archive.require_model()
    found = archive.explain(article.text, article.title).to_dict()
    named = {"predicted_category": found.pop("category")}
    return as_json(named | found | {"model_version": model.version, "archive": archive.name})


@router.post("/classify/batch", response_model=schemas.Predictions)
def classify_batch(choice: Chosen, batch: schemas.Batch) -> Response:
    """The categories of many texts, in their order. Nothing is stored."""
    archive = choice.named(batch.archive).one()
    model, articles = archive.require_model(), batch.articles
    found = model.probabilities([each.text for each in articles], [each.title for each in articles])
    names = {name: archive.category_name(name) for name in model.categories}
    predictions = [
        {
            "id": each.id,
            "predicted_category": name and names[name],
            "confidence": confidence,
            "other_language": language,
        }
        for each, name, confidence, language in zip(
            articles, found.categories, found.confidences, found.other_languages, strict=True
        )
    ]
    return as_json({"predictions": predictions, "model_version": model.version})


@router.post("/correct", response_model=StoredArticle)
def correct(choice: Chosen, correction: schemas.Correction) -> Response:
    """Set an article's category as its editor. A list sets several, and an empty one none."""
    archive = choice.named(correction.archive).one()
    return as_json(archive.correct(correction.id, *as_list(correction.category)))


@router.post("/undo", response_model=StoredArticle)
def undo(choice: Chosen, article: schemas.Named) -> Response:
    """Take back an article's last correction."""
    return as_json(choice.named(article.archive).one().undo_correction(article.id))


@router.get("/doubts", response_model=schemas.Doubts, responses={202: {"model": schemas.Doubts}})
def doubts(choice: Chosen, size: schemas.Size = 20) -> Response:
    """The editors' labels that the model doubts most. 202 means not `ready`: ask again soon."""
    found = choice.one().doubted_labels(size, schemas.DOUBTS_WAIT_SECONDS)
    ready = found is not None
    return as_json({"ready": ready, "articles": found or []}, 200 if ready else 202)


@router.post("/analyze", response_model=list[WordAnalysis])
def analyze(choice: Chosen, asked: schemas.ToAnalyze) -> Response:
    """Each word's candidate roots, and its term under each strategy."""
    archive = choice.named(asked.archive).for_text(asked.text)
    words: list[dict[str, Any]] = [
        vars(word) | {"candidates": list(map(list, word.candidates))}
        for word in archive.analyze(asked.text, asked.strategy)
    ]
    return as_json(words)


@router.get("/model", response_model=schemas.Models)
def model(choice: Chosen) -> Response:
    """The live model's scores and leading terms, and the kept versions."""
    archive = choice.one()
    live = archive.require_model()
    versions = archive.models()
    return as_json(
        {"report": live.report, "leading_terms": live.leading_terms(), "versions": versions}
    )


@router.get("/health", response_model=schemas.Health)
def health(choice: Chosen) -> Response:
    """200 while every archive can be searched, and 503 while one cannot."""
    if not choice.is_open:
        return as_json({"status": "ok"} | _health_of(choice.one()))
    found = list(map(_health_of, choice.served))
    joined = {key: ",".join(each[key] for each in found) for key in ("index", "language")}
    counted = {"articles": sum(each["articles"] for each in found), "model_version": None}
    return as_json({"status": "ok", **joined, **counted, "archives": found})


def _health_of(archive: Archive) -> dict[str, Any]:
    total, live = archive.search(size=0, facets=())["total"], archive.model()
    described = {"index": archive.name, "language": archive.language, "articles": total}
    return described | {"model_version": live and live.version}
