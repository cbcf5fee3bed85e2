"""The parts of a strategy. A step that cuts a root holds its token-filter form beside it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from rootdex.analysis.language import Language
from rootdex.analysis.morphology import WordClass
from rootdex.analysis.text.alphabet import ascii_table

Filter = dict[str, Any]

_MOST_LEMMAS, _WORDS_AT_ONCE = 400_000, 4000
_lemmas: dict[Language, dict[str, str]] = {}


def _snowball(language: Language, words: Sequence[str]) -> list[str]:
    from Stemmer import Stemmer

    stems: list[str] = Stemmer(language.name.lower(), maxCacheSize=0).stemWords(words)
    return stems


def _lemma(language: Language, words: Sequence[str]) -> list[str]:
    """Remembers them, since `index` asks for its analyzer, its vocabulary and its root fields."""
    known = _lemmas.setdefault(language, {})
    # In pieces, so that threads which ask at once share the work.
    for start in range(0, len(words), _WORDS_AT_ONCE):
        piece = dict.fromkeys(words[start : start + _WORDS_AT_ONCE])
        if new := [word for word in piece if word not in known]:
            readings = language.morphology().lemmas(new)
            known.update(zip(new, [each.root for each in readings], strict=True))
    if len(known) > _MOST_LEMMAS:
        _lemmas[language] = {}  # not emptied, since other threads may be reading it
    return list(map(known.__getitem__, words))


def _by_length(pick: Callable[..., str]) -> Callable[[Language, Sequence[str]], list[str]]:
    return lambda language, words: [
        pick([reading.root for reading in readings], key=len)
        for readings in language.morphology().readings(words)
    ]


@dataclass(frozen=True)
class Base:
    roots: Callable[[Language, Sequence[str]], list[str]]
    filters: Callable[[Language], list[Filter]] | None = None
    """None where the base needs the lexicon, which `lexicon_filters` compiles."""
    keeps_word: bool = False
    """The root is the word itself."""
    prefers_short: bool = False
    """Of a word's possible stems, the shortest is meant."""
    prefers_common: bool = False
    """The likeliest is meant, so rare stems and the exact endings hardly matter."""
    may_empty: bool = False
    """It can leave nothing of a word."""


BASES = {
    "surface": Base(lambda language, words: list(words), lambda language: [], keeps_word=True),
    "longest": Base(_by_length(max)),
    "shortest": Base(_by_length(min), prefers_short=True),
    "lemma": Base(_lemma, prefers_common=True),
    "snowball": Base(
        _snowball,
        lambda language: [{"type": "snowball", "language": language.name.title()}],
        may_empty=True,
    ),
}


def bases_of(language: Language) -> list[str]:
    return [name for name, base in BASES.items() if base.filters or language.load_morphology]


WORD_CLASSES: dict[str, frozenset[WordClass]] = {
    "nouns": frozenset({"noun", "name", "acronym"}),
    "content": frozenset({"noun", "name", "acronym", "verb", "adjective"}),
}


@dataclass(frozen=True)
class Cut:
    """Both take the language and the number in the step's name, if it has one."""

    apply: Callable[[Language, int, list[str]], list[str]]
    filter: Callable[[Language, int], Filter]
    may_empty: bool = False
    keeps_prefix: bool = False
    """The term is as many first letters as the number says."""
    before_lookup: bool = False
    """In the cluster it runs before a word's root is looked up, so that spellings meet."""


def _translated(roots: list[str], table: dict[int, str]) -> list[str]:
    joined = " ".join(roots)
    for code, replacement in table.items():  # far quicker than str.translate beyond ASCII
        joined = joined.replace(chr(code), replacement)
    return joined.split(" ") if roots else []


def without_own_letters(language: Language, words: list[str]) -> list[str]:
    return _translated(words, ascii_table(language))


def replacing(pattern: str, replacement: str) -> Filter:
    return {"type": "pattern_replace", "pattern": pattern, "replacement": replacement}


# In the order that they apply.
CUTS = {
    "consonants": Cut(
        lambda language, _, roots: _translated(roots, dict.fromkeys(map(ord, language.vowels), "")),
        lambda language, _: replacing(f"[{language.vowels}]", ""),
        may_empty=True,
    ),
    "firstN": Cut(
        lambda _, length, roots: [root[:length] for root in roots],
        # Not `truncate`, which skips the words that a table has rooted.
        lambda _, length: replacing(f"^(.{{{length}}}).+", "$1"),
        keeps_prefix=True,
    ),
    "ascii": Cut(
        lambda language, _, roots: without_own_letters(language, roots),
        lambda language, _: {"type": "asciifolding"},
        before_lookup=True,
    ),
}
