from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings, strategies as st

from rootdex.analysis import Analyzer
from rootdex.analysis.basque import LANGUAGE

MORPHOLOGY = LANGUAGE.morphology()

FORMS = {
    # Declension, and genitives that decline again.
    "txori": "txoria txoriak txoriari txoriaren txoriarenari txoriekin txoririk txoriarentzat",
    "etxe": "etxea etxean etxetik etxeetatik etxeko etxearenarekin etxerako etxeotan",
    "gizon": "gizona gizonek gizonarengandik gizonengana gizonik",
    "gau": "gaua gauean gaueko",
    "mendi": "mendiko mendikoa mendikoarenarekin",
    # Words in -ko that are words of their own, and those that are only genitives.
    "ustezko": "ustezko ustezkoa ustezkoak",
    "egiazko": "egiazko egiazkoa",
    "oraingo": "oraingo oraingoak",
    "gainerako": "gainerako gainerakoek",
    "bertako": "bertako bertakoak",
    "etxeko": "etxekoak etxekoekin",
    "ararteko": "ararteko arartekoaren",
    "urte": "urteko urtekoa",
    "siria": "Siriako Siriakoak",
    "buruz": "buruz buruzko buruzkoaren",
    # Words that are spelled like a rare form of an auxiliary.
    "badia": "badia badian",
    "zin": "zina",
    "gaitz": "gaitza gaitzak",
    "dena": "denok denon denentzat",
    # The organic -a.
    "kultura": "kultura kultur",
    "politika": "politika politikak politikan politikaren politiketan politikarik",
    "eliza": "eliza elizak elizen elizara elizetako",
    # An r that doubles, and one that does not.
    "zakur": "zakur zakurra zakurrak zakurrekin zakurrik",
    "sagar": "sagarra sagarrak",
    "ur": "ura urak uretan uraren",
    "paper": "papera paperean",
    # Degrees.
    "polit": "polita politak politagoa politena",
    "handi": "handia handiagoa handiena handiegia handienetakoa",
    "gogor": "gogorra gogorragoak",
    # Aspect, participles and verbal nouns.
    "hartu": "hartu hartzen hartuko hartzeko hartzea hartuta hartutako hartutakoak hartuz",
    "ikusi": "ikusi ikusten ikusiko ikusteko ikusita ikus",
    "egin": "egiten egingo eginda egindako egiteko eginez",
    "idatzi": "idazten idatziko idatzitako",
    "jantzi": "jazten jantzita",
    "atera": "ateratzen aterako ateratako",
    # Auxiliaries and synthetic verbs, with their affixes.
    "izan": "da dira zen ziren dela direlako denean badira baitira zaio zitzaizkion bazina balitz",
    "edun": "du dut dudala dutenez zuen zituztela badugu baitute genuke dizkiogu zioten balu duk",
    "edin": "daiteke daitezkeela dadin zitekeen",
    "ezan": "dezake ditzakegu dezagun",
    "egon": "dago daude zegoen dagoenean badago dagokionez",
    "etorri": "dator datorren datozen etortzen",
    "jakin": "daki badakit dakigula dakien zekien",
    "eduki": "dauka dauzkagu zeukan",
    # Pronouns.
    "hau": "honek honetan honekin honetarako",
    "gu": "guk gure gurekin",
    "lau": "lau laurak lauretan",
    # Names and acronyms, listed or not.
    "bilbo": "Bilbo Bilbon Bilboko Bilbotik Bilbora Bilbokoak",
    "irun": "IRUN Irunen Irungo",
    "bizkaia": "Bizkaia Bizkaian Bizkaiko Bizkaitik",
    "eibar": "Eibar Eibarko Eibarren",
    "eaj": "EAJ EAJk EAJren EAJ-ren EAJ-k EAJrekin EAJko",
    "lab": "LAB LABek",
    "trump": "Trump Trumpek Trumpen Trumpekin",
    "obama": "Obama Obamak Obamaren Obamari",
    "rajoy": "Rajoy Rajoyk Rajoyren",
    "schroeder": "Schroeder Schroederrek Schroederren",
    "aht": "AHT AHTren AHTk",
    # Numbers.
    "2024": "2024 2024ko 2024an 2024-ko 2024tik 2024koa",
    "1.500": "1.500 1.500eko 1.500ean",
    "g20": "G20 G20ko G20aren",
    # Derived words and compounds that the list lacks.
    "kriminalizazio": "kriminalizazioa kriminalizazioaren",
    "kanadiar": "kanadiarra kanadiarrek",
    "txiolari": "txiolaria txiolariek",
    "bloggeatu": "bloggeatu bloggeatzen bloggeatuko",
}


@pytest.mark.parametrize("root", FORMS)
def test_forms_share_their_lemma(root):
    analyzer = Analyzer("eu", "lemma")
    forms = FORMS[root].split()
    assert {form: analyzer.terms(form) for form in forms} == {form: [root] for form in forms}


@pytest.mark.parametrize("strategy", ["longest", "shortest"])
@pytest.mark.parametrize("root", ["txori", "bilbo", "eaj", "2024"])
def test_other_bases_meet_only_plausible_roots(strategy, root):
    assert set(Analyzer("eu", strategy).terms(FORMS[root])) == {root}


@pytest.mark.parametrize("word", ["baita", "bertan", "esaterako", "park", "k", "lula"])
def test_a_word_does_not_join_a_root_that_it_only_resembles(word):
    assert Analyzer("eu", "lemma").terms(word) == [word]


def test_an_unlisted_name_loses_its_genitive_though_it_ends_in_a_listed_one():
    assert MORPHOLOGY.lemmas(["goikoburuko"])[0].root == "goikoburu"


def test_an_ambiguous_word_has_each_root():
    [readings] = MORPHOLOGY.readings(["laguntzen"])
    assert [reading.root for reading in readings] == ["lagundu", "laguntza"]


def test_word_classes_choose_nouns_and_content():
    text = "EAJk Bilbon etxe handia erosi du 2024an, baina ez da horren aurrean"
    assert Analyzer("eu", "lemma+nouns").terms(text) == ["eaj", "bilbo", "etxe"]
    assert Analyzer("eu", "lemma+content").terms(text) == ["eaj", "bilbo", "etxe", "handi", "erosi"]


def test_stop_words_spare_content_words_that_look_like_pronouns():
    assert Analyzer("eu", "lemma+stop").terms("hiri zuri hori ez da gure") == ["hiri", "zuri"]


def test_a_hyphen_drops_endings_but_not_words():
    assert Analyzer("eu", "surface").terms("PSE-ko bizi-era") == ["pse", "bizi", "era"]
    assert not LANGUAGE.hyphen_endings & LANGUAGE.stop_words


WORDS = st.one_of(
    st.text("abdeghiklmnoprstuxzñ012.,яक", min_size=1, max_size=64),
    st.builds(
        str.__add__,
        st.sampled_from(sorted(MORPHOLOGY.stems())[::50]),
        st.sampled_from(MORPHOLOGY.endings()[:300]),
    ),
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(WORDS, max_size=5))
def test_every_word_has_roots_that_depend_on_it_alone(words):
    readings = MORPHOLOGY.readings(words)
    assert all(reading.root for candidates in readings for reading in candidates)
    assert MORPHOLOGY.lemmas(words) == [candidates[0] for candidates in readings]
    assert MORPHOLOGY.readings(words[::-1]) == readings[::-1]


def test_threads_get_the_same_answers():
    words = " ".join(FORMS.values()).lower().split() * 5
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(MORPHOLOGY.lemmas, [words] * 4)) == [MORPHOLOGY.lemmas(words)] * 4


@pytest.mark.parametrize(
    "word",
    ["txoriarenari", "etxeetatik", "zakurrak", "ikastoletan", "margotzeko", "lanak", "aireko"],
)
def test_the_longest_stem_with_a_listed_ending_gives_the_lemma(word):
    stems, endings = MORPHOLOGY.stems(), {"", *MORPHOLOGY.endings()}
    splits = [n for n in range(len(word) + 1) if word[:n] in stems and word[n:] in endings]
    assert stems[word[: max(splits)]].root == MORPHOLOGY.lemmas([word])[0].root


def test_pronouns_and_conjugated_verbs_are_listed_whole():
    assert {"honetan", "dutenez", "zegoen", "batean"} <= set(MORPHOLOGY.irregular_words())
