"""Words as an article writes them: `Ankara'da`, `F-16`, `T.C`, `kârı`.

The cluster indexes these forms untouched. Python alone says which words a form holds.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

from rootdex.analysis.language import Language
from rootdex.analysis.text.alphabet import (
    APOSTROPHES,
    HYPHENS,
    INVISIBLE,
    MAX_WORD_LENGTH,
    alphabet_of,
    ascii_table,
    has_dotless_i,
)


def _form_pattern(letter: str, either: str) -> str:
    """From the classes of a letter and of a letter or digit, which Java and Python spell apart."""
    marks = f"[\u0300-\u036f{INVISIBLE}]"
    run = f"{either}{{1,{MAX_WORD_LENGTH}}}+"
    joiners = (
        f"[.)]?['{APOSTROPHES}\x91-\x94]{{1,2}}+",  # the control codes are Windows' quotes
        f"[-&{HYPHENS}]",
        f"{marks}{{1,3}}+",
        "(?<=[0-9])[.,+](?=[0-9])",
        f"(?<={letter})(?<!{either}{either})[.](?={letter}(?!{either}))",  # T.C
    )
    return f"{run}(?:(?! )(?:{'|'.join(joiners)}){run}){{0,12}}+{marks}{{0,3}}+"


JAVA_FORM_PATTERN = _form_pattern(r"\p{L}", r"[\p{L}\p{N}]")
FORM = re.compile(_form_pattern(r"[^\W\d_]", r"[^\W_]"))

_JOINER = re.compile(r"([.)]?'+|[-&.,+])")
_THOUSANDS = re.compile(r"^[1-9]\d{0,2}(?:\.\d{3})+(?![\d.])")
_ACCENTED = re.compile("[âîûÂÎÛ\u0302]")
_SHORTEST_ACRONYM = 2


class Word(NamedTuple):
    spelling: str
    """With its case, less accents, punctuation and any ending that is set apart."""
    has_ending: bool = False
    """An apostrophe, a hyphen or a change of case shows where its ending starts: `LABen`."""
    is_coined: bool = False
    """It has punctuation inside, as `Kur'an` and `T.C` do, so no grammar applies to it."""
    is_accented: bool = False
    head: str = ""
    """Of a compound as a whole: what comes before its last part, which alone inflects."""


def words_in(language: Language, form: str) -> list[Word]:
    """The form's parts in order. Where there are several, the compound as a whole comes last."""
    if plain := _plain(language).fullmatch(form):
        stem, ending = plain.groups()
        if not ending or _is_apostrophe_ending(language, ending):
            return [Word(stem, bool(ending))]
    text = unicodedata.normalize("NFC", form).translate(_rewrites(language))
    first, *rest = _JOINER.split(text)
    parts, joiners = [Word(first)], [""]
    for joiner, piece in zip(rest[::2], rest[1::2], strict=True):
        last = parts[-1]
        if last.spelling and _is_ending(language, last, joiner, piece):
            parts[-1] = last._replace(has_ending=True)
        elif joiner in ".," and piece[:1].isdigit():
            parts[-1] = Word(last.spelling + joiner + piece)
        elif joiner == "." or ("'" in joiner and not piece.istitle()):
            parts[-1] = Word(last.spelling + piece, is_coined=True)
        else:
            parts.append(Word(piece))
            joiners.append(joiner if last.spelling[-1:].isdigit() and piece[:1].isdigit() else "")
    is_accented = bool(_ACCENTED.search(form))
    parts = [_finished(language, part, is_accented) for part in parts]
    if len(parts) > 1 and parts[-1].spelling:
        pieces = (part.spelling + joiner for part, joiner in zip(parts, joiners[1:], strict=False))
        head = "".join(pieces)
        parts.append(parts[-1]._replace(spelling=head + parts[-1].spelling, head=head))
    return [part for part in parts if part.spelling]


def lower(language: Language, spelling: str) -> str:
    if has_dotless_i(language):
        spelling = spelling.replace("I", "ı").replace("İ", "i")
    return spelling.lower()


def lower_cases(language: Language, spelling: str) -> set[str]:
    """A capital I may be either Turkish letter: IRAK, IMF."""
    return {lower(language, spelling), lower(language, spelling.replace("I", "i"))}


def folded(language: Language, spelling: str) -> str:
    """In lower case, as it is typed without the language's own letters."""
    spelling = lower(language, spelling)
    for letter, plain in _folding(language):  # far quicker than str.translate beyond ASCII
        spelling = spelling.replace(letter, plain)
    return spelling


def in_bulk(
    change: Callable[[Language, str], str], language: Language, words: list[str]
) -> list[str]:
    """`lower` or `folded` for each word, several times as quickly as word by word."""
    return change(language, "\n".join(words)).split("\n") if words else []


def stands_for(language: Language, typed: str, word: str) -> bool:
    """Both are in lower case. A plain letter may stand for the language's own, but not back."""
    pairs = zip(typed, word, folded(language, word), strict=False)
    return len(typed) == len(word) and all(letter in meant for letter, *meant in pairs)


def as_typed(form: str) -> str:
    """The form less the differences that no reader sees."""
    return form if form.isalnum() else unicodedata.normalize("NFC", form).translate(_UNSEEN)


_UNSEEN = str.maketrans(
    dict.fromkeys(APOSTROPHES + "\x91\x92\x93\x94", "'")
    | dict.fromkeys(HYPHENS, "-")
    | dict.fromkeys(INVISIBLE, "")
)


def _is_ending(language: Language, word: Word, joiner: str, piece: str) -> bool:
    if "'" not in joiner:
        return joiner == "-" and piece.lower() in language.hyphen_endings
    return word.has_ending or _is_apostrophe_ending(language, piece)


@lru_cache(maxsize=8192)
def _is_apostrophe_ending(language: Language, piece: str) -> bool:
    endings = language.apostrophe_endings
    if not endings.isdisjoint(lower_cases(language, piece)):
        return True
    # Endings chain without limit, so their start has to do. A capital starts a word: O'Neill.
    starts = (lower(language, piece[:length]) for length in range(2, len(piece)))
    return not piece.istitle() and any(start in endings for start in starts)


def _finished(language: Language, word: Word, is_accented: bool) -> Word:
    spelling = _THOUSANDS.sub(lambda number: number[0].replace(".", ""), word.spelling)
    capitals = next((at for at, letter in enumerate(spelling) if letter.islower()), 0)
    stem, ending = spelling[:capitals], spelling[capitals:]
    if capitals >= _SHORTEST_ACRONYM and stem.isupper() and _can_end(language, stem, ending):
        word, spelling = word._replace(has_ending=True), stem
    return word._replace(spelling=spelling, is_accented=is_accented)


def _can_end(language: Language, acronym: str, ending: str) -> bool:
    """An acronym is declined as it is spoken, which its last letter does not show."""
    if language.name_endings is None:
        return ending in language.apostrophe_endings
    return any(ending in language.name_endings(stem) for stem in (acronym.lower(), "a", "b"))


@cache
def _plain(language: Language) -> re.Pattern[str]:
    """The forms that need no rewriting: a word, and what may be its ending."""
    small = f"[a-z{language.own_letters}]"
    capital = f"[A-Z{language.own_letters.upper()}{'İ' if has_dotless_i(language) else ''}]"
    return re.compile(f"({capital}?{small}++|{capital}++|[0-9]++)(?:['’\x92]({small}++))?")


@cache
def _rewrites(language: Language) -> dict[int, str]:
    return {ord(old): new for old, new in alphabet_of(language).rewrites.items() if len(old) == 1}


@cache
def _folding(language: Language) -> list[tuple[str, str]]:
    own = [(chr(code), plain) for code, plain in ascii_table(language).items()]
    return [*own, *zip("âîû", "aiu", strict=True)]
