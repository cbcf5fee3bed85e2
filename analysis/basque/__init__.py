"""Basque."""

from functools import cache
from importlib import import_module

from rootdex.analysis.basque.stop_words import HYPHEN_ENDINGS, STOP_WORDS
from rootdex.analysis.language import Language
from rootdex.analysis.morphology import Morphology


@cache
def _morphology() -> Morphology:
    morphology: Morphology = import_module(f"{__name__}.morphology").load()
    return morphology


LANGUAGE = Language(
    code="eu",
    name="basque",
    own_letters="ñ",
    vowels="aeiou",
    code_page="cp1252",
    stop_words=STOP_WORDS,
    morphology=_morphology,
    hyphen_endings=HYPHEN_ENDINGS,
)
