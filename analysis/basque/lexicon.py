"""Stems, each tied to the endings that it takes and to the way back to its root."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from rootdex.analysis.basque import conjugation, declension, function_words, verbs
from rootdex.analysis.basque.declension import Endings, after, cheapest, costs, declined
from rootdex.analysis.basque.word_list import DOUBLING
from rootdex.analysis.morphology import WordClass


class Paradigm(NamedTuple):
    """Shared by many stems. The root is `stem[:cut] + restore`."""

    endings: Endings
    cost: int
    word_class: WordClass
    cut: int | None = None
    restore: str = ""


class Shapes(NamedTuple):
    """The endings of one word class, by how the root ends."""

    vowel: Endings
    consonant: Endings
    doubling: Endings
    clipped_a: Endings | None


def _shapes(vowel: Endings, consonant: Endings, clipped_a: Endings | None) -> Shapes:
    return Shapes(vowel, consonant, declension.with_doubled_r(consonant), clipped_a)


_NOUN = _shapes(declension.AFTER_VOWEL, declension.AFTER_CONSONANT, declension.AFTER_CLIPPED_A)
_ADJECTIVE = _shapes(
    cheapest(declension.AFTER_VOWEL, declension.DEGREES),
    cheapest(declension.AFTER_CONSONANT, declension.DEGREES),
    cheapest(declension.AFTER_CLIPPED_A, declension.DEGREES),
)
_NAME = _shapes(declension.NAME_AFTER_VOWEL, declension.NAME_AFTER_CONSONANT, None)
# An acronym is declined as it is spoken: EAJk (e-a-jota), but UPNk or UPNek.
_ANY_NAME = cheapest(_NAME.vowel, _NAME.consonant, after("", _NOUN.consonant, 1))
_ACRONYM = Shapes(_NAME.vowel, _ANY_NAME, cheapest(_ANY_NAME, _NAME.doubling), None)
_PLACE_AND_DEGREE = declined(costs(":0 ko:2 go:2 tik:3 dik:3 danik:5 ago:3 xe:5 egi:5 rako:4 ra:5"))
_ADVERB = _shapes(_PLACE_AND_DEGREE, _PLACE_AND_DEGREE, None)
_ALONE = {"": 0}

_SECTIONS: dict[str, tuple[Shapes, int, WordClass]] = {
    "frequent-noun": (_NOUN, 3, "noun"),
    "adjective": (_ADJECTIVE, 5, "adjective"),
    "noun": (_NOUN, 6, "noun"),
    "name": (_NAME, 7, "name"),
    "acronym": (_ACRONYM, 7, "acronym"),
    "other": (_ADVERB, 8, "other"),
}
_BASIC_VERB = 3
_DERIVED_VERB = 4
_RADICAL = 6
_CONJUGATED = 2


class Lexicon:
    def __init__(self, word_list: Mapping[str, list[str]]) -> None:
        self.stems: dict[str, tuple[Paradigm, ...]] = {}
        self._tables: dict[int, Endings] = {}
        self._add_function_words()
        self._add_conjugated_verbs()
        self._add_verbs(word_list["verb"])
        for section, (shapes, cost, word_class) in _SECTIONS.items():
            self._add_declined(word_list[section], shapes, cost, word_class)
        self._add(
            [name[:-1] for name in word_list["name"] if name[-1] == "a" and len(name) > 5],
            Paradigm(declension.NAME_AFTER_CLIPPED_A, 7, "name", None, "a"),
        )
        self.endings = frozenset[str]().union(*self._tables.values())

    def _add(self, stems: Iterable[str], paradigm: Paradigm) -> None:
        self._tables[id(paradigm.endings)] = paradigm.endings
        alone: tuple[Paradigm, ...] = (paradigm,)
        added = dict.fromkeys(stems, alone)
        added |= {stem: self.stems[stem] + alone for stem in added.keys() & self.stems.keys()}
        self.stems |= added

    def _add_declined(
        self, words: Iterable[str], shapes: Shapes, cost: int, word_class: WordClass
    ) -> None:
        by_last_letter = defaultdict(list)
        for word in words:
            by_last_letter[word[-1]].append(word)
        for letter, group in by_last_letter.items():
            if letter == DOUBLING:
                stems = [word[:-1] for word in group]
                self._add(stems, Paradigm(shapes.doubling, cost, word_class))
            elif letter == "a" and shapes.clipped_a:
                stems = [word[:-1] for word in group]
                self._add(stems, Paradigm(shapes.clipped_a, cost, word_class, None, "a"))
            else:
                endings = shapes.vowel if letter in "aeiou" else shapes.consonant
                self._add(group, Paradigm(endings, cost, word_class))

    def _add_function_words(self) -> None:
        self._add(function_words.PARTICLES.split(), Paradigm(_ALONE, 0, "other"))
        cases = declined(costs(function_words.PRONOUN_CASES))
        for root, (forms, stems) in function_words.PRONOUNS.items():
            self._add([root, *forms.split()], Paradigm(_ALONE, 1, "other", 0, root))
            self._add(stems.split(), Paradigm(cases, 1, "other", 0, root))
        self._add_declined(function_words.QUANTIFIERS.split(), _NOUN, 1, "other")
        self._add_declined(function_words.ADVERBS.split(), _ADVERB, 1, "other")
        self._add_declined(function_words.ADJECTIVES.split(), _ADJECTIVE, 1, "adjective")

    def _add_conjugated_verbs(self) -> None:
        whole, linking = conjugation.conjugate()
        for forms, endings in (whole, _ALONE), (linking, conjugation.SUBORDINATE):
            by_verb = defaultdict(list)
            for form, verb in forms.items():
                by_verb[verb].append(form)
            for verb, group in by_verb.items():
                word_class: WordClass = "other" if verb in conjugation.AUXILIARIES else "verb"
                self._add(group, Paradigm(endings, _CONJUGATED, word_class, 0, verb))

    def _add_verbs(self, participles: Iterable[str]) -> None:
        # Verbs that end alike make their other stems alike, so one of each group stands for all.
        by_tail = defaultdict(list)
        for participle in participles:
            by_tail[participle[-3:] if len(participle) > 4 else participle].append(participle)
        for tail, group in by_tail.items():
            verb = group[0]
            cost = _DERIVED_VERB if verb.endswith(("tu", "du")) else _BASIC_VERB
            if verb[-1] in "aeiou":
                self._add(group, Paradigm(verbs.PARTICIPLE_AFTER_VOWEL, cost, "verb"))
            else:
                self._add(group, Paradigm(verbs.PARTICIPLE_AFTER_CONSONANT, cost, "verb"))
            for form, endings, extra in (
                (verbs.verbal_noun(verb), verbs.AFTER_VERBAL_NOUN, 0),
                (verbs.radical(verb), _ALONE, _RADICAL),
            ):
                if form != verb:
                    own = form[len(verb) - len(tail) :]
                    self._add(
                        [member[: -len(tail)] + own for member in group],
                        Paradigm(endings, cost + extra, "verb", -len(own) or None, tail),
                    )
