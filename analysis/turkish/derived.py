"""Adds the derived words that are in use, such as gazeteci, önemli and gerçekleş.

zeyrek's lexicon leaves out any word that its graph can derive, yet such a word has a meaning of
its own and is its own lemma. We add each one that simplemma's list attests.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from zeyrek import morphotactics as graph
from zeyrek.attributes import RootAttribute

from rootdex.analysis.morphology import WordClass
from rootdex.analysis.turkish import costs
from rootdex.analysis.turkish.evidence import Evidence
from rootdex.analysis.turkish.grammar import Root, start
from rootdex.analysis.turkish.lexicon import Stem
from rootdex.analysis.turkish.sounds import attach

_PLACES = {
    "noun": start(graph.noun_S, Root()),
    "adjective": start(graph.adjectiveRoot_ST, Root()),
    "verb": start(graph.verbRoot_S, Root(frozenset({RootAttribute.Aorist_I}))),
}
_SHORTEST_BASE = 2


class _Derivation(NamedTuple):
    template: str
    word_class: WordClass
    inflectional: bool = False
    """Every verb has this form, so it is a word only where simplemma has it as a lemma."""


_OF_NOMINALS = (
    _Derivation("lI", "adjective"),
    _Derivation("sIz", "adjective"),
    _Derivation("sAl", "adjective"),
    _Derivation("lI~k", "noun"),
    _Derivation(">cI", "noun"),
    _Derivation("lAş", "verb"),
    _Derivation("lAn", "verb"),
)
_OF_VERBS = (
    _Derivation("+yIcI", "noun"),
    _Derivation("mAcI", "noun"),
    _Derivation("+yIşlI", "adjective"),
    _Derivation("mAlI~k", "noun"),
    _Derivation("mA", "noun", inflectional=True),
    _Derivation("+yIş", "noun", inflectional=True),
)
_BY_BASE = {
    "noun": _OF_NOMINALS,
    "adjective": _OF_NOMINALS,
    "name": _OF_NOMINALS,
    "verb": _OF_VERBS,
}


def derived_stems(stems: Sequence[Stem], evidence: Evidence) -> Iterator[Stem]:
    known = {(stem.root, stem.word_class == "verb") for stem in stems if stem.word_class != "name"}
    bases = sorted(
        (s for s in stems if evidence.lemma(s.root) or evidence.forms(s.root)), key=lambda s: s.cost
    )
    for base in bases:  # Grows while it is read: gazete, gazeteci, gazetecilik.
        if len(base.spelling) < _SHORTEST_BASE or base.place.steps[:1] == _CUT_VERB:
            continue
        for template, word_class, inflectional in _BY_BASE.get(base.word_class, ()):
            suffix = attach(template, base.sound)
            if suffix is None:
                continue
            word, sound, is_verb = base.spelling + suffix[0], suffix[1], word_class == "verb"
            infinitive = "mak" if sound.harmony in "ıu" else "mek"
            lemma = evidence.lemma(word + infinitive if is_verb else word)
            if lemma is None or (word, is_verb) in known:
                continue
            if inflectional:
                if evidence.forms(word) < 5:
                    continue
            # masalı is listed under masal, and so is not masa-lı.
            elif not (
                lemma.startswith(word)
                or base.root.startswith(lemma)
                or lemma == evidence.lemma(base.root)
            ):
                continue
            known.add((word, is_verb))
            cost = evidence.cost(word) + costs.PART_OF_SPEECH["Noun"]
            if not inflectional:
                cost = min(cost, base.cost + costs.DERIVED)
            stem = Stem(word, word, word_class, cost, _PLACES[word_class], sound)
            bases.append(stem)
            yield stem
            if sound.follower == "no vowel":
                yield stem._replace(
                    spelling=word[:-1] + "ğ", sound=sound._replace(follower="vowel")
                )


_CUT_VERB = start(graph.verbRoot_VowelDrop_S, Root()).steps
