"""How unlikely each part of a reading is. Ten points stand for a factor of about three.

The cheapest reading of a word is its lemma. These are round figures that follow from how
productive each suffix is.
"""

_SUFFIXES = {
    # The cases, the third person and the tenses of reported news.
    15: "A3pl P3sg Acc Dat Loc Abl Gen Past Prog1 PastPart PresPart",
    20: "Ins P3pl Narr Fut Aor Neg Pass Inf1 Inf2 FutPart NarrPart Able Prog2 ByDoingSo",
    30: "Cop Rel Caus Unable AfterDoingSo AorPart While When Neces Cond Desr A1sg A1pl",
    40: "P1sg P1pl P2pl A2sg A2pl A3sg Inf3 WithoutHavingDoneSo AsLongAs",
    50: "P2sg Opt Equ Ly AsIf",
    # These make new words, so a root that the dictionary lists with one is preferred whole.
    110: "With Without Ness Agt Related Become Acquire",
    120: "Dim JustLike FeelLike SinceDoingSo ActOf",
}
SUFFIX = {name: cost for cost, names in _SUFFIXES.items() for name in names.split()}
OTHER_SUFFIX = 60

SILENT_STEP = {
    "nVerb_S": 25,  # A noun or adjective as the predicate.
    "pvVerbRoot_S": 15,
    "adjZeroDeriv_S": 8,  # An adjective as a noun.
    "numZeroDeriv_S": 8,
    "vImp_S": 25,
    "vImpYemekYe_S": 25,
    "vImpYemekYi_S": 25,
}
"""Steps of the graph that spell nothing, by zeyrek's name of the state."""

PART_OF_SPEECH = {
    "Conj": 0, "Ques": 0, "Det": 1, "Pron": 1, "Num": 2, "Postp": 3, "Verb": 5, "Adj": 5,
    "Noun": 4, "Adv": 6, "Interj": 20, "Dup": 20,
}  # fmt: skip
"""Mostly settles the class of a root that the dictionary lists several times."""
BARE_NOUN = 5
"""Added to a noun that seldom has a suffix, which lets an adjective or adverb pass it."""
UNCHANGED_STEM = 50
"""For a stem that should have changed before a vowel, as in `omuza` for omza."""
UNCONJUGATED = 40
"""Added to a verb whose listed forms have next to no tenses: düğme is no form of düğ."""
UNSEEN = 160
"""A root that no word list has seen in use."""
NAME = 15
COMMON_NAME = -5
"""For a frequent word that is always written with a capital."""
DERIVED = 15
"""What a derived word in use costs beyond its base, at the most."""

# Costs that sort roots by how often they are met.
EVERYDAY_ROOT = 95
UNCOMMON_ROOT = 110
COMMON_ROOT = 120
RARE_ROOT = 135
