"""Spanish."""

from functools import cache

from rootdex.analysis.language import Language
from rootdex.analysis.morphology import Morphology
from rootdex.analysis.spanish.stop_words import QUESTION_WORDS, STOP_WORDS


@cache
def _morphology() -> Morphology:
    from rootdex.analysis.spanish.morphology import SpanishMorphology

    return SpanishMorphology()


LANGUAGE = Language(
    code="es",
    name="spanish",
    own_letters="ñ",
    vowels="aeiou",
    code_page="cp1252",
    stop_words=STOP_WORDS,
    months=(
        "enero", "febrero", "marzo", "abril", "mayo", "junio",
        "julio", "agosto", "septiembre", "octubre", "noviembre", "diciembre",
    ),
    column_names={
        "body": "texto cuerpo contenido",
        "story": "noticia noticias | articulo",
        "summary": "resumen entradilla sumario descripcion",
        "title": "titulo titular",
        "category": "categoria categorias | seccion secciones | etiqueta | tema",
        "date": "fecha | fechapublicacion fechadepublicacion",
        "id": "identificador",
        "url": "enlace",
        "tags": "etiquetas palabrasclave",
        "language": "idioma lengua",
        "status": "estado",
        "unpublished": "borrador pendiente privado privada programado papelera despublicado",
        "no_category": "sincategoria sincategorizar sinclasificar",
        "not_published": "actualiz descarg caduc nacim",
        "holders": "noticias archivo datos",
    },
    other_names=("spa", "espanol", "castellano", "gaztelania", "gaztelera", "erdara"),
    search_strategy="lemma",
    model_strategy="surface,snowball",
    analysis_version=2,
    sure_endings=0,  # names end as verbs do: Maldonado
    load_morphology=_morphology,
    question_words=QUESTION_WORDS,
)  # fmt: skip
