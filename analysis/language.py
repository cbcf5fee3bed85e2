"""A language as data, and the registry of languages."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass
from importlib import import_module

from rootdex.analysis.errors import RootdexError
from rootdex.analysis.morphology import Morphology

LANGUAGES = {
    "tr": "rootdex.analysis.turkish",
    "eu": "rootdex.analysis.basque",
    "es": "rootdex.analysis.spanish",
}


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
    months: tuple[str, ...]
    """In lower-case ASCII, without any ending that a date may replace."""
    column_names: Mapping[str, str]
    """For each role, what files call its column, in lower-case ASCII and the likeliest first.
    Also the other kinds of word that readers/columns.py lists, such as those for no category.
    A `|` parts names that are surer from those that are less so."""
    search_strategy: str
    model_strategy: str
    """The defaults of an index and of a model."""
    analysis_version: int = 1
    """Raise it whenever a word would get another term. Indexes of an older one are rebuilt."""
    load_morphology: Callable[[], Morphology] | None = None
    """Gives the same object each time. A language without one has `surface` and `snowball`."""
    common_stems: int | None = None
    """How many of the morphology's first stems `lemma` always lists. None for all of them."""
    sure_endings: int = 300
    """How many of its first endings the cluster also cuts from a word with no listed stem."""
    hyphen_endings: frozenset[str] = frozenset()
    """Case endings that are written after a hyphen, as in `EAJ-ren`, and are not words."""
    apostrophe_endings: frozenset[str] = frozenset()
    """How the endings begin that are written after an apostrophe, as in `Ankara'da`."""
    name_endings: Callable[[str], Container[str]] | None = None
    """From a name's stem to the endings that are written straight after it, as in `Trumpi`.
    None where an apostrophe is the rule."""
    number_words: frozenset[str] = frozenset()
    question_words: frozenset[str] = frozenset()
    """Stop words that a search still has to match. An answer seldom repeats every word of its
    question, so a question should get the nearest articles, and not the chance few that do."""
    other_names: tuple[str, ...] = ()
    """What a column may call the language, in lower-case ASCII."""
    writes_year_first: bool = False
    """Whether 24/02/03 may be a day of 2024."""

    @property
    def listed_endings(self) -> list[str]:
        """Each with its joiner. They are endings in any case: `EAJ-Ren`, `Ankara'Nın`."""
        after_hyphen = (f"-{ending}" for ending in self.hyphen_endings)
        return sorted([*after_hyphen, *(f"'{ending}" for ending in self.apostrophe_endings)])

    def morphology(self) -> Morphology:
        if self.load_morphology is None:
            raise RootdexError(
                f"rootdex has no morphology for {self.name.title()}. Use a strategy on surface or "
                "snowball, with no word-class step."
            )
        return self.load_morphology()


def get_language(code: str) -> Language:
    if code not in LANGUAGES:
        raise RootdexError(f"Unknown language {code!r}. Use one of: {', '.join(LANGUAGES)}.")
    language: Language = import_module(LANGUAGES[code]).LANGUAGE
    return language
