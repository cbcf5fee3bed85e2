"""Finds which column holds the text, the title, the category and so on."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import zip_longest

from rootdex.analysis.language import LANGUAGES, get_language
from rootdex.indexer.article import DERIVED_FIELDS
from rootdex.indexer.readers.options import ReadOptions
from rootdex.indexer.readers.records import BadRecordError

# In the form of `Language.column_names`.
_ENGLISH = {
    "body": "text body content | fulltext articletext articlebody newstext bodytext maintext "
    "postcontent",
    "story": "| article | news story document sentence",
    "summary": "description summary abstract | lead introtext standfirst excerpt subtitle",
    "title": "title headline | | posttitle",
    "category": "category categories | categoryname label labels | section | class | topic "
    "| categorytitle categoryid catid",
    "date": "date | published publishedat publisheddate publishdate publicationdate datepublished "
    "pubdate datepublish | postdate datetime createdat timestamp",
    "id": "id articleid newsid docid",
    "url": "url link | permalink",
    "corrected_at": "correctedat",
    "tags": "tags keywords",
    "language": "language lang",
    "status": "status state poststatus pubstatus publishstatus",
    # Values, and parts of names.
    "unpublished": "draft autodraft pending private future scheduled trash trashed deleted "
    "unpublished embargoed",
    "no_category": "uncategorized uncategorised unlabeled unlabelled unclassified nocategory",
    "holders": "train training test dev val valid validation data dataset corpus raw rawtexts "
    "texts news articles archive export",
    "published": "publi pubd posted issue release",
    "not_published": "modif updat edit download crawl scrap fetch import index expir down end "
    "until birth event checked",
}


def _names(*kinds: str) -> list[str]:
    """Those of every language, since a file's headings need not be in its articles' language."""
    tables = [_ENGLISH, *(get_language(code).column_names for code in LANGUAGES)]
    return [
        name
        for kind in kinds
        for rank in zip_longest(*(table.get(kind, "").split("|") for table in tables), fillvalue="")
        for name in " ".join(rank).split()
    ]


def listed_words(kind: str) -> frozenset[str]:
    return frozenset(_names(kind))


USUAL_NAMES = {"text": _names("body", "story", "summary")} | {
    role: _names(role)
    for role in ("title", "category", "date", "id", "url", "corrected_at", "summary", "tags")
}
_ANY_ROLE = frozenset().union(*USUAL_NAMES.values())
BODY_NAMES = listed_words("body")
NO_COLUMN = "none"


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """Lower-case ASCII letters and digits, so that `BAŞLIK` is `baslik`."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name).lower().replace("ı", "i"))


@lru_cache(maxsize=16)
def named_columns(options: ReadOptions) -> Mapping[str, str]:
    """The columns that the user has named, by role."""
    names = {role: getattr(options, f"{role}_column", None) for role in USUAL_NAMES}
    return {role: name for role, name in names.items() if name is not None}


def dropped_columns(names: Iterable[str]) -> frozenset[str]:
    """What rootdex worked out itself, if these are the columns of its own output."""
    present = set(names)
    is_ours = "predicted_category" in present or {"rootdex", "roots"} <= present
    return DERIVED_FIELDS if is_ours else frozenset()


def find_columns(names: Sequence[str], options: ReadOptions) -> dict[str, str]:
    """The column for each role that has one."""
    found: dict[str, str] = {}
    named = named_columns(options)
    for role, wanted in named.items():
        alike = (name for name in names if fold(name) == fold(wanted) != "")
        if (column := wanted if wanted in names else next(alike, None)) is not None:
            found[role] = column
    taken = {*found.values(), *dropped_columns(names)}
    free = {fold(name): name for name in reversed(names) if name not in taken}
    for role, usual in USUAL_NAMES.items():
        if role not in named and (match := next((name for name in usual if name in free), None)):
            column = free.pop(match)
            found[role] = match if match in names else column
    return found


def check_one_text(names: Sequence[str], options: ReadOptions) -> None:
    bodies = [name for name in names if fold(name) in BODY_NAMES]
    if len(bodies) > 1 and options.text_column is None and not dropped_columns(names):
        raise BadRecordError(
            f"The text could be in {' or '.join(map(repr, bodies))}. {listed(names)} "
            "Name one with --text-column."
        )


def listed(names: Iterable[str]) -> str:
    shown = [repr(name[:40]) for name in names]
    return f"The columns are {', '.join(shown[:40])}{' and more' if shown[40:] else ''}."


def is_usual_name(name: str) -> bool:
    return fold(name) in _ANY_ROLE
