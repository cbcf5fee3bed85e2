from collections import Counter

from hypothesis import given, strategies as st

from rootdex.indexer.schema.spellings import Spellings

NAMES = st.sampled_from(
    ["spor", "SPOR", "sağlık", "SAĞLIK", "futbol", "Yaşam", "sınır", "sinir", "SINIR"]
)


def test_a_known_spelling_holds_until_the_whole_archive_is_counted():
    known, more = Spellings().widened([["Spor"]]), [["spor"], ["spor", "SAĞLIK"], ["Sağlık"]]
    assert known.widened(more).topics(["SPOR", "sağlık", "spor"]) == ("Spor", "Sağlık")
    assert known.recounted(Counter(name for each in more for name in each)).of("SPOR") == "spor"


def test_renames_chain_and_can_be_taken_back():
    chained = Spellings().with_rename(["futbol"], "spor").with_rename(["spor"], "Yaşam")
    assert chained.renamed(["FUTBOL", "spor", "Other"]) == ("Yaşam", "Other")
    assert chained.with_rename(["Yaşam"], "spor").topics(["futbol", "yaşam", "spor"]) == ("spor",)


@given(st.lists(st.tuples(st.lists(NAMES, min_size=1), NAMES), min_size=1), NAMES)
def test_after_any_renames_a_topic_is_its_own_topic(renames, label):
    spellings = Spellings().widened([["spor", "sağlık"]])
    for old_names, new_name in renames:
        spellings = spellings.with_rename(old_names, new_name)
        assert spellings.topics([*old_names, new_name]) == (new_name,)
    assert spellings.of(spellings.of(label)) == spellings.of(label)


def test_capitals_belong_to_the_first_small_spelling_and_a_rule_to_one_name():
    known = Spellings().widened([["SINIR"]]).widened([["sınır"]]).widened([["sinir"]])
    assert known.topics(["sınır", "Sinir"]) == ("SINIR", "sinir")
    renamed = known.with_rename(["SINIR"], "hudut")
    assert renamed.renamed(["sınır", "Sinir", "SINIR"]) == ("hudut", "Sinir")


def test_tables_of_format_1_keep_their_meaning():
    old = Spellings.from_format_1({"sinir": "sınır"}, {"sağlik": "Yaşam", "yaşam": "Yaşam"})
    assert old.topics(["SINIR", "sinir"]) == ("sınır", "sinir")
    for spellings in (old, old.recounted(Counter(["sağlık"]))):
        assert spellings.renamed(["sağlık", "SAĞLIK"]) == ("Yaşam",)
        assert spellings.with_rename(["sağlık"], "sağlık").of("Sağlık") == "sağlık"
