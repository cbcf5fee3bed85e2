"""Where each word stands in a text, so that a page can mark it.

The scanner keeps no places. So the text is cut at everything that is not a letter or digit, and
the scanner says which neighbouring pieces belong together, and what word they make.
"""

import re
from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from rootdex.analysis.language import Language
from rootdex.analysis.text.alphabet import alphabet_of
from rootdex.analysis.text.scanner import scan


class Span(NamedTuple):
    start: int
    end: int
    """After any ending written with the word, as in `Ankara'da`."""
    word: str
    """Normalised."""


def word_spans(language: Language, text: str) -> list[Span]:
    """The words of a text whose tags and entities are already gone, in order."""
    pieces = list(_piece_pattern(language).finditer(text))
    touching = {
        right.start(): (left[0], right[0], text[left.start() : right.end()])
        for left, right in pairwise(pieces)
        if " " not in text[left.end() : right.start()]
    }
    words = _words_of(language, (part for parts in touching.values() for part in parts))
    joined = {
        start
        for start, (left, right, both) in touching.items()
        if words[left] + words[right] != words[both]
    }
    places: list[tuple[int, int]] = []
    for piece in pieces:
        places.append((places.pop()[0] if piece.start() in joined else piece.start(), piece.end()))
    words = _words_of(language, (text[start:end] for start, end in places))
    return [Span(start, end, word) for start, end in places for word in words[text[start:end]]]


@cache
def _piece_pattern(language: Language) -> re.Pattern[str]:
    ignored = "".join(found for found, kept in alphabet_of(language).rewrites.items() if not kept)
    return re.compile(rf"[^\W_](?:[^\W_]|[{ignored}])*+")


def _words_of(language: Language, texts: Iterable[str]) -> dict[str, list[str]]:
    distinct = list(set(texts))
    table, ids, offsets = scan(language, distinct)
    names = table.words()
    words = [names[number] for number in ids.tolist()]
    bounds = pairwise(offsets.tolist())
    return {text: words[start:end] for text, (start, end) in zip(distinct, bounds, strict=True)}
