"""Chooses among given languages, by letter sequences, since a headline has few function words."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from rootdex.analysis.errors import RootdexError
from rootdex.analysis.text.markup import strip_markup

# Each character costs a turn of a Python loop, and more than these change next to no answer.
_CHARACTERS_READ = 1000


def likeliest_languages(texts: Sequence[str], among: Sequence[str]) -> list[str | None]:
    """The likeliest of the codes for each text, or None where nothing in it speaks for any."""
    if not (texts and among):
        return [None] * len(texts)
    from py3langid.langid import RAW_FLOOR

    identifier = _identifier(frozenset(among))

    def likeliest(text: str) -> str | None:
        start = strip_markup(text).strip()[:_CHARACTERS_READ]
        code, score = identifier.classify(start)
        return code if score > RAW_FLOOR and any(map(str.isalpha, start)) else None

    return list(map(likeliest, texts))


@cache
def _identifier(codes: frozenset[str]) -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    if unknown := sorted(codes.difference(identifier.labels)):
        raise RootdexError(f"Unknown language {unknown[0]!r}. Give a two-letter code, such as es.")
    identifier.set_languages(codes)
    return identifier
