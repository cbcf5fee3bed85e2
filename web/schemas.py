"""What the API takes and gives."""

from enum import StrEnum
from typing import Annotated, Any, Literal

from fastapi import Query as Parameter
from pydantic import BaseModel, ConfigDict, Field

from rootdex.classifier import Evidence, ModelReport
from rootdex.indexer import FACETS, Query, StoredArticle
from rootdex.indexer.readers import limits
from rootdex.web.choice import ARCHIVE_HELP

DOUBTS_WAIT_SECONDS = 1.5
MAX_HITS = 1000
MAX_BATCH = 5000
MAX_ANALYZED_CHARACTERS = 100_000

ArticleId = Annotated[str, Field(min_length=1, max_length=limits.ID_BYTES)]
WholeNumber = Annotated[int, Field(ge=-(2**63), lt=2**63, strict=True)]
Text = Annotated[str, Field(max_length=limits.ARTICLE_CHARACTERS)]
Category = Annotated[str, Field(min_length=1, max_length=limits.CATEGORY_CHARACTERS)]
Categories = Annotated[list[Category], Field(max_length=limits.CATEGORIES)]
IdParameter = Annotated[ArticleId, Parameter(alias="id", description="The article's id.")]
FacetName = StrEnum("FacetName", list(FACETS))  # type: ignore[misc]
Size = Annotated[int, Parameter(ge=0, le=MAX_HITS, description="How many articles to give.")]


class Filters(BaseModel):
    """The part of a search that the page and the API share. A form sends blanks for none."""

    q: str = Field("", description='Words, "phrases" and operators. With none, all articles.')
    archive: str = Field("", description="Only this archive, where several are served.")
    category: list[str] = Field([], description="Only this category. Repeat for more.")
    date_from: str = Field("", alias="from", description="2025-07-23, 2025-07 or 2025.")
    date_to: str = Field("", alias="to", description="The last day, month or year.")
    where: list[str] = Field([], description="FIELD=VALUE, on any other column. Repeat for more.")
    labelled_by: Literal["", "editor", "model"] = Field("", description="Who set the category.")
    sort: Literal["relevance", "newest", "oldest", "confidence"] = Field(
        "relevance", description="`confidence` puts the least certain first."
    )
    match: Literal["all", "any"] = Field("all", description="Whether every word is needed.")
    after: str = Field("", description="A result's `next`, for the page after it.")
    before: str = Field("", description="A result's `previous`, for the page before it.")

    def query(self, size: int, facets: tuple[str, ...]) -> Query:
        return Query(
            self.q,
            filter(None, self.category),
            self.date_from.strip() or None,
            self.date_to.strip() or None,
            filter(None, self.where),
            self.labelled_by or None,
            self.sort,
            size,
            self.after or None,
            self.before or None,
            facets,
            self.match,
        )


class Search(Filters):
    size: int = Field(10, ge=0, le=MAX_HITS, description="How many hits to give.")
    facet: list[FacetName] = Field(
        [FacetName("topic")], description="What to count. Repeat for more."
    )


class _Body(BaseModel):
    # A misspelt field would otherwise be ignored without a word.
    model_config = ConfigDict(extra="forbid")


class _Addressed(_Body):
    archive: str = Field("", description=ARCHIVE_HELP)


class _Article(_Body):
    text: Text = Field(examples=["Takım maçı son dakikada kazandı."])
    title: Text = ""


class ToClassify(_Article, _Addressed):
    pass


class BatchArticle(_Article):
    id: ArticleId | WholeNumber | None = None


class Batch(_Addressed):
    articles: list[BatchArticle] = Field(
        max_length=MAX_BATCH, examples=[[{"id": "a1", "text": "Faizler düştü."}]]
    )


class ToAnalyze(_Addressed):
    text: str = Field(max_length=MAX_ANALYZED_CHARACTERS, examples=["kitapları"])
    strategy: str = Field("", max_length=500, examples=["lemma,longest+first4"])


class Named(_Addressed):
    id: ArticleId = Field(examples=["tr-001"])


class Correction(Named):
    category: Category | Categories = Field(examples=["spor"])


class Prediction(BaseModel):
    predicted_category: str | None = Field(
        description="Null where no term is known, or the text is in another language."
    )
    confidence: float | None
    other_language: str | None = Field(description="Its code, if clearly not the archive's.")


class Explained(Prediction):
    runners_up: list[tuple[str, float]]
    terms_for: list[Evidence]
    terms_against: list[Evidence]
    model_version: str
    archive: str


class BatchPrediction(Prediction):
    id: str | int | None


class Predictions(BaseModel):
    predictions: list[BatchPrediction]
    model_version: str


class Doubts(BaseModel):
    ready: bool
    articles: list[StoredArticle]


class Models(BaseModel):
    report: ModelReport = Field(description="The live model's held-out scores.")
    leading_terms: dict[str, list[list[str | float]]] = Field(description="Terms and weights.")
    versions: list[dict[str, Any]]


class ArchiveHealth(BaseModel):
    index: str
    language: str
    articles: int
    model_version: str | None


class Health(ArchiveHealth):
    """Of several archives: names and languages with commas, all their articles, and no version."""

    status: Literal["ok"]
    archives: list[ArchiveHealth] = Field([], description="Each one's, where there are several.")


class Failure(BaseModel):
    error: str = Field(description="The cause, and what to do about it.")
