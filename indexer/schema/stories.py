"""The key that copies of one wire story share, whatever their headlines."""

import re

from xxhash import xxh3_64_intdigest

from rootdex.analysis.text.markup import strip_markup
from rootdex.indexer.article import Article

_BRIEF = 400  # letters
_SHORTEST = 25
_STEM, _TELLING_WORDS = 5, 3
_BITS = 53  # what a client's JSON keeps whole

# As in `ANKARA (AA) - ` and `MADRID.- `.
_DATELINE = re.compile(
    r"\s*+(?:[A-ZÇĞİÖŞÜÁÉÍÓÚÑ/, ]{3,40}+|[^.()\n]{0,40}+\([^()]{2,20}+\) ?)(?:\.-|[-–—\x96\x97]\s)"
)
_SIGN_OFF = re.compile(r"(?<=[.!?])\s*+\(\w{2,12}\)\s*+\Z")
_LOWER = bytes(range(256)).lower()
# Copies differ in quotes, dashes and spaces, and ASCII letters and digits alone tell texts apart.
_NO_LETTER = bytes(code for code in range(256) if not bytes([code]).isalnum())
_NO_WORD = _NO_LETTER.replace(b" ", b"")


def story_key(article: Article) -> int:
    """A hash of more than half of the text, from its start, since papers edit a story's end."""
    text = strip_markup(article.text)
    if dateline := _DATELINE.match(text):
        text = text[dateline.end() :]
    if sign_off := _SIGN_OFF.search(text, len(text) - 20):
        text = text[: sign_off.start()]
    letters = _plain(text, _NO_LETTER)
    if len(letters) >= _BRIEF:
        letters = letters[: _BRIEF << (len(letters) // _BRIEF).bit_length() - 1]
    elif len(letters) < _SHORTEST:  # too little to say that it is one story
        letters = b"\0" + _encoded(article.id)
    elif _is_placeholder(letters, article.title):
        letters += _encoded(article.title)
    return xxh3_64_intdigest(letters) >> 64 - _BITS


def _is_placeholder(letters: bytes, title: str) -> bool:
    """As `More to follow` is, which says nothing of what its headline does."""
    stems = [word[:_STEM] for word in _plain(title, _NO_WORD).split() if len(word) >= _STEM]
    return len(stems) >= _TELLING_WORDS and not any(stem in letters for stem in stems)


def _plain(text: str, dropped: bytes) -> bytes:
    return _encoded(text).translate(_LOWER, dropped)


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
