"""Looks at the columns that got no role, for a date of publication or text that is not searched."""

import re
from typing import Any

from rootdex.indexer.readers import dates
from rootdex.indexer.readers.columns import fold, listed_words

_PUBLISHED = re.compile("|".join(sorted(listed_words("published"))))
_NOT_PUBLISHED = re.compile("|".join(sorted(listed_words("not_published"))))
_SEPARATED = re.compile(r"\d\D.*\d")
_LONG_TEXT_WORDS = 40


def date_columns(others: dict[str, Any], language: str | None) -> list[str]:
    """A bare number does not count, since it may be anything."""
    return [
        name
        for name, value in others.items()
        if isinstance(written := _written(value), str)
        and _SEPARATED.search(written[:40])
        and not (
            written.replace(".", "", 1).isdigit() or len(written.split()) > 7 or "://" in written
        )
        and re.search(r"(?:19|20)\d\d", written)
        and dates.readings(written.strip(), language)
    ]


def publication_date(candidates: list[str]) -> str | None:
    """The one whose name says so, or else the only one whose name does not say otherwise."""
    likely = [name for name in candidates if not _NOT_PUBLISHED.search(fold(name))]
    named = [name for name in likely if _PUBLISHED.search(fold(name))]
    return named[0] if named else likely[0] if len(likely) == 1 else None


def text_columns(others: dict[str, Any], text: str) -> list[str]:
    return [
        name
        for name, value in others.items()
        if type(value) is str and value.count(" ") > _LONG_TEXT_WORDS and value[:100] not in text
    ]


def _written(value: Any) -> Any:
    return value.isoformat() if hasattr(value, "isoformat") else value
