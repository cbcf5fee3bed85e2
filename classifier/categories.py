"""Which spellings are one category, and which of them is shown."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from rootdex.analysis.errors import RootdexError


class TooFewCategories(RootdexError):  # noqa: N818
    """There is nothing to tell apart."""


def category_key(name: str) -> str:
    """Equal for names that differ only in case or surrounding spaces.

    A capital I may stand for either Turkish letter (SAĞLIK, MAGAZIN), so all four count as one.
    """
    folded = unicodedata.normalize("NFC", name.strip()).casefold()
    return folded.replace("i\u0307", "i").replace("ı", "i")


def canonical_spellings(labels: Iterable[Sequence[str]]) -> dict[str, str]:
    """From each key to its commonest spelling, given each article's labels."""
    names: Counter[str] = Counter()
    for article in labels:
        names.update([name.strip() for name in as_names(article)])
    return commonest_spellings(names)


def commonest_spellings(counts: Counter[str]) -> dict[str, str]:
    """A tie goes to a spelling that is not all capitals, then to code point order."""
    spellings: dict[str, str] = {}
    for name in sorted(counts, key=lambda name: (-counts[name], name.isupper(), name)):
        if key := category_key(name):
            spellings.setdefault(key, name.strip())
    return spellings


def as_names(labels: Sequence[str]) -> tuple[str, ...]:
    """One article's labels. A bare string is one label, not a sequence of letters."""
    return (labels,) if isinstance(labels, str) else tuple(labels)
