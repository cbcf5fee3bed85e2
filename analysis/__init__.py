"""Text to words to terms, in Python and as token filters."""

from typing import TYPE_CHECKING

from rootdex.analysis.exports import lazy_exports

if TYPE_CHECKING:
    from rootdex.analysis.analyzer import Analyzer
    from rootdex.analysis.errors import RootdexError
    from rootdex.analysis.word_lists import WordLists

__all__ = ["Analyzer", "RootdexError", "WordLists"]
__getattr__ = lazy_exports(
    __name__, {"Analyzer": "analyzer", "RootdexError": "errors", "WordLists": "word_lists"}
)
