"""Turkish as a language of rootdex."""

from rootdex.analysis.language import Language
from rootdex.analysis.morphology import Morphology
from rootdex.analysis.turkish.stop_words import STOP_WORDS


def _morphology() -> Morphology:
    from rootdex.analysis.turkish.morphology import load

    return load()


LANGUAGE = Language(
    code="tr",
    name="turkish",
    own_letters="çğıöşü",
    vowels="aeıioöuü",
    code_page="cp1254",
    stop_words=STOP_WORDS,
    morphology=_morphology,
)
