"""Turkish."""

from functools import cache
from importlib import import_module

from rootdex.analysis.language import Language
from rootdex.analysis.morphology import Morphology


@cache
def _morphology() -> Morphology:
    morphology: Morphology = import_module(f"{__name__}.morphology").load()
    return morphology


LANGUAGE = Language(
    code="tr",
    name="turkish",
    own_letters="çğıöşü",
    vowels="aeıioöuü",
    code_page="cp1254",
    stop_words=frozenset(),
    morphology=_morphology,
)
