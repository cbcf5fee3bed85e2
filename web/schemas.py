"""What the API takes and gives."""

from typing import Annotated, Any, Literal

from fastapi import Query as Parameter
from pydantic import BaseModel, Field, model_validator

from rootdex.classifier import Evidence, ModelReport
from rootdex.indexer import MAX_QUERY_CHARACTERS, ColumnSummary, Query, StoredArticle
from rootdex.indexer.readers import limits
from rootdex.web.choice import ARCHIVE_HELP
from rootdex.web.translation import N_
from rootdex.web.validation import unknown_name

QUEUE_WAIT_SECONDS = 1.5
MAX_HITS = 1000
MAX_FEW = 50
MAX_BATCH = 5000
MAX_ANALYZED_CHARACTERS = 100_000

ArticleId = Annotated[str, Field(min_length=1, max_length=limits.ID_BYTES)]
WholeNumber = Annotated[int, Field(ge=-(2**63), lt=2**63, strict=True)]
Text = Annotated[str, Field(max_length=limits.ARTICLE_CHARACTERS)]
Category = Annotated[str, Field(min_length=1, max_length=limits.CATEGORY_CHARACTERS)]
Categories = Annotated[list[Category], Field(max_length=limits.CATEGORIES)]
IdParameter = Annotated[ArticleId, Parameter(alias="id", description=N_("The article's id."))]
Size = Annotated[int, Parameter(ge=0, le=MAX_HITS, description=N_("How many articles to give."))]
FewSize = Annotated[int, Parameter(ge=1, le=MAX_FEW, description=N_("How many to give."))]
Typed = Annotated[
    str, Parameter(max_length=MAX_QUERY_CHARACTERS, description=N_("What has been typed so far."))
]
Skipped = Annotated[
    tuple[ArticleId, ...], Parameter(description=N_("An id to leave out. Repeat for more."))
]


class Filters(BaseModel):
    """The part of a search that the page and the API share. A form sends blanks for none."""

    q: str = Field("", description=N_('Words, "phrases" and operators. With none, all articles.'))
    archive: str = Field("", description=N_("Only this archive, where several are served."))
    category: list[str] = Field([], description=N_("Only this category. Repeat for more."))
    date_from: str = Field("", alias="from", description=N_("2025-07-23, 2025-07 or 2025."))
    date_to: str = Field("", alias="to", description=N_("The last day, month or year."))
    where: list[str] = Field(
        [], description=N_("FIELD=VALUE, on any other column. Repeat for more.")
    )
    labelled_by: Literal["", "editor", "model"] = Field("", description=N_("Who set the category."))
    sort: Literal["relevance", "newest", "oldest", "confidence"] = Field(
        "relevance", description=N_("`confidence` puts the least certain first.")
    )
    match: Literal["all", "any"] = Field("all", description=N_("Whether every word is needed."))
    after: str = Field("", description=N_("A result's `next`, for the page after it."))
    before: str = Field("", description=N_("A result's `previous`, for the page before it."))
    facet_search: str = Field("", description=N_("Lists only a column's values that contain this."))
    copies_of: str = Field("", description=N_("An article's id, for it and its copies."))

    def query(self, **options: Any) -> Query:
        return Query(
            self.q,
            filter(None, self.category),
            self.date_from.strip() or None,
            self.date_to.strip() or None,
            filter(None, self.where),
            self.labelled_by or None,
            self.sort,
            after=self.after or None,
            before=self.before or None,
            match=self.match,
            copies_of=self.copies_of or None,
            **options,
        )


class Search(Filters):
    size: int = Field(10, ge=0, le=MAX_HITS, description=N_("How many articles to give."))
    facet: list[str] = Field(
        ["topic"],
        description=N_(
            "What to count: `topic`, `labelled_by`, `date`, `tags` or any column. Repeat for more."
        ),
    )
    facet_size: int = Field(20, ge=1, description=N_("How many values to list for each column."))
    fold: bool = Field(False, description=N_("Whether copies of one story become one hit."))


class _Body(BaseModel, extra="forbid"):
    @model_validator(mode="before")
    @classmethod
    def _has_no_other_fields(cls, given: object) -> object:
        """As `extra` demands, but it names the field that was meant."""
        for name in given if isinstance(given, dict) else ():
            if name not in cls.model_fields:
                raise ValueError(unknown_name("field", name, cls.model_fields))
        return given


class _Addressed(_Body):
    archive: str = Field("", description=ARCHIVE_HELP)


class _Article(_Body):
    text: Text = Field(description=N_("The text."), examples=["Takım maçı son dakikada kazandı."])
    title: Text = Field("", description=N_("Its title, if it has one."))


class ToClassify(_Article, _Addressed):
    pass


class BatchArticle(_Article):
    id: ArticleId | WholeNumber | None = None


class Batch(_Addressed):
    articles: list[BatchArticle] = Field(
        max_length=MAX_BATCH,
        description=N_("Each has `text`, and may have `title` and `id`."),
        examples=[[{"id": "a1", "text": "Faizler düştü."}]],
    )


class ToAnalyze(_Addressed):
    text: str = Field(
        max_length=MAX_ANALYZED_CHARACTERS, description=N_("The text."), examples=["kitapları"]
    )
    strategy: str = Field(
        "",
        max_length=500,
        description=N_("Strategies, with commas between them."),
        examples=["lemma,longest+first4"],
    )


class Named(_Addressed):
    id: ArticleId = Field(description=N_("The article's id."), examples=["tr-001"])
    seen: str | None = Field(
        None,
        description=N_(
            "The `_state` of the article as it was shown. If its label has changed "
            "since, nothing is written."
        ),
    )


class Correction(Named):
    category: Category | Categories = Field(
        description=N_("A name, or a list of names."), examples=["spor"]
    )


class Prediction(BaseModel):
    predicted_category: str | None = Field(
        description="Null where no term is known, or the text is in another language."
    )
    confidence: float | None
    other_language: str | None = Field(description="Its code, if clearly not the archive's.")
    predicted_tags: list[str]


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


class Editable(StoredArticle):
    """A change to its label can carry `_state` as `seen`."""

    _state: str


class Queue(BaseModel):
    ready: bool
    articles: list[Editable]


class Related(BaseModel):
    articles: list[StoredArticle]


class Completions(BaseModel):
    queries: list[str]


class Columns(BaseModel):
    columns: list[ColumnSummary]


class Models(BaseModel):
    report: ModelReport = Field(description="The live model's held-out scores.")
    leading_terms: dict[str, list[list[str | float]]] = Field(description="Terms and weights.")
    leading_words: dict[str, list[list[str | float]]] = Field(description="Words and weights.")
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
    article: Editable | None = Field(None, description="As it stands, if `seen` was out of date.")
