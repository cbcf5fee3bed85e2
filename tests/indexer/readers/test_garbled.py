import ftfy.bad_codecs  # noqa: F401
import pytest
from hypothesis import given, strategies as st

from rootdex.indexer.readers.garbled import repaired

SENTENCES = st.lists(
    st.sampled_from(["kişi", "yağmur", "Iğdır’da", "Şube", "çözüm", "İzmir", "ve", "Iruñea"]),
    min_size=1,
).map(" ".join)


@given(SENTENCES, st.sampled_from(["sloppy-cp1252", "sloppy-cp1254", "latin-1"]))
def test_utf8_read_as_a_code_page(text, page):
    text = f"Öğrenci {text}"
    garbled = text.encode().decode(page)
    assert repaired({"text": garbled, "tags": [garbled]}, "tr") == {"text": text, "tags": [text]}


@given(SENTENCES)
def test_turkish_read_as_western(text):
    assert repaired({"text": text.encode("cp1254").decode("cp1252")}, "tr") == {"text": text}


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Sigurðsson gol attı", "tr"),
        ("Þór Sigurðsson etorri da", "eu"),
        ("Sigurðsson", None),
        ("HÂLÂ” 5 € SÃO PAULO Ångström", "tr"),
    ],
)
def test_sound_text_stays(text, language):
    assert repaired({"text": text}, language) == {"text": text}
