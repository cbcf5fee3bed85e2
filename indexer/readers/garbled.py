"""Repairs text that was decoded wrongly, by another program or in a file of mixed encodings."""

import re
from functools import cache
from typing import Any

from rootdex.analysis.language import LANGUAGES, get_language

_ICELANDIC, _TURKISH = "ðýþÐÝÞ", "ğışĞİŞ"
_TO_TURKISH = str.maketrans(_ICELANDIC, _TURKISH)
# What UTF-8 leaves when it is read as a Windows code page. Looking for single characters in turn
# is many times as quick as a regex, and spares nearly all text the repair.
_UTF8_SIGNS = "ÂÃÄÅ€\x80‚"
_SIGNS = _UTF8_SIGNS + _ICELANDIC
_SURER_SIGN = re.compile("[ÃÄÅ][^\0-\x7f]|Â[\xa0-\xbf]|â[€\x80‚]")


def may_be_garbled(text: str) -> bool:
    return any(map(text.__contains__, _UTF8_SIGNS)) and bool(_SURER_SIGN.search(text))


def restored(text: str) -> str:
    """With any UTF-8 that was read as a Windows code page put right."""
    if not may_be_garbled(text):
        return text
    import ftfy

    # ftfy takes a lone `ÅŸ` or `ÄŸ` for a possible word, which in our languages it is not.
    pattern, letters = _garbled_letters()
    return pattern.sub(lambda found: letters[found[0]], ftfy.fix_encoding(text))


def repaired(fields: dict[str, Any], language: str | None) -> dict[str, Any]:
    """A record's names and values. It is judged whole, since one value may be too short."""
    text = "".join([value for value in fields.values() if type(value) is str])
    if not any(map(text.__contains__, _SIGNS)):
        return fields
    table = _TO_TURKISH if _is_turkish_read_as_1252(restored(text), language) else {}

    def fixed(value: Any) -> Any:
        if type(value) is list:
            return [fixed(each) if type(each) is str else each for each in value]
        return restored(value).translate(table) if type(value) is str else value

    return {fixed(name): fixed(value) for name, value in fields.items()}


def _is_turkish_read_as_1252(text: str, language: str | None) -> bool:
    """An Icelandic name has such a letter too, but among Turkish ones, or else alone."""
    if any(map(text.__contains__, _TURKISH)):
        return False
    kinds = len({letter.lower() for letter in _ICELANDIC if letter in text})
    return get_language(language).code_page == "cp1254" if language else kinds > 1


@cache
def _garbled_letters() -> tuple[re.Pattern[str], dict[str, str]]:
    own = "".join(get_language(code).own_letters for code in LANGUAGES)
    letters = {
        letter.encode().decode(page): letter
        for letter in f"{own}{own.upper()}İ"
        for page in ("sloppy-windows-1252", "sloppy-windows-1254", "latin-1")
        if not letter.isascii()
    }
    return re.compile("|".join(map(re.escape, letters))), letters
