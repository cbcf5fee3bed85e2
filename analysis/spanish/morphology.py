"""Spanish analysis: a word's listed lemmas, and two rules for the words that the list lacks."""

import re
from collections.abc import Container, Mapping, Sequence
from functools import cached_property

from rootdex.analysis.morphology import Reading
from rootdex.analysis.spanish.dictionary import Dictionary, normalised
from rootdex.analysis.spanish.stop_words import STOP_WORDS

_WITH_PRONOUNS = re.compile(r"(.*?(?:[aei]r|ndo))(?:me|te|se|nos|os)?(?:l[aeo]s?)?")
# Only after a common word's suffix, since many names end in -s too: Vinicius.
_PLURAL = re.compile(
    r"(.{3,}(?:ista|ismo|ble|ente|ante|iento|(?:ic|iv|ad|id)[ao]))s|(.{3,}(?:ion|dor|al|dad))es"
)
_ENDINGS = """
    s es a e o an en as ar er ir ado ada ados adas ido ida idos idas ando iendo io aron ieron
    aba aban abamos ia ian iamos amos emos imos ara aran era eran ira iran iera ieran
    aria arian eria erian iria irian aremos eremos iremos ase asen iese iesen arse erse irse
"""
# Longer words are mostly rare, and each stem takes room in the cluster's heap.
_SHORTEST_STEM, _LONGEST_STEM = 3, 8


class SpanishMorphology:
    """Analysis changes no state, so threads can share it."""

    def __init__(self) -> None:
        self._dictionary = Dictionary()

    def readings(self, words: Sequence[str]) -> list[tuple[Reading, ...]]:
        return [self._readings(word) for word in words]

    def lemmas(self, words: Sequence[str]) -> list[Reading]:
        return [self._readings(word)[0] for word in words]

    def _readings(self, word: str) -> tuple[Reading, ...]:
        if word in STOP_WORDS or not word.isalpha():
            return (Reading(word, "other"),)
        found = {self._reading(*entry): None for entry in self._dictionary.entries(word)}
        # With no accent to go by, `publico` is more often público than a form of publicar. But
        # `firman` and `picaron` are seldom firmán and picarón.
        prefers_verb = word.endswith(("an", "aron")) and not self._is_own_lemma(word)
        ranked = sorted(
            found, key=lambda each: ((each.word_class == "verb") != prefers_verb, each.root != word)
        )
        if ranked and ranked[0].root != word:
            ranked.insert(0, self._singular(word) or ranked[0])
        return tuple(dict.fromkeys(ranked)) or (self._guess(word),)

    def _is_own_lemma(self, written: str) -> bool:
        return self._dictionary.lemma(written) == written

    def _reading(self, written: str, lemma: str) -> Reading:
        dictionary = self._dictionary
        if dictionary.has_plural(written):
            lemma = written  # the list has `estado` as a participle, and `estados` as its plural
        elif dictionary.is_verb(plain := lemma.removesuffix("se")):
            return Reading(normalised(plain), "verb")
        root = normalised(lemma if lemma.isalpha() else written)
        return Reading(root, "adjective" if dictionary.has_adverb(lemma) else "noun")

    def _singular(self, word: str) -> Reading | None:
        """The list may give a plural another lemma than its singular: traumar for `traumas`."""
        if word.endswith(("as", "os")) and self._dictionary.entries(word[:-1]):
            singular = self._readings(word[:-1])[0]
            return singular if singular.word_class in ("noun", "adjective") else None
        return None

    def _guess(self, word: str) -> Reading:
        if word in self:
            return Reading(word, "name")
        if (verb := _WITH_PRONOUNS.fullmatch(word)) and verb[1] != word:
            lemmas = (lemma for _, lemma in self._dictionary.entries(verb[1]))
            if lemma := next(filter(self._dictionary.is_verb, lemmas), None):
                return Reading(normalised(lemma), "verb")
        if plural := _PLURAL.fullmatch(word):
            return Reading(self._readings(plural[1] or plural[2])[0].root, "noun")
        return Reading(word, "name")

    def __contains__(self, word: object) -> bool:
        """Whether the list has the word as a name."""
        return any(lemma.istitle() for _, lemma in self._dictionary.entries(str(word).title()))

    def listed_names(self) -> Container[str]:
        return self

    def accented_roots(self) -> Mapping[str, str]:
        return {}

    def stems(self) -> Mapping[str, Reading]:
        return self._stems

    @cached_property
    def _stems(self) -> dict[str, Reading]:
        dictionary, verbs, words = self._dictionary, {}, []
        for lemma in filter(str.islower, filter(str.isalpha, dictionary.lemmas())):
            if dictionary.is_verb(lemma):
                verbs[normalised(lemma[:-2])] = Reading(normalised(lemma), "verb")
            elif len(lemma) <= _LONGEST_STEM:
                forms = (lemma, f"{lemma.removesuffix('o')}a")
                words += [normalised(each) for each in forms if dictionary.lemma(each) == lemma]
        stems = verbs | dict(zip(words, self.lemmas(words), strict=True))
        return {stem: each for stem, each in stems.items() if len(stem) >= _SHORTEST_STEM}

    def endings(self) -> Sequence[str]:
        return _ENDINGS.split()

    def irregular_words(self) -> Sequence[str]:
        return sorted(STOP_WORDS)
