"""The forms of a Basque verb that carry no person, made from its participle."""

from rootdex.analysis.basque.declension import (
    AFTER_CONSONANT,
    AFTER_VOWEL,
    Shapes,
    after,
    cheapest,
    costs,
    declined,
)

# In the other verbs in -i, such as ireki and jaiki, the -i belongs to the root.
_SUFFIX_I = ("si", "zi", "xi", "li", "ni", "ri")
IRREGULAR_VERBAL_NOUNS = {
    "jazte": "jantzi",
    "bizitze": "bizi",
    "merezitze": "merezi",
    "etsitze": "etsi",
}


def radical(participle: str) -> str:
    """The bare verb, as in `har dezake`: hartu gives har, and etorri gives etor."""
    if participle.endswith(("tu", "du", "rri")) and participle != "otu":
        return participle[:-2]
    if participle.endswith(_SUFFIX_I):
        return participle[:-1]
    return participle


def verbal_noun(participle: str) -> str:
    """The stem of the imperfective and of the verbal noun: hartze, egite, ikuste, idazte."""
    stem = radical(participle)
    if participle.endswith("n"):
        return stem[:-1] + "te"
    if stem.endswith(("ts", "tz", "tx")):
        return stem[:-2] + stem[-1] + "te"
    return stem + ("te" if stem.endswith(("s", "z", "x")) else "tze")


# A participle declines like an adjective, but less often than a noun of the same spelling does.
_PARTICIPLE_VOWEL = cheapest(
    declined(costs("ko:1 ta:1 tako:1 riko:3 rik:3 z:2 ren:5 takoan:4")),
    after("", AFTER_VOWEL, 2),
    after("ago", AFTER_VOWEL, 6),
    after("en", AFTER_CONSONANT, 5),
    {"": 0},
)
_PARTICIPLE_CONSONANT = cheapest(
    declined(costs("go:1 ko:1 da:1 dako:1 iko:3 ik:3 ez:2 en:4 dakoan:4 ki:6")),
    after("", AFTER_CONSONANT, 2),
    after("ago", AFTER_VOWEL, 6),
    {"": 0},
)
PARTICIPLE = Shapes(_PARTICIPLE_VOWEL, _PARTICIPLE_CONSONANT, _PARTICIPLE_CONSONANT)
AFTER_VERBAL_NOUN = cheapest(
    declined(costs("n:0 ko:1 a:1 ra:2 an:3 ak:3 ke:4 ar:5 rakoan:4 kotan:4 arren:5 rik:3 az:4")),
    after("", AFTER_VOWEL, 2),
)
