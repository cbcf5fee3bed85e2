"""Finds which column holds the text, the title, the category and so on."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from rootdex.indexer.article import DERIVED_FIELDS
from rootdex.indexer.readers.options import ReadOptions
from rootdex.indexer.readers.records import BadRecordError

# As `fold` gives them, the likeliest first.
_BODY = (
    "text body content metin icerik testua testu edukia gorputza fulltext articletext articlebody "
    "newstext bodytext maintext postcontent habermetni habericerigi habericerik habermetin metni"
)
_STORY = "haber haberler albistea albisteak article artikulua news story document sentence"
_SUMMARY = "description summary abstract ozet spot aciklama laburpena deskribapena"
_USUAL = {
    "text": f"{_BODY} {_STORY} {_SUMMARY}",
    "title": (
        "title headline baslik haberbasligi haberbaslik izenburua izenburu titulua titularra "
        "manset posttitle"
    ),
    "category": (
        "category categories kategori kategoriler kategorisi haberkategorisi kategoria kategoriak "
        "categoryname label labels etiket saila sailak sail section bolum atala class sinif "
        "etiketa topic konu gaia"
    ),
    "date": (
        "date tarih tarihi published publishedat publisheddate publishdate publicationdate "
        "datepublished pubdate yayintarihi yayinlanmatarihi habertarihi argitaratzedata postdate "
        "datetime createdat timestamp data"
    ),
    "id": "id articleid newsid docid haberid kimlik identifikatzailea",
    "url": "url link baglanti esteka lotura permalink haberlinki haberurl",
    "corrected_at": "correctedat",
}
USUAL_NAMES = {role: names.split() for role, names in _USUAL.items()}
_BODY_NAMES = frozenset(_BODY.split())
_EXPORT_SIGNS = {"predicted_category", "model_version", "rootdex"}
NO_COLUMN = "none"


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """Lower-case ASCII letters and digits, so that `BAŞLIK` is `baslik`."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name).lower().replace("ı", "i"))


def named_columns(options: ReadOptions) -> dict[str, str]:
    """The columns that the user has named, by role."""
    names = {role: getattr(options, f"{role}_column", None) for role in USUAL_NAMES}
    return {role: name for role, name in names.items() if name is not None}


def dropped_columns(names: Iterable[str]) -> frozenset[str]:
    """What rootdex worked out itself, if these are the columns of its own output."""
    return frozenset() if _EXPORT_SIGNS.isdisjoint(names) else DERIVED_FIELDS


def find_columns(names: Sequence[str], options: ReadOptions) -> dict[str, str]:
    """The column for each role that has one."""
    found: dict[str, str] = {}
    named = named_columns(options)
    for role, wanted in named.items():
        alike = (name for name in names if fold(name) == fold(wanted) != "")
        if (column := wanted if wanted in names else next(alike, None)) is not None:
            found[role] = column
    taken = {*found.values(), *dropped_columns(names)}
    free = {fold(name): name for name in reversed(names) if name not in taken}
    for role, usual in USUAL_NAMES.items():
        if role not in named and (match := next((name for name in usual if name in free), None)):
            column = free.pop(match)
            found[role] = match if match in names else column
    return found


def check_one_text(names: Sequence[str], options: ReadOptions) -> None:
    bodies = [name for name in names if fold(name) in _BODY_NAMES]
    if len(bodies) > 1 and options.text_column is None and not dropped_columns(names):
        raise BadRecordError(
            f"The text could be in {' or '.join(map(repr, bodies))}. {listed(names)} "
            "Name one with --text-column."
        )


def listed(names: Iterable[str]) -> str:
    shown = [repr(name[:40]) for name in names]
    return f"The columns are {', '.join(shown[:40])}{' and more' if shown[40:] else ''}."
