"""Clauses that find a user's text in a keyword field in any letter case. It stays text."""

import re
import unicodedata

from rootdex.classifier.categories import MEETS, category_key
from rootdex.indexer.search.query import Clause

_LONGEST_PATTERN = 1000  # the engine's limit
_SYNTAX = re.compile(r'([.?+*|{}\[\]()"\\#@&<>~])')


def escaped(text: str) -> str:
    return _SYNTAX.sub(r"\\\1", text)


def with_key(field: str, key: str) -> list[Clause]:
    """In a field of `category_key`s. A capital I, here or there, meets both i and ı."""
    pattern = "".join(f"[{MEETS[each]}]" if each in MEETS else each for each in escaped(key))
    return [{"term": {field: key}}, *(_regexp(field, pattern) if pattern != escaped(key) else ())]


def with_spelling(field: str, text: str, rest: str = "") -> list[Clause]:
    """In a field of values as they were written. `rest` is a pattern for what follows the text."""
    letters = "".join(map(_cases, unicodedata.normalize("NFC", text.strip())))
    return _regexp(field, f" *{letters} *{rest}")


def _cases(letter: str) -> str:
    kinds = MEETS.get(category_key(letter), "")
    found = {letter, letter.lower(), letter.upper(), *kinds, *("İ" if "i" in kinds else "")}
    ways = sorted(each for each in found if len(each) == 1)
    return f"[{''.join(ways)}]" if ways[1:] else escaped(letter)


def _regexp(field: str, pattern: str) -> list[Clause]:
    fits = len(pattern.encode("utf-16-le", "replace")) <= 2 * _LONGEST_PATTERN
    return [{"regexp": {field: pattern}}] if fits else []
