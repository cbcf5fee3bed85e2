from collections import Counter

import pytest
from hypothesis import given, strategies as st

from rootdex.analysis import Analyzer, get_language
from rootdex.analysis.form_counts import FormCounter, count_forms
from rootdex.analysis.text.forms import FORM, words_in


@pytest.mark.parametrize(
    ("code", "form", "spellings"),
    [
        ("tr", "Ankara’dakilerin", "Ankara"),
        ("tr", "Ankara'Nın", "Ankara"),
        ("tr", "O'Neill'in", "O Neill ONeill"),
        ("tr", "Kur'an'ı", "Kuran"),
        ("tr", "A.Ş.'nin", "AŞ"),
        ("tr", "F-16'lar", "F 16 F16"),
        ("tr", "3-0", "3 0 3-0"),
        ("tr", "1.500,25", "1500,25"),
        ("tr", "12.03.2024", "12.03.2024"),
        ("tr", "Mbappé", "Mbappe"),
        ("tr", "gu\u0308n\u00adler", "günler"),
        ("tr", "el-ʿarab", "el arab elarab"),
        ("tr", "ʿarab", "arab"),
        ("eu", "EAJ-ren", "EAJ"),
        ("eu", "LABen", "LAB"),
    ],
)
def test_the_words_of_a_form(code, form, spellings):
    assert FORM.fullmatch(form)
    assert [word.spelling for word in words_in(get_language(code), form)] == spellings.split()


def test_capitals_count_only_where_they_say_something():
    counter = FormCounter()
    counter.add(["Gül açtı. Dün Gül konuştu, Abdullah Gül de."])
    counter.add(["Bu ETA mı? SAĞ VE SOL"], ["Yeni Gül Geldi"])
    counts = dict(zip(counter.forms(), counter.take().tolist(), strict=True))
    assert not counter.take().any()
    assert (counts["Gül"], counts["ETA"], counts["VE"]) == ([4, 2, 0], [1, 1, 1], [1, 1, 0])
    assert count_forms(["dün Gül konuştu", "Gül'ün sözü"]).keys() >= {"Gül", "Gül'ün"}
    assert count_forms(["dün Gül konuştu"])["Gül"] == [1, 1, 1]


@given(st.text(st.sampled_from("aZİı1² .,'’-+&)\u0301\u00ad\x92ʼ\n_"), max_size=30) | st.text())
def test_counting_finds_the_forms_that_the_pattern_does(text):
    text = text.replace("<", "").replace("&", "")
    assert {form: counts[0] for form, counts in count_forms([text]).items()} == Counter(
        FORM.findall(text)
    )
    counter = FormCounter()
    counter.add([text])
    assert dict(zip(counter.forms(), counter.take().tolist(), strict=True)) == count_forms([text])
    for form in FORM.findall(text):
        assert all(
            word.spelling.split() == [word.spelling] for word in words_in(get_language("tr"), form)
        )


@given(st.text(st.sampled_from("adZİ1².,'-&)\u0301\u00adʼʿ"), max_size=8))
@pytest.mark.parametrize("code", ["tr", "eu", "es"])
def test_every_word_of_any_form_has_a_root(code, text):
    words = [word for form in FORM.findall(text) for word in words_in(get_language(code), form)]
    assert all(roots and all(roots) for roots in Analyzer(code).roots_of(words))
