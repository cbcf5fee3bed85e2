from .analyzer import Analyzer as Analyzer, WordAnalysis as WordAnalysis
from .counts import WordCounts as WordCounts
from .detection import (
    describe_languages as describe_languages,
    language_name as language_name,
    likeliest_languages as likeliest_languages,
)
from .errors import RootdexError as RootdexError
from .language import LANGUAGES as LANGUAGES, Language as Language, get_language as get_language
from .runtime.files import replacing as replacing
from .strategies.strategy import parse_strategies as parse_strategies
from .strategies.token_filters import analysis_settings as analysis_settings
from .text.markup import readable as readable, strip_markup as strip_markup
from .text.scanner import split_words as split_words
from .text.spans import word_spans as word_spans
from .word_lists import WordLists as WordLists
