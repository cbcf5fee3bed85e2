"""Puts the grammar's own words and the word list into one lexicon, the commonest at least cost."""

from collections.abc import Mapping

from rootdex.analysis.basque import conjugation, everyday_words, function_words, verbs
from rootdex.analysis.basque.declension import (
    ACRONYM,
    ADJECTIVE,
    ADVERB,
    BARE,
    NAME,
    NAME_AFTER_CLIPPED_A,
    NOUN,
    Shapes,
    costs,
    declined,
)
from rootdex.analysis.basque.lexicon import Lexicon, Paradigm
from rootdex.analysis.morphology import WordClass

# Etxeko is "of the house", and only etxekoak, with an ending, is the household.
_KO_NOUN = NOUN._replace(vowel={**NOUN.vowel, "": 3})
_SECTIONS: tuple[tuple[str, Shapes, int, WordClass], ...] = (
    ("ko-adjective", ADJECTIVE, 3, "adjective"),
    ("frequent-noun", NOUN, 4, "noun"),
    ("ko-noun", _KO_NOUN, 4, "noun"),
    ("adjective", ADJECTIVE, 6, "adjective"),
    ("noun", NOUN, 6, "noun"),
    ("name", NAME, 6, "name"),
    ("acronym", ACRONYM, 6, "acronym"),
    ("other", ADVERB, 7, "other"),
)


def _add_function_words(lexicon: Lexicon) -> None:
    lexicon.add(function_words.PARTICLES.split(), Paradigm(BARE, 0, "other"))
    cases = declined(costs(function_words.PRONOUN_CASES))
    for root, (forms, stems) in function_words.PRONOUNS.items():
        lexicon.add([root, *forms.split()], Paradigm(BARE, 1, "other", 0, root))
        lexicon.add(stems.split(), Paradigm(cases, 1, "other", 0, root))
    for root, forms in function_words.POSTPOSITIONS.items():
        lexicon.add(forms.split(), Paradigm(BARE, 1, "other", 0, root))
    lexicon.add_forms(function_words.DECLINED_POSTPOSITIONS, NOUN.vowel, 1, "other")
    lexicon.add_declined(function_words.QUANTIFIERS.split(), NOUN, 1, "other")
    lexicon.add_declined(function_words.ADVERBS.split(), ADVERB, 1, "other")


def _add_conjugated_verbs(lexicon: Lexicon) -> None:
    for forms, endings, cost in conjugation.conjugate():
        auxiliary = {form: verb for form, verb in forms.items() if verb in conjugation.AUXILIARIES}
        lexical = {form: verb for form, verb in forms.items() if form not in auxiliary}
        lexicon.add_forms(auxiliary, endings, cost, "other")
        lexicon.add_forms(lexical, endings, cost, "verb")


def build_lexicon(word_list: Mapping[str, list[str]]) -> Lexicon:
    lexicon = Lexicon()
    _add_function_words(lexicon)
    lexicon.add_declined(everyday_words.NOUNS.split(), NOUN, 2, "noun")
    lexicon.add_declined(everyday_words.ADJECTIVES.split(), ADJECTIVE, 2, "adjective")
    lexicon.add_declined(everyday_words.NAMES.split(), NAME, 1, "name")
    lexicon.add_verbs(everyday_words.VERBS.split(), 1)
    lexicon.add_forms(verbs.IRREGULAR_VERBAL_NOUNS, verbs.AFTER_VERBAL_NOUN, 2, "verb")
    _add_conjugated_verbs(lexicon)
    lexicon.add_verbs(word_list["verb"], 3)
    for section, shapes, cost, word_class in _SECTIONS:
        lexicon.add_declined(word_list[section], shapes, cost, word_class)
    lexicon.add(
        [name[:-1] for name in word_list["name"] if name[-1] == "a" and len(name) > 5],
        Paradigm(NAME_AFTER_CLIPPED_A, 6, "name", None, "a"),
    )
    return lexicon
