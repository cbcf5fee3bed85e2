"""Which spellings are one category, and which of them is shown."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from rootdex.analysis.errors import RootdexError

SEPARATOR = "/"
"""Between a section and its sub-section."""
_LEAST_LIKENESS = 0.6
_ACCENTS = re.compile("[\u0300-\u036f]")
MEETS = {"i": "iI", "ı": "ıI", "I": "iıI"}
"""The letters of a key that each can stand for. Any other stands only for itself."""


class TooFewCategories(RootdexError):  # noqa: N818
    """There is nothing to tell apart."""


def category_key(name: str) -> str:
    """The name without case or surrounding spaces.

    A capital I stays, since it may be either small letter: SAĞLIK is sağlık, MAGAZIN is magazin.
    """
    parts = unicodedata.normalize("NFC", name.strip()).split("I")
    return "I".join(part.casefold().replace("i\u0307", "i") for part in parts)


def loose_key(key: str) -> str:
    """Equal for keys that differ only in their kinds of i."""
    return key.replace("I", "i").replace("ı", "i")


def keys_meet(one: str, other: str) -> bool:
    """Whether the names may differ only in case."""
    return len(one) == len(other) and all(
        b in MEETS.get(a, a) for a, b in zip(one, other, strict=True)
    )


class CategoryKeys:
    """The keys of some categories, to look others up in."""

    def __init__(self, keys: Iterable[str] = ()) -> None:
        self._alike: dict[str, list[str]] = defaultdict(list)
        for key in keys:
            self._alike[loose_key(key)].append(key)

    def meeting(self, key: str) -> list[str]:
        return [each for each in self._alike.get(loose_key(key), ()) if keys_meet(key, each)]

    def find(self, key: str) -> str:
        """The key of its category, or itself. Where I could be either, it is ı, as in Turkish."""
        found = self.meeting(key)
        return key if key in found else max(found, default=key)

    def add(self, key: str) -> None:
        """Its small letters settle the capital Is of the category that it joins."""
        known, alike = self.find(key), self._alike[loose_key(key)]
        if known in alike:
            alike.remove(known)
        alike.append("".join(b if a == "I" else a for a, b in zip(known, key, strict=True)))


def canonical_spellings(
    labels: Iterable[Sequence[str]], known: dict[str, str] | None = None
) -> dict[str, str]:
    """From each category's key to its commonest spelling, or to the one that is `known`."""
    names: Counter[str] = Counter()
    for article in labels:
        names.update([name.strip() for name in as_names(article)])
    return commonest_spellings(names, known)


def commonest_spellings(
    counts: Counter[str], known: dict[str, str] | None = None
) -> dict[str, str]:
    """A tie goes to a spelling that is not all capitals, then to code point order."""
    own = {name: key for name in counts if (key := category_key(name))}
    keys = CategoryKeys(known or ())
    for key in sorted(set(own.values()), key=lambda key: (key.count("I"), key)):
        keys.add(key)

    def rank(name: str) -> tuple[int, int, bool, str]:
        # SINIR cannot name either of sınır and sinir, however common it is.
        return len(keys.meeting(own[name])), -counts[name], name.isupper(), name

    spellings = {keys.find(key): name for key, name in (known or {}).items()}
    for name in sorted(own, key=rank):
        spellings.setdefault(keys.find(own[name]), name.strip())
    return spellings


def merged_names(
    names: Sequence[str], name_of: Callable[[str], str]
) -> tuple[list[str], list[int]]:
    """The distinct present names, and the place among them of each earlier one."""
    found: dict[str, int] = {}
    places = [found.setdefault(name_of(name), len(found)) for name in names]
    return list(found), places


def parents_of(name: str) -> list[str]:
    """The sections that a sub-section lies in, the outermost first."""
    ends = (at for at, letter in enumerate(name) if letter == SEPARATOR)
    return [name[:end].rstrip() for end in ends if name[:end].strip(f" {SEPARATOR}")]


def nearest(name: str, known: Iterable[str]) -> str | None:
    """The known name that was likeliest meant: one with a slip or other accents, or a sub-section
    given without its parent. None if none is close."""
    from rapidfuzz.distance.OSA import normalized_similarity

    typed = _bare(name)

    def closeness(other: str) -> tuple[float, float]:
        forms = (_bare(other), _bare(other).rpartition(SEPARATOR)[2])
        likeness = max(normalized_similarity(typed, form) for form in forms)
        if len(typed) > 2 and forms[0].startswith(typed):
            likeness = max(likeness, _LEAST_LIKENESS)
        return likeness, normalized_similarity(category_key(name), category_key(other))

    best = max(sorted(known), key=closeness, default=None)
    return best if best and closeness(best)[0] >= _LEAST_LIKENESS else None


def without_accents(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFD", text)).replace("ı", "i")


def _bare(name: str) -> str:
    return without_accents(loose_key(category_key(name)))


def as_names(labels: Sequence[str]) -> tuple[str, ...]:
    """One article's labels. A bare string is one label, not a sequence of letters."""
    return (labels,) if isinstance(labels, str) else tuple(labels)
