"""Turns zeyrek's dictionary items into stems: the spellings that a root has before suffixes."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from zeyrek import morphotactics as graph
from zeyrek.attributes import RootAttribute as Attribute

from rootdex.analysis.morphology import WordClass
from rootdex.analysis.turkish import costs
from rootdex.analysis.turkish.automaton import TO_ASCII, encode
from rootdex.analysis.turkish.evidence import Evidence, plain
from rootdex.analysis.turkish.grammar import END, UNKNOWN_STEM, Place, Root, start
from rootdex.analysis.turkish.sounds import VOWELS, Sound, dotted, sound_of

_CLASSES: dict[str, WordClass] = {"Noun": "noun", "Verb": "verb", "Adj": "adjective"}
_WORD = re.compile("[a-zçğıöşü]+")
_VOICED = {"p": "b", "ç": "c", "t": "d", "k": "ğ", "g": "ğ"}
_ASKED_BY_GRAPH = frozenset(
    Attribute[name]
    for name in (
        *("Aorist_A", "Aorist_I", "Passive_In", "Causative_t", "CompoundP3sg", "CompoundP3sgRoot"),
        *("ImplicitDative", "ImplicitPlural", "ImplicitP1sg", "ImplicitP2sg", "FamilyMember"),
    )
)
_NAMED_BY_GRAPH = {"değil", "dün", "gün", "bugün", "gibi", "sonra", "de", "ye"}
# These are also rare nouns, which must not borrow the frequency of the particle: dede is no de-de.
_PARTICLES = {"de", "da", "ki", "mi", "ne", "ve", "ya", "ama", "bile", "fakat", "hem", "ile"}
_COPULAS = ("i", "değil")
_PLACE_WORDS = ("içeri", "dışarı", "yukarı", "ileri", "şura", "bura", "ora")
_IRREGULAR_STEMS = {
    "ben_Pron_Pers": ("ban", graph.pronPers_Mod_S),
    "sen_Pron_Pers": ("san", graph.pronPers_Mod_S),
    "demek_Verb": ("di", graph.vDeYeRoot_S),
    "yemek_Verb": ("yi", graph.vDeYeRoot_S),
    "birbiri_Pron_Quant": ("birbir", graph.pronQuantModified_S),
    "birçoğu_Pron_Quant": ("birçok", graph.pronQuantModified_S),
    **{f"{word}_Noun": (word[:-1], graph.nounLastVowelDropRoot_S) for word in _PLACE_WORDS},
}
BEFORE_PROGRESSIVE = start(graph.verbRoot_VowelDrop_S, Root())
"""After a verb that has lost its last vowel: ara, arıyor."""


class Stem(NamedTuple):
    spelling: str
    root: str
    word_class: WordClass
    cost: int
    place: Place
    sound: Sound


def read_evidence(items: Collection[Any]) -> Evidence:
    names = {item.root for item in items if not item.lemma.islower()}
    words = {item.root for item in items if item.lemma.islower() and item.root == _root(item)}
    halves = (item for item in items if hasattr(item, "reference_item") and item.root not in words)
    return Evidence(names, {item.root: _root(item) for item in halves})


def _root(item: Any) -> str:
    if item.primary_pos.value == "Ques":  # mı, mu and mü are one particle, in harmony.
        return "mi"
    if item.root == "iken":  # Listed apart from the other forms of the copula, idi and ise.
        return "i"
    # The stem of a compound such as zeytinyağı is listed apart. Only üzer is a root by itself.
    return plain((item if item.root == "üzer" else getattr(item, "reference_item", item)).root)


def is_name(item: Any) -> bool:
    return item.secondary_pos.value in ("Abbrv", "Prop")


def name_spelling(item: Any) -> str:
    """The lexicon has Inter and FIFA with a capital I, which is no ı."""
    spelling = plain(item.root)
    if "ı" in item.lemma:
        return spelling
    return spelling.replace("ı", "i") if item.secondary_pos.value == "Abbrv" else dotted(spelling)


def stems_of(item: Any, morphotactics: Any, evidence: Evidence) -> Iterator[Stem]:
    spelling = plain(item.root)
    part, kind = item.primary_pos.value, item.secondary_pos.value
    if not _WORD.fullmatch(spelling) or (
        len(spelling) == 1 and part not in ("Pron", "Det", "Verb")
    ):
        return
    root = _root(item)
    if part == "Noun" and _is_plural(root, evidence):
        return
    word_class = _CLASSES.get(part, "other")
    cost = evidence.cost(root)
    if part == "Verb" and root not in _COPULAS:
        cost = evidence.verb_cost(root)
        if cost >= costs.RARE_ROOT and evidence.inflects(root):
            cost += costs.UNCONJUGATED
    cost += costs.PART_OF_SPEECH.get(part, 0)
    if is_name(item):
        if kind == "Abbrv" or part == "Noun":
            word_class = "acronym" if kind == "Abbrv" else "name"
        cost += costs.COMMON_NAME if root in evidence.common_names else costs.NAME
        spelling = root = name_spelling(item)
    elif word_class == "noun" and root in _PARTICLES:
        cost = costs.UNSEEN
    elif word_class == "noun" and evidence.stands_bare(root):
        cost += costs.BARE_NOUN
    sound = sound_of(plain(item.pronunciation))
    if Attribute.InverseHarmony in item.attributes:
        sound = sound.fronted()

    if word_class == "acronym" or (word_class == "name" and not evidence.inflects(root)):
        # A name's suffixes follow an apostrophe, so Miranda is more likely than Miran-da.
        forms = [(spelling, UNKNOWN_STEM if len(spelling) > 2 else END, sound)]
    else:
        forms = _forms(item, spelling, sound, morphotactics)
    for form, place, form_sound in forms:
        yield Stem(form, root, word_class, cost, place, form_sound)
        if form_sound.follower == "no vowel" and word_class == "noun" and len(form) > 3:
            unchanged = sound._replace(follower="vowel")
            yield Stem(form, root, word_class, cost + costs.UNCHANGED_STEM, place, unchanged)


def unlisted_stems(names: Iterable[str], stems: Iterable[Stem], evidence: Evidence) -> list[Stem]:
    """The names that the lexicon lacks, but for those that are its words in ASCII."""
    known = {encode(stem.root).translate(TO_ASCII) for stem in stems}
    return [
        Stem(name, name, "name", evidence.cost(name) + costs.NAME, UNKNOWN_STEM, sound_of(name))
        for name in names
        if len(name) > 3
        and _WORD.fullmatch(name)
        and dotted(name) == name
        and encode(name).translate(TO_ASCII) not in known
    ]


def _is_plural(root: str, evidence: Evidence) -> bool:
    """Listed plurals (villages, animal families) would part böcekler from böcek."""
    return (
        root.endswith(("lar", "ler"))
        and len(root) > 5
        and root not in evidence.common_names
        and evidence.cost(root[:-3]) < evidence.cost(root)
    )


def _forms(
    item: Any, spelling: str, sound: Sound, morphotactics: Any
) -> list[tuple[str, Place, Sound]]:
    part = item.primary_pos.value
    attributes = item.attributes & _ASKED_BY_GRAPH
    if Attribute.Aorist_I in attributes:  # zeyrek gives gel both gelir and geler.
        attributes.discard(Attribute.Aorist_A)
    state = morphotactics.get_root_state(item, set())
    if part == "Pron" and item.secondary_pos.value is None:  # The graph has no way for başkası.
        state = graph.noun_S
    if (state is graph.noun_S and part == "Pron" and spelling[-1] in VOWELS) or (
        Attribute.NounConsInsert_n in item.attributes
    ):
        attributes.add(Attribute.CompoundP3sg)
    root = Root(frozenset(attributes), item.secondary_pos)
    if part == "Pron" or spelling in _NAMED_BY_GRAPH:
        root = root._replace(id_=item.id_, lemma=item.lemma, index_=item.index, surface=spelling)

    forms = []
    if item.id_ in _IRREGULAR_STEMS:
        form, form_state = _IRREGULAR_STEMS[item.id_]
        forms.append((form, start(form_state, root._replace(surface=form)), sound_of(form)))
        if part == "Verb":
            return [*forms, (spelling, start(form_state, root), sound)]
    if part == "Pron":
        forms.append((spelling, END, sound))

    changed = before_vowel(item, spelling)
    if part == "Verb" and Attribute.LastVowelDrop in item.attributes:  # çağır, çağrıl
        forms.append((changed, start(graph.verbLastVowelDropModRoot_S, root), sound))
    elif changed != spelling:
        forms.append((changed, start(state, root), sound._replace(follower="vowel")))
        sound = sound._replace(follower="no vowel")
    if part == "Verb" and len(spelling) > 2 and spelling[-1] in VOWELS:
        cut = spelling[:-1]
        forms.append((cut, BEFORE_PROGRESSIVE, sound_of(cut, sound.harmony)))
    return [*forms, (spelling, start(state, root), sound)]


def before_vowel(item: Any, spelling: str) -> str:
    """kitap gives kitab, hak gives hakk, ağız gives ağz, and ret gives redd."""
    attributes = item.attributes
    # zeyrek infers voicing for nouns and forgets adjectives, such as küçük.
    voices = Attribute.Voicing in attributes or (
        item.primary_pos.value == "Adj"
        and not attributes & {Attribute.NoVoicing, Attribute.InverseHarmony}
        and sum(letter in VOWELS for letter in spelling) > 1
    )
    if voices and spelling[-1] in _VOICED:
        spelling = spelling[:-1] + ("g" if spelling.endswith("nk") else _VOICED[spelling[-1]])
    if Attribute.Doubling in attributes:
        spelling += spelling[-1]
    if Attribute.LastVowelDrop in attributes and spelling[-1] not in VOWELS:
        spelling = spelling[:-2] + spelling[-1]
    return spelling
