"""Roots of words that are not in the list: numbers, new derived words, compounds and names."""

import re

from rootdex.analysis.basque.declension import ACRONYM, ADJECTIVE, NOUN, costs, declined
from rootdex.analysis.basque.lexicon import Lexicon, Paradigm
from rootdex.analysis.morphology import Reading

_NOUN_SUFFIXES = """
    tasun keta kuntza gintza kunde mendu zio sio ismo ista zale zaile lari kide gile gune tegi
    aldi zain logia grafia fobia kada dura itate entzia antzia tar+ dar+ iar+ oar+ dore txo
    ape epe ipe ope upe lpe
"""
_ADJECTIVE_SUFFIXES = "garri tsu kor+ ezin gabe tiko giko miko niko fiko tibo garren"
_VERB_SUFFIXES = "atu itu rtu ztu stu ldu ndu arazi"
_SHORTEST_FIRST_PART = 3
# Short or rare words end too many foreign names by chance. Any word of eight letters will do.
_SHORTEST_HEAD = 5
_LONGEST_HEAD = 12
_DEAREST_HEAD = 4
_ANY_HEAD = 8
# A head such as etxeko would keep the case of Solokoetxeko on.
_GENITIVE = re.compile(r"(?:[^i]ko|[nl]go)$")
_DEAREST_ENDING = 5

# Many names end in -n, -a, -i or -z by themselves (Clinton, Agassi, Gomez), so those stay on.
_AFTER_VOWEL = declined(
    costs(
        "k:1 ri:4 ren:2 rekin:3 rentzat:4 rekiko:5 rengan:6 rengana:6 rengandik:6 rengatik:6 "
        "ko:2 tik:3 ra:4 rako:4 raino:6 ean:3 een:3 etan:3 etako:3 etatik:4 etara:4"
    )
)
_AFTER_CONSONANT = declined(
    costs(
        "ek:1 en:2 ekin:3 entzat:4 ekiko:5 engan:6 engana:6 engandik:6 engatik:6 eko:2 etik:3 "
        "erako:4 ean:3 etan:3 etako:3 etatik:4 etara:4 ko:5 tik:5"
    )
)
_DEAREST_NAME_ENDING = 8
_SHORTEST_NAME = 3
_NUMBER = re.compile(r"(.*\d)(\D*)", re.DOTALL)
_ORDINAL = re.compile(r"\d+garren")
_SPELLED_OUT = re.compile(r"[aeiou]?[b-df-hj-np-tv-xz]{2,5}")


class Guesser:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._suffixes = Lexicon()
        self._suffixes.add_declined(_NOUN_SUFFIXES.split(), NOUN, 4, "noun")
        self._suffixes.add_declined(_ADJECTIVE_SUFFIXES.split(), ADJECTIVE, 4, "adjective")
        self._suffixes.add_verbs(_VERB_SUFFIXES.split(), 3)

    def guess(self, word: str) -> Reading:
        if not word.isalpha() and (number := _NUMBER.fullmatch(word)):
            return _number(word, *number.groups())
        return self._by_head(word) or _name(word)

    def _by_head(self, word: str) -> Reading | None:
        """A derived word declines as its suffix does, and a compound as its last part does."""
        found = []
        suffixes, stems, endings = self._suffixes.stems, self._lexicon.stems, self._lexicon.endings
        for split in range(len(word), _SHORTEST_FIRST_PART + 1, -1):
            ending = word[split:]
            if ending not in endings:
                continue
            for size in range(2, min(_LONGEST_HEAD, split - _SHORTEST_FIRST_PART) + 1):
                head = word[split - size : split]
                paradigms = suffixes.get(head, ())
                if size >= _SHORTEST_HEAD and head in stems and not _GENITIVE.search(head):
                    paradigms += stems[head]
                for paradigm in paradigms:
                    if _can_be_head(paradigm, size, ending):
                        root, word_class = paradigm.reading(head)
                        cost = paradigm.cost + paradigm.endings[ending] - size
                        found.append((cost, Reading(word[: split - size] + root, word_class)))
        return min(found)[1] if found else None


def _can_be_head(paradigm: Paradigm, size: int, ending: str) -> bool:
    return (
        ending in paradigm.endings
        and paradigm.endings[ending] <= _DEAREST_ENDING
        and (paradigm.cost <= _DEAREST_HEAD or size >= _ANY_HEAD)
        and paradigm.word_class in {"noun", "adjective", "verb"}
        and paradigm.regular
    )


def _number(word: str, digits: str, ending: str) -> Reading:
    """2024ko and 1.500eko, and names with digits such as g20ko."""
    if ordinal := _ORDINAL.match(word):
        return Reading(ordinal[0], "adjective")
    root = digits if ending.lstrip(".") in ACRONYM.consonant or ending in NOUN.vowel else word
    return Reading(root, "acronym" if any(map(str.isalpha, root)) else "other")


def _name(word: str) -> Reading:
    root = word
    for split in range(_SHORTEST_NAME, len(word)):
        stem, ending = word[:split], word[split:]
        if stem[-1] in "aeiouyw":
            cost = _AFTER_VOWEL.get(ending)
        elif _SPELLED_OUT.fullmatch(stem):
            cost = ACRONYM.consonant.get(ending) if ending[0] in "krn" else None
            cost = cost or _AFTER_CONSONANT.get(ending)
        else:
            # A final r doubles: Schroederren.
            doubled = stem[-1] == "r" == ending[0] and ending[1:2] in {"a", "e"}
            cost = _AFTER_CONSONANT.get(ending[doubled:])
        if cost is not None and cost <= _DEAREST_NAME_ENDING:
            root = stem
            break
    else:
        # The inessive of a name in -a or -y: Namibian, Sydneyn.
        if word.endswith(("ian", "oan", "uan", "yn")) and len(word) > _SHORTEST_NAME + 2:
            root = word[:-1]
    return Reading(root, "acronym" if _SPELLED_OUT.fullmatch(root) else "name")
