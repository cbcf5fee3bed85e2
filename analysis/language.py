"""A language as data, and the registry of languages."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from rootdex.analysis.errors import RootdexError
from rootdex.analysis.morphology import Morphology

LANGUAGES = {"tr": "rootdex.analysis.turkish", "eu": "rootdex.analysis.basque"}


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    name: str
    """In English. Snowball and Lucene know the language by this name."""
    own_letters: str
    """Lower-case letters beyond ASCII that normalisation keeps. Other accents are dropped."""
    vowels: str
    code_page: str
    """The Windows encoding of the language's older files."""
    stop_words: frozenset[str]
    morphology: Callable[[], Morphology]
    """Loads the morphology on first use, and gives the same object afterwards."""
    hyphen_endings: frozenset[str] = frozenset()
    """Case endings that are written after a hyphen, as in `EAJ-ren`, and are not words."""


def get_language(code: str) -> Language:
    if code not in LANGUAGES:
        raise RootdexError(f"Unknown language {code!r}. Use one of: {', '.join(LANGUAGES)}.")
    language: Language = import_module(LANGUAGES[code]).LANGUAGE
    return language
