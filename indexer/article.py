"""An article as the readers give it and the archive stores it."""

from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, cast
from unicodedata import normalize

# rootdex works these out. Found in an input file, they are an export's leftovers, not data.
DERIVED_FIELDS = frozenset(
    {
        "predicted_category",
        "predicted_tags",
        "confidence",
        "model_version",
        "other_language",
        "topic",
        "roots",
        "rootdex",
    }
)


@dataclass(slots=True)
class Article:
    id: str
    text: str
    title: str = ""
    categories: tuple[str, ...] = ()
    """The editor's labels as given, less surrounding spaces."""
    date: str | None = None
    """ISO 8601."""
    url: str | None = None
    corrected_at: str | None = None
    extra: dict[str, Any] = field(default_factory=dict)
    """Whatever else came in, as JSON values."""
    guessed_category: bool = field(default=False, compare=False)
    """It comes from a page's address or another's feed, and so may be none of an archive's."""
    is_partial: bool = field(default=False, compare=False)
    """It changes what it gives of a stored article, and erases nothing."""

    def __post_init__(self) -> None:
        if type(given := cast(Any, self.categories)) is not tuple:
            self.categories = (given,) if isinstance(given, str) and given else tuple(given or ())


@dataclass(slots=True)
class Withdrawal(Article):
    """An agency's notice that the story with this id must go. It has no text."""

    is_final: bool = True
    """If not, a later version brings the story back."""


def article_id(given: str | None, url: str | None, title: str, text: str) -> str:
    """The same for the same article on every run, so that indexing twice makes no copies."""
    return given or sha256(normalize("NFC", url or f"{title}\0{text}").encode()).hexdigest()[:24]
