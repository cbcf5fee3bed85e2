"""What a word is: the tables that Python, the cluster's analyzer and the ingest script all read.

Text goes through four stages. Markup is removed (see `markup`), `rewrites` are applied, words are
cut out as `word_pattern` describes, and each is lower-cased and cut at `MAX_WORD_LENGTH`.
"""

import unicodedata
from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from rootdex.analysis.language import Language

MAX_WORD_LENGTH = 64

OTHER, DIGIT, UPPER, LOWER = range(4)
"""Kinds of character. Letters with no case count as LOWER."""

# Closing quotes too, since a suffix follows them in the same way: "Yol"un.
APOSTROPHES = '’‘‛´`ʼʻʹʾʿˈ′＇"”»'
HYPHENS = "\u2010\u2011"
INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
_MARKS = (range(0x300, 0x370), range(0x64B, 0x653), range(0x202A, 0x202F), range(0x2066, 0x206A))
_FOLDED_BLOCKS = (
    range(0xAA, 0x2B9), range(0x386, 0x500), range(0x1D00, 0x1DC0), range(0x1E00, 0x1F00),
    range(0x2071, 0x209D), range(0x2126, 0x2185), range(0x2C60, 0x2C80), range(0xA722, 0xA800),
    range(0xFB00, 0xFB07), range(0xFF10, 0xFF5B),
)  # fmt: skip
_SPELLED_OUT = {"ß": "ss", "æ": "ae", "œ": "oe", "ð": "d", "þ": "th", "ə": "e", "ŋ": "n"}
# Romanian ș and Czech-style ǧ are typed for ş and ğ.
_LOOKALIKE_MARKS = {"\u0326": "\u0327", "\u030c": "\u0306"}


@dataclass(frozen=True, eq=False)
class Alphabet:
    rewrites: dict[str, str]
    """From a character, or a letter and a combining mark, to what stands for it. Case is kept."""
    kinds: NDArray[np.uint8]
    """By UTF-16 code unit, for rewritten text."""
    lower: NDArray[np.uint16]
    """By UTF-16 code unit."""


def has_dotless_i(language: Language) -> bool:
    return "ı" in language.own_letters


@cache
def alphabet_of(language: Language) -> Alphabet:
    lower = np.arange(0x10000, dtype=np.uint32)
    characters = lower.view("U1")
    letters = np.strings.isalpha(characters)
    kinds = np.where(letters, LOWER, OTHER).astype(np.uint8)
    kinds[letters & np.strings.isupper(characters)] = UPPER
    kinds[ord("0") : ord("9") + 1] = DIGIT
    cased = np.flatnonzero(letters & np.strings.istitle(characters))
    lower[cased] = [ord(chr(code).lower()[0]) for code in cased]
    if has_dotless_i(language):
        lower[ord("I")] = ord("ı")
    return Alphabet(_rewrites(language), kinds, lower.astype(np.uint16))


def word_pattern(language: Language) -> str:
    """A Java regex whose first group is a word, and whose rest is the ending written after it."""
    letter = r"[\p{L}&&[\x00-\uffff]]"
    lower = r"[\p{L}&&\P{Lu}&&[\x00-\uffff]]"
    upper = r"[\p{Lu}&&[\x00-\uffff]]"
    inside = r"[a-z0-9\p{L}&&[\x00-\uffff]]"
    word = f"{inside}++(?:(?<=[0-9])[.,][0-9]{inside}*+)*+"
    endings = [
        f"[.)]?'++{lower}{letter}*+",  # Ankara'da, A.Ş.'nin
        f"(?<!{lower})'++{upper}++(?!{letter})",  # ANKARA'DA, but not O'Neill
    ]
    if listed := "|".join(language.listed_endings):
        endings.append(f"(?:{_in_any_case(language, listed)})(?!{inside})")
    return f"({word})(?:(?=[-.)'])(?:{'|'.join(endings)}))*+"


def _in_any_case(language: Language, pattern: str) -> str:
    """Java's own flag for that takes the dotted and the dotless i for one letter."""
    capitals = {"i": "İ"} if has_dotless_i(language) else {}
    return "".join(f"[{c}{capitals.get(c, c.upper())}]" if c.isalpha() else c for c in pattern)


@cache
def ascii_table(language: Language) -> dict[int, str]:
    """For `str.translate`. Normalised words have no other Latin letters beyond ASCII."""
    return {ord(letter): _plain_letter(letter) for letter in language.own_letters}


def _rewrites(language: Language) -> dict[str, str]:
    own = set(language.own_letters + language.own_letters.upper())
    if has_dotless_i(language):
        own.add("İ")

    def with_mark(base: str, mark: str) -> str:
        if base == "I" and "İ" in own:
            return "İ"  # Î and Í are accented forms of the dotted letter
        composed = unicodedata.normalize("NFC", base + _LOOKALIKE_MARKS.get(mark, mark))
        return composed if composed in own else base

    rewrites = {chr(code): "" for code in chain(*_MARKS)} | dict.fromkeys(INVISIBLE, "")
    for character in map(chr, chain(*_FOLDED_BLOCKS)):
        parts = unicodedata.normalize("NFKD", character)
        if len(parts) > 1 and unicodedata.combining(parts[1]) and character.isalpha():
            plain = with_mark(parts[0], parts[1])
            if plain != parts[0]:
                rewrites[parts[:2]] = plain
            parts = plain
        if character.isalpha() or character.isdecimal():
            plain = "".join(part if part in own else _plain_letter(part) for part in parts)
            if plain != character:
                rewrites[character] = plain
    rewrites |= dict.fromkeys(APOSTROPHES, "'") | dict.fromkeys(HYPHENS, "-")
    # Windows text that was once read as Latin-1 has control codes for its punctuation.
    for code in range(0x80, 0xA0):
        if (meant := bytes([code]).decode("cp1252", "ignore")) in rewrites:
            rewrites[chr(code)] = rewrites[meant]
    return rewrites


def _plain_letter(character: str) -> str:
    """A Latin letter as ASCII. Other scripts stay, and marks go."""
    if character.isascii():
        return character
    if not character.isalpha() or character in APOSTROPHES:
        return ""
    name = unicodedata.name(character.lower()[0], "")
    if not name.startswith("LATIN"):
        return character
    # Unicode names the letter underneath: LATIN SMALL LETTER O WITH STROKE.
    plain = _SPELLED_OUT.get(character.lower()) or name.split(" WITH ")[0].split()[-1][0].lower()
    return plain.upper() if character.isupper() else plain
