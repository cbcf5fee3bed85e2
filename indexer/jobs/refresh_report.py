"""What `refresh` reports."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from rootdex.indexer.storage.model_registry import Version

if TYPE_CHECKING:
    from rootdex.classifier import Comparison, Level

Outcome = Literal["published", "unchanged", "rejected", "withdrawn", "superseded"]
Reason = Literal["guessing", "worse", "relabelled", "no_categories"]


@dataclass(frozen=True)
class WriteBack:
    model_version: str | None
    """The live model afterwards."""
    articles: int
    moved: int
    """Articles whose predicted category changed."""
    written: int
    """Those, and articles whose confidence, topic or roots had to change."""
    repaired: int
    moves: list[dict[str, Any]]
    """`from`, `to` and `articles`, the commonest first."""
    other_languages: dict[str, int]
    """Articles that are clearly in another language, by its code."""


@dataclass(frozen=True)
class RefreshReport(WriteBack):
    outcome: Outcome
    """What became of the new model. `rejected`: it failed the check. `withdrawn`: it repeats one
    that was rolled back from. `superseded`: another refresh published first."""
    dry_run: bool
    labelled: int
    holdout: int
    accuracy: float | None
    macro_f1: float | None
    previous_accuracy: float | None
    """The live model's when it was trained, on the labels of that time."""
    guess_accuracy: float | None
    reason: Reason | None
    """Why it was rejected."""
    comparisons: list["Comparison"]
    """With the live model, and then with the best one if that is another."""
    unlabelled: int
    """How many articles without a label the model learned from too."""
    levels: list["Level"]
    tags: dict[str, float | None] | None

    @classmethod
    def of(
        cls,
        written: WriteBack,
        new: Version,
        live: Version | None,
        outcome: Outcome,
        dry_run: bool = False,
        reason: Reason | None = None,
        comparisons: "list[Comparison] | None" = None,
    ) -> "RefreshReport":
        return cls(
            **vars(written),
            outcome=outcome,
            dry_run=dry_run,
            labelled=new.articles,
            holdout=new.holdout,
            accuracy=new.accuracy,
            macro_f1=new.macro_f1,
            previous_accuracy=live.accuracy if live else None,
            guess_accuracy=new.guess_accuracy,
            reason=reason,
            comparisons=comparisons or [],
            unlabelled=new.unlabelled,
            levels=new.levels,
            tags=new.tags,
        )
