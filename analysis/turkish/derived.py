"""Adds the derived words that are in use, such as gazeteci, önemli and gerçekleş.

zeyrek's lexicon leaves out most words that its graph can derive, yet such a word has a meaning
of its own and is its own lemma. We add each one that simplemma's list attests.
"""

from collections.abc import Iterator, Sequence

from zeyrek import morphotactics as graph
from zeyrek.attributes import RootAttribute

from rootdex.analysis.morphology import WordClass
from rootdex.analysis.turkish import costs
from rootdex.analysis.turkish.evidence import Evidence
from rootdex.analysis.turkish.grammar import Root, start
from rootdex.analysis.turkish.sounds import Sound, attach
from rootdex.analysis.turkish.stems import BEFORE_PROGRESSIVE, Stem

_PLACES = {
    "noun": start(graph.noun_S, Root()),
    "adjective": start(graph.adjectiveRoot_ST, Root()),
    "verb": start(graph.verbRoot_S, Root(frozenset({RootAttribute.Aorist_I}))),
}
_OF_NOMINALS: dict[str, WordClass] = {
    "lI": "adjective",
    "sIz": "adjective",
    "sAl": "adjective",
    "lI~k": "noun",
    ">cI": "noun",
    "lAş": "verb",
    "lAn": "verb",
}
_OF_VERBS: dict[str, WordClass] = {
    "+yIcI": "noun",
    "mAcI": "noun",
    "mAlI~k": "noun",
    "+yIşlI": "adjective",
}


def derived_stems(stems: Sequence[Stem], evidence: Evidence) -> Iterator[Stem]:
    bases = sorted(
        (
            stem
            for stem in stems
            if stem.word_class not in ("other", "acronym")
            and len(stem.spelling) > 1
            and stem.place != BEFORE_PROGRESSIVE
            and evidence.is_used(stem.root)
        ),
        key=lambda stem: stem.cost,
    )
    made = set()
    for base in bases:  # Grows while it is read: gazete, gazeteci, gazetecilik.
        derivations = _OF_VERBS if base.word_class == "verb" else _OF_NOMINALS
        for template, word_class in derivations.items():
            if (suffix := attach(template, base.sound)) is None:
                continue
            word, sound = base.spelling + suffix[0], suffix[1]
            headword = _headword(word, word_class, sound)
            if word in made or not _derives_from(base, headword, evidence):
                continue
            made.add(word)
            cost = min(
                base.cost + costs.DERIVED, evidence.cost(word) + costs.PART_OF_SPEECH["Noun"]
            )
            stem = Stem(word, word, word_class, cost, _PLACES[word_class], sound)
            bases.append(stem)
            yield stem
            if sound.follower == "no vowel":
                voiced = word[:-1] + "ğ"
                yield stem._replace(spelling=voiced, sound=sound._replace(follower="vowel"))


def _headword(word: str, word_class: WordClass, sound: Sound) -> str:
    if word_class != "verb":
        return word
    return word + ("mak" if sound.harmony in "ıu" else "mek")


def _derives_from(base: Stem, word: str, evidence: Evidence) -> bool:
    """masalı is listed under masal, and so is not masa-lı."""
    lemma = evidence.lemma(word)
    return lemma is not None and (
        word in (lemma, f"{lemma}mak", f"{lemma}mek")
        or base.root.startswith(lemma)
        or lemma == evidence.lemma(base.root)
    )
