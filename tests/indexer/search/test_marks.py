from hypothesis import given, strategies as st

from rootdex.analysis import Analyzer
from rootdex.indexer.search.lookup import Lookup, Shared
from rootdex.indexer.search.marks import Marker
from rootdex.indexer.search.meaning import Meaning
from rootdex.indexer.search.synonyms import Synonyms

PIECES = ["göl", "go\u0308l", "g\u00adöl", "Göl", "ler", "de", "ay", "a", "1", *" \n\u00a0’-.(,"]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_the_quick_search_for_marks_finds_what_reading_every_word_does(text):
    analyzer = Analyzer("tr")
    meaning = Meaning("göl OR ay", Lookup(analyzer, None, Shared()), Synonyms(analyzer, ()))
    meaning.learn([text])
    quick, thorough = Marker(meaning), Marker(meaning)
    thorough._starts = None
    assert quick._starts is not None
    assert quick.spans(text) == thorough.spans(text)
