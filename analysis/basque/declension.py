"""Basque case endings, as tables from a whole ending to its cost.

A cost says how rare a form is, and the cheapest analysis of a word wins. One unit is roughly a
factor of three. The costs are estimates from the grammar, not counts from a corpus.
"""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

Endings = Mapping[str, int]

# A genitive makes a new noun that declines again: txori-aren-ari, "to the one of the bird".
_STACKING = 2
# Genitives could stack for ever. This admits three in a row, if they are the usual ones.
_DEAREST = 12


def costs(text: str) -> dict[str, int]:
    """Read `a:1 ak:2`. A lone `:0` is the empty ending."""
    return {ending: int(cost) for ending, cost in (item.split(":") for item in text.split())}


def after(prefix: str, endings: Endings, cost: int = 0) -> dict[str, int]:
    limit = _DEAREST - cost
    return {prefix + ending: own + cost for ending, own in endings.items() if own <= limit}


def cheapest(first: Endings, *others: Endings) -> dict[str, int]:
    merged = dict(first)
    for table in others:
        lower = {
            key: merged[key] for key in merged.keys() & table.keys() if merged[key] < table[key]
        }
        merged |= table
        merged |= lower
    return merged


BARE = {"": 0}
_PLACE = costs("ko:0 tik:1 ra:1 rako:2 tiko:4 raino:4 rantz:4 rat:5 rainoko:6 ranzko:6 rantza:7")
_GENITIVE = costs(
    "en:0 ekin:1 entzat:2 ekiko:3 entzako:3 engatik:3 engan:4 engana:4 engandik:4 enganako:5 "
    "engandiko:7 enganaino:7 enganantz:7 endako:6 ekilako:7"
)
_SINGULAR = cheapest(costs("a:1 ak:1 ari:3 az:4 agatik:5"), after("ar", _GENITIVE, 2))
_PLURAL = cheapest(
    costs("ek:2 ei:3 ez:4 etan:3 etaz:7 egatik:7 etarik:6 eri:8"),
    after("", _GENITIVE, 2),
    after("eta", _PLACE, 3),
    # The near plural: gu euskaldunok, azken urteotan.
    costs("ok:5 on:6 oi:7 oz:8 otan:5 okin:7 ontzat:7 ontzako:8"),
    after("ota", _PLACE, 6),
)
_INDEFINITE_VOWEL = cheapest(
    costs("k:4 ri:5 z:3 zko:3 rik:3 tzat:4 tan:4 taz:7 gatik:6"),
    after("r", _GENITIVE, 5),
    after("ta", _PLACE, 5),
)
_INDEFINITE_CONSONANT = costs("i:5 ez:3 ezko:3 ik:3 tzat:4")
# Words in -au may take a linking -e- like those in a consonant: gauean, gaueko.
_LINKED = costs("an:2 ean:5 eko:5 etik:6 ez:4")
_VOWEL = cheapest(_SINGULAR, _PLURAL, _INDEFINITE_VOWEL, _LINKED, after("", _PLACE, 2))
_CONSONANT = cheapest(_SINGULAR, _PLURAL, _INDEFINITE_CONSONANT, {"ean": 2}, after("e", _PLACE, 2))

# Names take no article, and those that end in a consonant often need no linking -e-.
_NAME_VOWEL = cheapest(
    costs("k:1 n:2 ri:3 z:5 rik:5 tzat:6 gatik:5 gan:6 gana:6 gandik:6 taz:6"),
    after("r", _GENITIVE, 2),
    after("", _PLACE, 2),
)
_NAME_CONSONANT = cheapest(
    costs("ek:1 i:3 ez:5 ik:6 ko:2 go:2 tik:3 dik:3 a:5 ako:6 ra:5 rako:6 gatik:6 tzat:6"),
    after("", _GENITIVE, 2),
    after("e", _PLACE, 2),
)


def _stack(cases: Endings, on_ko: Endings, on_en: Endings) -> dict[str, int]:
    stacked: dict[str, int] = {}
    # Dearest first, so that a cheaper way to the same letters overwrites it.
    for ending, cost in sorted(cases.items(), key=lambda item: -item[1]):
        if ending.endswith(("ko", "go", "en")):
            stacked |= after(ending, on_en if ending[-1] == "n" else on_ko, cost + _STACKING)
    return cheapest(stacked, cases)


_ON_KO, _ON_EN = _VOWEL, _CONSONANT
for _ in range(2):
    _ON_KO, _ON_EN = _stack(_VOWEL, _ON_KO, _ON_EN), _stack(_CONSONANT, _ON_KO, _ON_EN)


def declined(cases: Endings) -> dict[str, int]:
    """The cases, and all that may follow those of them that are genitives."""
    return _stack(cases, _ON_KO, _ON_EN)


AFTER_VOWEL = _ON_KO | BARE
AFTER_CONSONANT = _ON_EN | BARE
# An organic -a merges with the article and drops in the plural, so these follow eliz, not eliza.
_AFTER_CLIPPED_A = cheapest(
    declined(
        cheapest(
            _SINGULAR, _PLURAL, after("a", _INDEFINITE_VOWEL), after("a", _PLACE, 2), {"an": 2}
        )
    ),
    {"a": 0},
)
# In Bizkaia and Azpeitia the -a is an old article, which drops in Bizkaiko and Azpeitira.
NAME_AFTER_CLIPPED_A = declined(cheapest(after("", _PLACE, 4), after("e", _PLACE, 5), {"ean": 5}))
# Comparative, superlative and excessive: handiago, handien, handiegi.
_DEGREES = cheapest(
    after("ago", AFTER_VOWEL, 3), after("en", AFTER_CONSONANT, 2), after("egi", AFTER_VOWEL, 5)
)


class Shapes(NamedTuple):
    """The endings of one word class, by how the root ends."""

    vowel: Endings
    consonant: Endings
    doubling: Endings
    """For a stem such as zakur, whose r doubles before a vowel."""
    clipped_a: Endings | None = None

    def after(self, letter: str) -> Endings:
        return self.vowel if letter in "aeiouy" else self.consonant


def _shapes(vowel: Endings, consonant: Endings, clipped_a: Endings | None = None) -> Shapes:
    doubling = {
        "r" + ending if ending.startswith(("a", "e", "i", "o")) else ending: cost
        for ending, cost in consonant.items()
    }
    return Shapes(vowel, consonant, doubling, clipped_a)


NOUN = _shapes(AFTER_VOWEL, AFTER_CONSONANT, _AFTER_CLIPPED_A)
ADJECTIVE = _shapes(
    *(cheapest(cases, _DEGREES) for cases in (AFTER_VOWEL, AFTER_CONSONANT, _AFTER_CLIPPED_A))
)
# A bare name costs a little, so that zubia is "the bridge" before it is a surname.
NAME = _shapes(
    declined(cheapest(_NAME_VOWEL, after("", _VOWEL, 3))) | {"": 1},
    declined(cheapest(_NAME_CONSONANT, after("", _CONSONANT, 3))) | {"": 1},
)
# An acronym declines as it is spoken, which its last letter does not show: EAJk, but LABek.
_SPOKEN = cheapest(NAME.vowel, NAME.consonant, after("", AFTER_CONSONANT, 1))
ACRONYM = Shapes(NAME.vowel, _SPOKEN, _SPOKEN)
_PLACE_AND_DEGREE = declined(costs(":0 ko:2 go:2 tik:3 dik:3 danik:5 ago:3 xe:5 egi:5 rako:4 ra:5"))
ADVERB = Shapes(_PLACE_AND_DEGREE, _PLACE_AND_DEGREE, _PLACE_AND_DEGREE)

_DEAREST_USUAL_NAME_ENDING = 7


@cache
def usual_name_endings(last_letter: str) -> frozenset[str]:
    """A final r may double, and a final y or w be heard as a vowel or not."""
    tables = [NAME.after(last_letter)]
    tables += [NAME.doubling] if last_letter == "r" else []
    tables += [NAME.vowel, NAME.consonant] if last_letter in "yw" else []
    return frozenset(
        ending
        for table in tables
        for ending, cost in table.items()
        if cost <= _DEAREST_USUAL_NAME_ENDING
    )
