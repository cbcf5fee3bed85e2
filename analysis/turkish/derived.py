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
    "tIcI": "noun",
    ">dIrIcI": "noun",
    "mAcI": "noun",
    "mAlI~k": "noun",
    "+yIşlI": "adjective",
}
# These mostly inflect, and make a word only where simplemma has it as a lemma: uygulama, satın.
_SETTLED_OF_VERBS: dict[str, WordClass] = dict.fromkeys(("mA", "+yIş", "+yAn", "+yIn"), "noun")
_SETTLED_OF_VERBS |= dict.fromkeys(("t", ">dIr", "+In"), "verb")
_SETTLED_OF_NOMINALS: dict[str, WordClass] = {">cI~k": "noun"}
_FORMS_OF_A_SETTLED_WORD = 20
_VERB_FORMS = ("mAk", "mA", "mIş", "Iyor", ">dIrmA")
_DERIVATIONS: dict[WordClass, dict[str, WordClass]] = {
    "verb": _OF_VERBS,
    "adjective": _OF_NOMINALS | {">cA": "adjective"},
}


def derived_stems(stems: Sequence[Stem], evidence: Evidence) -> Iterator[Stem]:
    bases = sorted(
        (
            stem
            for stem in stems
            if (stem.word_class not in ("other", "acronym") or _is_numeral(stem))
            and len(stem.spelling) > 1
            and stem.place != BEFORE_PROGRESSIVE
            and evidence.is_used(stem.root)
        ),
        key=lambda stem: stem.cost,
    )
    listed = {stem.root for stem in stems if stem.word_class not in ("name", "acronym")}
    made = set()
    for base in bases:  # Grows while it is read: gazete, gazeteci, gazetecilik.
        derivations = _DERIVATIONS.get(base.word_class, _OF_NOMINALS)
        settled = _SETTLED_OF_VERBS if base.word_class == "verb" else _SETTLED_OF_NOMINALS
        for template, word_class in (derivations | settled).items():
            if (suffix := attach(template, base.sound)) is None:
                continue
            word, sound = base.spelling + suffix[0], suffix[1]
            if template in settled:
                attested = word not in listed and _is_settled(word, evidence)
            else:
                forms = _telling_forms(word, word_class, sound)
                attested = any(_derives_from(base, form, evidence) for form in forms)
            if word in made or not attested:
                continue
            made.add(word)
            cost = evidence.cost(word) + costs.PART_OF_SPEECH["Noun"]
            if template not in settled:
                cost = min(cost, base.cost + costs.DERIVED)
            stem = Stem(word, word, word_class, cost, _PLACES[word_class], sound)
            bases.append(stem)
            yield stem
            if sound.follower == "no vowel":
                voiced = word[:-1] + "ğ"
                yield stem._replace(spelling=voiced, sound=sound._replace(follower="vowel"))


def _is_settled(word: str, evidence: Evidence) -> bool:
    return evidence.unquoted_forms(word) >= _FORMS_OF_A_SETTLED_WORD or (
        word in evidence.common_lower_case
        and evidence.lemma(word) == word
        and not word.endswith(("an", "en"))
    )


def _is_numeral(stem: Stem) -> bool:
    return any(step.state is graph.numeralRoot_ST for step in stem.place.steps)


def _telling_forms(word: str, word_class: WordClass, sound: Sound) -> list[str]:
    if word_class != "verb":
        return [word]
    return [word + suffix[0] for form in _VERB_FORMS if (suffix := attach(form, sound))]


def _derives_from(base: Stem, word: str, evidence: Evidence) -> bool:
    """masalı is listed under masal, and so is not masa-lı."""
    lemma = evidence.lemma(word)
    return lemma is not None and (
        word in (lemma, f"{lemma}mak", f"{lemma}mek")
        or base.root.startswith(lemma)
        or lemma == evidence.lemma(base.root)
    )
