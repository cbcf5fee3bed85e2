"""Spanish."""

from rootdex.analysis.language import Language
from rootdex.analysis.spanish.stop_words import QUESTION_WORDS, STOP_WORDS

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
    },
    search_strategy="snowball",
    model_strategy="surface,surface+first5",
    question_words=QUESTION_WORDS,
)  # fmt: skip
