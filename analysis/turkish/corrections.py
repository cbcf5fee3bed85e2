"""Corrects the kinds of word that simplemma's list roots wrongly, before it ranks anything."""

import re
from collections import defaultdict
from collections.abc import Collection, Container, Iterator
from typing import Any, NamedTuple

from zeyrek.attributes import RootAttribute as Attribute

from rootdex.analysis.turkish import costs
from rootdex.analysis.turkish.evidence import Evidence, plain
from rootdex.analysis.turkish.sounds import VOWELS, Sound, attach, sound_of
from rootdex.analysis.turkish.stems import before_vowel, is_name

Lemmas = Iterator[tuple[str, str]]
"""Words, each with its right lemma."""

# How many forms simplemma lists for a word that hardly inflects, and for a noun in use.
_FEW_FORMS = 12
_FORMS_OF_A_NOUN = 40
_MOST_FORMS_OF_AN_ADJECTIVE = 60
_ABOUT_AS_COMMON = 3
_FAR_COMMONER = 10
_CASES = ("+nIn", "+yI", "+yA", ">dA", ">dAn")
_CASE_OF_A_NAME = re.compile("n?[ıiuü]n|y?[aeıiuü]|[dt][ae]n?|y?l[ae]")
_CASES_OF_A_NAME = 3
_LONG_NAME = 6
"""A shorter one, such as Rafa, matches a real form too easily."""
_AFTER_POSSESSIVE = frozenset({"na", "ne", "nda", "nde"})
_VERBAL_NOUN = re.compile("(m[ae]k?|(?<!m)[ıiuü]ş)$")


class Corrections(NamedTuple):
    names: list[str]
    merged: dict[str, str]
    """The lexicon's roots that count as another."""


class _Headword(NamedTuple):
    root: str
    part: str
    before_vowel: str
    sound: Sound
    aorist: str

    def plus(self, template: str) -> str:
        suffix = attach(template, self.sound)
        assert suffix
        return (self.before_vowel if suffix[0][0] in VOWELS else self.root) + suffix[0]


def _headword(item: Any) -> _Headword:
    root = plain(item.root)
    sound = sound_of(root)
    if Attribute.InverseHarmony in item.attributes:
        sound = sound.fronted()
    aorist = "Ir" if Attribute.Aorist_I in item.attributes else "Ar"
    return _Headword(root, item.primary_pos.value, before_vowel(item, root), sound, aorist)


class _Dictionary:
    """The lexicon's common words, beside the evidence on them."""

    def __init__(self, items: Collection[Any], evidence: Evidence) -> None:
        self._evidence = evidence
        self._words = [
            _headword(item)
            for item in items
            if item.root.isalpha() and not is_name(item) and not hasattr(item, "reference_item")
        ]
        self._names = dict.fromkeys(plain(item.root) for item in items if is_name(item))
        self._parts: dict[str, set[str]] = defaultdict(set)
        for word in self._words:
            self._parts[word.root].add(word.part)

    def _is(self, root: str, part: str) -> bool:
        return part in self._parts.get(root, ())

    def _common(self, *parts: str) -> Iterator[_Headword]:
        for word in self._words:
            if word.part in parts and self._evidence.cost(word.root) < costs.COMMON_ROOT:
                yield word

    def names(self) -> Lemmas:
        """Names that look inflected: Katar is no kat-ar, and Havana no havan-a."""
        evidence = self._evidence
        possessed = {
            word.plus(ending)
            for word in self._words
            if word.part == "Noun" and evidence.inflects(word.root)
            for ending in ("+sI", "lArI")
        }
        for word in dict.fromkeys([*evidence.quoted_endings, *self._names]):
            endings = evidence.quoted_endings.get(word, [])
            # Bakanı'na and Türkler'in are forms of common nouns.
            if (
                word not in possessed
                and _AFTER_POSSESSIVE.isdisjoint(endings)
                and not self._is_plural(word)
                and self._is_name(word, endings)
            ):
                yield word, word
                yield from ((f"{word}'{ending}", word) for ending in endings)

    def _is_plural(self, word: str) -> bool:
        evidence = self._evidence
        return (
            word.endswith(("lar", "ler"))
            and evidence.cost(word[:-3]) < evidence.cost(word)
            and not (evidence.takes_apostrophe(word) and evidence.lemma(word) == word)
        )

    def _is_name(self, word: str, endings: list[str]) -> bool:
        """The commoner the root that the word could be a form of, the more proof it takes."""
        evidence = self._evidence
        if word in evidence.common_lower_case:
            return False
        if evidence.takes_apostrophe(word):
            return True
        lemma = evidence.lemma(word) or word
        if word in self._names and lemma != word and len(word) >= _LONG_NAME:
            return evidence.cost(lemma) >= costs.UNCOMMON_ROOT
        cases = sum(bool(_CASE_OF_A_NAME.fullmatch(ending)) for ending in endings)
        return cases >= _CASES_OF_A_NAME and evidence.cost(lemma) >= costs.COMMON_ROOT

    def set_words(self) -> Iterator[str]:
        """Adjectives and adverbs that only look inflected: sözde, sıradan, iyice, işte."""
        evidence = self._evidence
        for base in self._common("Noun", "Adj"):
            if base.part == "Adj":
                if evidence.lemma(word := base.plus(">cA")) == base.root:
                    yield word
                continue
            for word in filter(evidence.share, map(base.plus, (">dA", ">dAn"))):
                adverb = self._is(word, "Adv")
                # As an adverb, one in -DAn keeps the sense of its noun: havadan, by air.
                adjective = self._is(word, "Adj") and not (adverb and word.endswith("n"))
                if adjective or (adverb and evidence.opens_sentences(word)):
                    yield word

    def cases_of_nouns(self) -> Lemmas:
        """A noun keeps its plain cases from a root that is no commoner: altının is altın's."""
        evidence = self._evidence
        for word in sorted(self._common("Noun"), key=lambda word: -evidence.cost(word.root)):
            if evidence.form_counts[word.root] < _FORMS_OF_A_NOUN or self._is(word.root, "Verb"):
                continue
            for form in map(word.plus, _CASES):
                lemma = evidence.lemma(form)
                if lemma is None or lemma in (form, word.root) or form in self._parts:
                    continue
                lead = _ABOUT_AS_COMMON if self._is(lemma, "Num") else -_FAR_COMMONER
                if evidence.cost(word.root) <= evidence.cost(lemma) + lead:
                    yield form, word.root

    def forms_listed_as_words(self, names: Container[str]) -> Lemmas:
        """Headwords that are mostly forms of a commoner root, such as merkezi and ister."""
        evidence = self._evidence
        roots = {}
        for base in self._common("Noun", "Verb"):
            verb = base.part == "Verb"
            cost = evidence.verb_cost(base.root) if verb else evidence.cost(base.root)
            if cost >= costs.EVERYDAY_ROOT or not evidence.inflects(base.root):
                continue
            for template in (base.aorist, "+yAn", "+yAnI") if verb else ("+sI", "Im"):
                word = base.plus(template)
                if (
                    evidence.lemma(word) == word
                    and cost <= evidence.cost(word)
                    and word not in names
                    and word not in evidence.common_names
                    and self._is_mere_form(word, template)
                ):
                    roots[word] = base.root
        for word, forms in evidence.forms(roots).items():
            yield from ((form, roots[word]) for form in forms)

    def _is_mere_form(self, word: str, template: str) -> bool:
        parts, forms = self._parts.get(word), self._evidence.unquoted_forms(word)
        if not parts:  # At most a name, such as Kalan.
            return word in self._evidence.common_lower_case
        if not parts <= {"Noun", "Adj", "Conj"}:
            return False
        if template == "+sI" and parts == {"Adj"}:  # The Arabic -î is spelled like a possessive.
            return forms < _MOST_FORMS_OF_AN_ADJECTIVE
        if template in ("Ar", "Ir") and parts != {"Noun"}:
            return "Noun" not in parts or forms < _FORMS_OF_A_NOUN
        return forms <= _FEW_FORMS

    def verbs_of_their_own(self) -> Lemmas:
        """Listed verbs that have left their base: saldır outnumbers sal, and ayrıl hides ayır."""
        evidence = self._evidence
        pairs = [
            (base, verb)
            for base in self._common("Verb")
            for template in (">dIr", "Il")
            if self._is(verb := base.plus(template), "Verb")
            and (template != "Il" or len(base.before_vowel) < len(base.root))
        ]
        forms = evidence.forms({base.root for base, _ in pairs})
        for base, verb in pairs:
            own = [form for form in forms[base.root] if form.startswith(verb)]
            if verb.startswith(base.root):
                own_share = sum(map(evidence.share, own))
                if own_share <= sum(map(evidence.share, forms[base.root])) * 0.75:
                    continue
            yield from ((form, verb) for form in own)

    def numerals_and_pronouns(self) -> Lemmas:
        """Those that the lexicon lists with a suffix: ikinci, üçer, hepsi."""
        roots: dict[str, str] = {}
        for word in self._words:
            # The article bir would bury birinci.
            if word.part == "Num" and not self._is(word.root, "Det"):
                forms = map(word.plus, ("IncI", "+şAr"))
                roots |= {form: word.root for form in forms if self._parts.get(form) == {"Num"}}
            elif word.part == "Pron" and self._is(word.root + "si", "Pron"):
                roots[word.root + "si"] = word.root
        yield from roots.items()

    def doubtful(self) -> Iterator[str]:
        """Bare imperatives and optatives, which are rare, and nouns in use given to a verb."""
        for verb in self._common("Verb"):
            optative = verb.plus("+yA")
            if self._evidence.share(optative) and self._evidence.lemma(optative) == verb.root:
                yield optative
        for word, parts in self._parts.items():
            lemma = self._evidence.lemma(word) or word
            if lemma == word:
                if parts == {"Verb"} and not self._evidence.takes_apostrophe(word):
                    yield word
            elif (
                "Noun" in parts
                and self._is(lemma, "Verb")
                and self._evidence.form_counts[word] >= _FORMS_OF_A_NOUN
                and not _VERBAL_NOUN.search(word)
            ):
                yield word


def correct(evidence: Evidence, items: Collection[Any]) -> Corrections:
    """Changes the evidence, and gives what the stems must know."""
    dictionary = _Dictionary(items, evidence)
    names = dict(dictionary.names())
    merged = dict(dictionary.numerals_and_pronouns())
    lemmas = {
        **dict(dictionary.verbs_of_their_own()),
        **dict(dictionary.forms_listed_as_words(names)),
        **dict(dictionary.cases_of_nouns()),
        **{word: word for word in dictionary.set_words()},
        **names,
        **{form: merged[word] for word, forms in evidence.forms(merged).items() for form in forms},
    }
    evidence.correct(lemmas)
    evidence.doubt(set(dictionary.doubtful()) - set(names))
    return Corrections([name for name in names if name.isalpha()], merged)
