"""Basque."""

from collections.abc import Container
from functools import cache
from importlib import import_module

from rootdex.analysis.basque.stop_words import HYPHEN_ENDINGS, QUESTION_WORDS, STOP_WORDS
from rootdex.analysis.language import Language
from rootdex.analysis.morphology import Morphology


@cache
def _morphology() -> Morphology:
    morphology: Morphology = import_module(f"{__name__}.morphology").load()
    return morphology


def _name_endings(stem: str) -> Container[str]:
    from rootdex.analysis.basque.declension import usual_name_endings

    return usual_name_endings(stem[-1])


LANGUAGE = Language(
    code="eu",
    name="basque",
    own_letters="ñ",
    vowels="aeiou",
    code_page="cp1252",
    stop_words=STOP_WORDS,
    months=(
        "urtarril", "otsail", "martxo", "apiril", "maiatz", "ekain",
        "uztail", "abuztu", "irail", "urri", "azaro", "abendu",
    ),
    column_names={
        "body": "testua testu edukia gorputza",
        "story": "albistea albisteak | artikulua",
        "summary": "laburpena deskribapena | sarrera azpititulua",
        "title": "izenburua izenburu titulua titularra",
        "category": "kategoria kategoriak | saila sailak sail | atala | etiketa | gaia",
        "date": "| argitaratzedata | data",
        "id": "identifikatzailea",
        "url": "esteka lotura",
        "tags": "etiketak",
        "language": "hizkuntza",
        "status": "egoera",
        "unpublished": "zirriborroa pribatua zakarrontzia argitaratugabe argitaratugabea",
        "no_category": "sailkatugabe sailkatugabea sailkatugabeak kategoriarikgabe kategoriagabe",
        "published": "argitara",
        "not_published": "egunerat aldaket amaier jaiotz",
        "holders": "albisteak artxiboa datuak",
    },
    other_names=("eus", "baq", "euskara", "euskera", "euskaraz", "vasco"),
    search_strategy="lemma",
    model_strategy="lemma,surface+first4,surface+first6,surface+first9",
    analysis_version=3,
    load_morphology=_morphology,
    hyphen_endings=HYPHEN_ENDINGS,
    apostrophe_endings=HYPHEN_ENDINGS,
    name_endings=_name_endings,
    question_words=QUESTION_WORDS,
    writes_year_first=True,
)  # fmt: skip
