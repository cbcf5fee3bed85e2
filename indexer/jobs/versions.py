"""Whether two articles are versions of one story, and which of them is the later."""

import re
from datetime import UTC, datetime
from typing import Literal

from rootdex.analysis.language import Language
from rootdex.analysis.text.forms import lower
from rootdex.indexer.article import Article, Withdrawal, article_id

Relation = Literal["same story", "other story", "unknown"]

# A feed's guid, a UUID or a hash names one story anywhere, unlike a row number.
_UNIQUE_ID = re.compile(r".*(?:[:/].|[0-9a-f]{8}-[0-9a-f]{4}-|[0-9a-f]{20})", re.IGNORECASE)
_WORD = re.compile(r"\w+")
_STEM_LENGTH = 5
# Of the shorter one's words. Unrelated articles of one section share more once in a hundred.
_SHARED_TEXT, _SHARED_TITLE = 0.45, 0.7


def relation(language: Language, old: Article, new: Article) -> Relation:
    """For two articles with one id."""
    has_same_moment = old.date == new.date and "T" in (new.date or "")
    if isinstance(old, Withdrawal) or isinstance(new, Withdrawal):
        return "same story"
    if (new.url and old.url == new.url) or has_same_moment or _UNIQUE_ID.match(new.id):
        return "same story"
    if is_similar(language, old, new) or not (old.text or old.title):
        return "same story"
    # With a title alone on either side, there is too little to tell, and no text to lose.
    return "other story" if old.text.strip() and new.text.strip() else "unknown"


def is_similar(language: Language, one: Article, other: Article) -> bool:
    """A retraction has little of its story, but names it."""
    if one.text == other.text != "" or one.title == other.title != "":
        return True
    wholes = [_stems(language, f"{each.title} {each.text}") for each in (one, other)]
    titles = [_stems(language, each.title) for each in (one, other)]
    return len(wholes[0] & wholes[1]) > _SHARED_TEXT * min(map(len, wholes)) or any(
        len(title) > 1 and len(title & whole) >= _SHARED_TITLE * len(title)
        for title, whole in zip(titles, reversed(wholes), strict=True)
    )


def outlasts(known: Article, new: Article) -> bool:
    """Whether what came first stands against `new`. Either may be a notice of withdrawal.

    A final notice beats anything. Otherwise the later one wins, and of two that are as old the
    one that came last.
    """
    is_final = [isinstance(each, Withdrawal) and each.is_final for each in (known, new)]
    return is_final[0] or (is_older(new, known) and not is_final[1])


def is_older(one: Article, other: Article) -> bool:
    """By revision, or else by date, which both must have. A bare day is as old as its hours."""
    if order := revision_order(one, other):
        return order < 0
    first, second = _moment(one.date), _moment(other.date)
    if not (first and second):
        return False
    if "T" in (one.date or "") and "T" in (other.date or ""):
        return first < second
    return first.date() < second.date()


def revision_order(one: Article, other: Article) -> int:
    """Negative if `one` is the earlier by the columns `version` or `updated`. 0 if unknown."""
    numbers = [str(each.extra.get("version")) for each in (one, other)]
    if all(n.isascii() and n.isdigit() and len(n) < 19 for n in numbers) and len(set(numbers)) > 1:
        return int(numbers[0]) - int(numbers[1])
    first, second = (_moment(str(each.extra.get("updated"))) for each in (one, other))
    return (first > second) - (first < second) if first and second else 0


def is_later(one: str | None, other: str | None) -> bool:
    """For two values of `corrected_at`. Any moment is later than none."""
    first, second = _moment(one), _moment(other)
    return bool(first and (not second or first > second))


def _moment(written: str | None) -> datetime | None:
    """The same moment can be written with any offset and precision."""
    try:
        found = datetime.fromisoformat(written or "")
    except ValueError:
        return None
    return found.replace(tzinfo=found.tzinfo or UTC)


def content_id(article: Article) -> str:
    """The id that it gets when it comes with no id and no URL."""
    return article_id(None, None, article.title, article.text)


def _stems(language: Language, text: str) -> set[str]:
    words = set(_WORD.findall(lower(language, text))) - language.stop_words
    return {word[:_STEM_LENGTH] for word in words}
