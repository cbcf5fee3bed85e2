"""Flattens zeyrek's suffix graph into an automaton whose arcs are spelled suffixes.

zeyrek's conditions may look at a whole path. Here a path remembers only its last two steps, and
its root only until the first suffix. That keeps the automaton small, and what it lets through
(a derivation used twice) is costly enough to lose to any plainer reading.
"""

from collections.abc import Iterator
from functools import cache
from types import SimpleNamespace
from typing import Any, NamedTuple

from zeyrek import morphotactics as graph
from zeyrek.attributes import PhoneticAttribute

from rootdex.analysis.turkish import costs
from rootdex.analysis.turkish.automaton import NEVER
from rootdex.analysis.turkish.sounds import Sound, attach

# Endings that hardly any name ends in by itself, so they may be cut from an unknown stem.
_PLAIN_CASES = ("nIn", ">dA", ">dAn", ">dAki", ">dIr", "ylA", "yI", "ydI", "sInIn", "sInI", "sInA")
_PLURALS = ("", "A", "I", "In", "dA", "dAn", "dAki", "lA", "dIr", "IylA", "ImIz", "InIz")
_AFTER_POSSESSIVE = ("nIn", "nI", "nA", "ndA", "ndAn", "ndAki")
_SAFE_ENDINGS = (
    *_PLAIN_CASES,
    *(f"lAr{case}" for case in _PLURALS),
    *(f"lArI{case}" for case in _AFTER_POSSESSIVE),
    *(f"+sI{case}" for case in ("ndA", "ndAn", "ndAki")),
)


class Root(NamedTuple):
    """As much of a dictionary item as the graph's conditions ask about."""

    attributes: frozenset[Any] = frozenset()
    secondary_pos: Any = None
    id_: str = ""
    lemma: str = ""
    index_: int = 0
    surface: str = ""


class Step(NamedTuple):
    state: Any
    surface: str

    @property
    def morpheme(self) -> Any:
        return self.state.morpheme

    @property
    def is_derivational_or_root(self) -> bool:
        return bool(self.state.derivative or self.state.pos_root)


class Place(NamedTuple):
    """A point in the graph, just after a stem or a suffix."""

    steps: tuple[Step, ...]
    root: Root = Root()


def start(state: Any, root: Root) -> Place:
    return Place((Step(state, ""),), root)


END = start(graph.conjRoot_ST, Root())
UNKNOWN_STEM = Place(())


def connect(lexicon: Any) -> Any:
    """zeyrek's morphotactics with its graph made, and without its table of stems."""
    graph.StemTransitionsMapBased = lambda morphotactics: None
    morphotactics = graph.TurkishMorphotactics(lexicon)
    graph.rel_S.add_empty(graph.pronAfterRel_S)  # evdekini
    graph.vPast_S.add(graph.vPastAfterTense_S, "ydI")  # geldiydi
    graph.adjAfterVerb_ST.add(graph.ness_S, "lI~k")
    graph.adjAfterVerb_ST.add(graph.ness_S, "lI!ğ")
    for state in (graph.pP1sg_S, graph.pP2sg_S, graph.pP1pl_S, graph.pP2pl_S):  # kendimde
        state.add_all([(graph.pLoc_ST, "dA"), (graph.pAbl_ST, "dAn"), (graph.pIns_ST, "lA")])
    graph.pReflexA3sg_S.add_empty(graph.pP3sg_S)  # kendine
    graph.pPnon_S.add(graph.pEqu_ST, "+ncA")  # sizce
    graph.vDeYeRoot_S.add(graph.vWhen_S, "yince")
    graph.vDeYeRoot_S.add(graph.vAfterDoing_S, "yIp")
    graph.vDeYeRoot_S.add(graph.vAorPart_S, "r")
    graph.imekRoot_S.add(graph.vWhile_S, "ken")
    return morphotactics


@cache
def _item(root: Root) -> SimpleNamespace:
    return SimpleNamespace(
        **root._asdict(), index=root.index_, has_attribute=root.attributes.__contains__
    )


def _moves(place: Place, after_vowel: bool, cost: int) -> Iterator[tuple[str, Place, int]]:
    """Each suffix that can come next, through any silent steps. An empty one ends the word."""
    steps, root = place
    if steps[-1].state.terminal:
        yield "", END, cost
    item = _item(root)
    path = SimpleNamespace(
        transitions=steps,
        previous_state=steps[-2].state if len(steps) > 1 else None,
        dict_item=item,
        stem_transition=item,
        contains_suffix_with_surface=any(step.surface for step in steps),
        tail="-",
        # zeyrek's test of what may follow a stem is faulty, so `attach` makes it instead.
        phonetic_attributes={
            PhoneticAttribute.LastLetterVowel
            if after_vowel
            else PhoneticAttribute.LastLetterConsonant
        },
    )
    for transition in steps[-1].state.outgoing:
        if not transition.can_pass(path):
            continue
        state, template = transition.to_, transition.surface_template
        if template:
            # Pronouns inflect each in its own way, so they alone are remembered.
            kept = root if "_Pron" in root.id_ and not state.derivative else Root()
            before = () if state.derivative else (Step(steps[-1].state, ""),)
            price = costs.SUFFIX.get(state.morpheme.id_, costs.OTHER_SUFFIX)
            yield template, Place((*before, Step(state, "-")), kept), cost + price
        else:
            further = Place((*steps, Step(state, "")), root)
            yield from _moves(further, after_vowel, cost + costs.SILENT_STEP.get(state.id_, 0))


@cache
def _cheapest_moves(place: Place, after_vowel: bool) -> dict[tuple[str, Place], int]:
    if place == UNKNOWN_STEM:
        return {("", END): 0} | {
            (ending, END): costs.OTHER_SUFFIX
            for ending in _SAFE_ENDINGS
            if after_vowel or ending[0] not in "nys"
        }
    moves: dict[tuple[str, Place], int] = {}
    for template, target, cost in _moves(place, after_vowel, 0):
        moves[template, target] = min(cost, moves.get((template, target), NEVER))
    return moves


class Automaton:
    """States are numbered as they are asked for. Call `complete` after the last."""

    def __init__(self) -> None:
        self.arcs: list[list[tuple[str, int, int]]] = []
        """Each state's suffixes, with the state that they lead to and their cost."""
        self.final_costs: list[int] = []
        self._numbers: dict[tuple[Place, Sound], int] = {}
        self._by_moves: dict[tuple[Any, ...], int] = {}
        self._states: list[tuple[dict[tuple[str, Place], int], Sound]] = []

    def state(self, place: Place, sound: Sound) -> int:
        number = self._numbers.get((place, sound))
        if number is None:
            moves = _cheapest_moves(place, sound.last == "vowel")
            number = self._by_moves.setdefault((sound, *moves.items()), len(self._states))
            if number == len(self._states):
                self._states.append((moves, sound))
            self._numbers[place, sound] = number
        return number

    def complete(self) -> None:
        for moves, sound in self._states:  # Grows while it is read.
            arcs = []
            for (template, target), cost in moves.items():
                if suffix := attach(template, sound):
                    arcs.append((suffix[0], self.state(target, suffix[1]), cost))
            self.arcs.append(arcs)
            can_end = sound.follower != "vowel"
            self.final_costs.append(moves.get(("", END), NEVER) if can_end else NEVER)
