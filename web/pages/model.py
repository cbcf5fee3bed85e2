"""The model's scores, and the held-out articles behind them."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from rootdex.classifier import ModelReport
from rootdex.web.choice import Chosen, live_model
from rootdex.web.rendering import page, scope_of
from rootdex.web.schemas import Category

_LEADING_WORDS = 8
_MATRIX_CATEGORIES = 30
_CONFUSIONS = 5
_HELD_OUT_SHOWN = 200

router = APIRouter()


@router.get("/model")
def model(request: Request, choice: Chosen) -> Response:
    archive = choice.first()
    live = live_model(archive)
    report, words = archive.model_report(), archive.leading_words(_LEADING_WORDS)
    rows = _rows(report)
    return page(
        request,
        "model",
        model=live,
        report=report,
        held=report["holdout"],
        rows=rows,
        words=words,
        confusions=_confusions(rows)[:_CONFUSIONS],
        in_matrix=rows[:_MATRIX_CATEGORIES],
        min_confidence=archive.min_confidence,
        versions=archive.models(),
        archive_name=archive.name,
        language=archive.language,
        scope=scope_of(request, archive),
    )


@router.get("/model/held-out")
def held_out(
    request: Request,
    choice: Chosen,
    category: Annotated[Category, Query()],
    predicted: Annotated[Category, Query()],
) -> Response:
    """One cell of the confusion matrix."""
    archive = choice.first()
    live_model(archive)
    cells = {row["name"]: row["predicted"] for row in _rows(archive.model_report())}
    return page(
        request,
        "held_out",
        category=category,
        predicted=predicted,
        count=cells.get(category, {}).get(predicted, 0),
        articles=archive.held_out(category, predicted, _HELD_OUT_SHOWN),
        language=archive.language,
        scope=scope_of(request, archive),
    )


def _rows(report: ModelReport) -> list[dict[str, Any]]:
    """The largest category first, each with what its held-out articles were predicted as."""
    scores, confusion = report["holdout"]["categories"], report["holdout"]["confusion"]
    rows: list[dict[str, Any]] = [
        {
            **scores[name],
            "name": name,
            "articles": report["category_sizes"].get(name, 0),
            "predicted": dict(zip(scores, counts, strict=True)),
        }
        for name, counts in zip(scores, confusion, strict=True)
    ]
    return sorted(rows, key=lambda row: -row["articles"])


def _confusions(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The commonest mistake first."""
    found = [
        {"category": row["name"], "predicted": name, "count": count, "of": row["support"]}
        for row in rows
        for name, count in row["predicted"].items()
        if count and name != row["name"]
    ]
    return sorted(found, key=lambda each: -each["count"])
