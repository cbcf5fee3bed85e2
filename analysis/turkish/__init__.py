"""Turkish as a language of rootdex."""

from rootdex.analysis.language import Language
from rootdex.analysis.morphology import Morphology
from rootdex.analysis.turkish.name_endings import APOSTROPHE_ENDINGS
from rootdex.analysis.turkish.stop_words import NUMBER_WORDS, QUESTION_WORDS, STOP_WORDS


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
    months=(
        "ocak", "subat", "mart", "nisan", "mayis", "haziran",
        "temmuz", "agustos", "eylul", "ekim", "kasim", "aralik",
    ),
    column_names={
        "body": "metin icerik | habermetni habericerigi habericerik habermetin metni",
        "story": "haber haberler",
        "summary": "ozet spot aciklama | haberozeti altbaslik",
        "title": "baslik haberbasligi haberbaslik | manset",
        "category": "kategori kategoriler kategorisi haberkategorisi "
        "| etiket | bolum | sinif | konu",
        "date": "tarih tarihi | yayintarihi yayinlanmatarihi habertarihi",
        "id": "haberid kimlik haberkodu",
        "url": "baglanti | haberlinki haberurl",
        "tags": "etiketler anahtarkelimeler",
        "language": "dil",
        "status": "durum yayindurumu",
        "unpublished": "taslak beklemede silindi silinmis cop yayindadegil yayinlanmadi",
        "no_category": "kategorisiz kategoriyok etiketsiz siniflandirilmamis kategorilenmemis",
        "published": "yayin yayim",
        "not_published": "guncel degis duzen indir bitis dogum",
        "holders": "haberler arsiv veri egitim",
    },
    other_names=("tur", "turkce", "turkiera", "turco"),
    search_strategy="lemma",
    model_strategy="surface,surface+first5",
    analysis_version=3,
    load_morphology=_morphology,
    common_stems=30_000,
    apostrophe_endings=APOSTROPHE_ENDINGS,
    number_words=NUMBER_WORDS,
    question_words=QUESTION_WORDS,
)  # fmt: skip
