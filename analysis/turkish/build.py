"""Compiles the tables and writes them to standard output. Runs as a process of its own."""

import gc
import heapq
import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from importlib.util import find_spec, module_from_spec
from itertools import accumulate, product
from string import ascii_lowercase
from typing import TYPE_CHECKING

import numpy as np

from rootdex.analysis.turkish.sounds import Sound, sound_of
from rootdex.analysis.turkish.tables import (
    ALPHABET,
    NEVER,
    TO_ASCII,
    WORD_CLASSES,
    Integers,
    Tables,
    encode,
    to_bytes,
    to_lines,
)

if TYPE_CHECKING:
    from rootdex.analysis.turkish.grammar import Automaton
    from rootdex.analysis.turkish.lexicon import Stem

_ENDINGS = 20_000


def _integers(values: Iterable[int]) -> Integers:
    return np.fromiter(values, np.int32)


def _first_rows(owners: Sequence[int], count: int) -> Integers:
    """Where each owner's rows start, for rows sorted by owner."""
    return np.searchsorted(owners, np.arange(count + 1)).astype(np.int32)


def _ascii(spelling: str) -> bytes:
    return encode(spelling).translate(TO_ASCII)


def _endings(automaton: "Automaton", starts: Iterable[int]) -> list[str]:
    """The cheapest whole endings that can follow these states."""
    queue = [(0, "", state, False) for state in sorted(starts)]
    seen = set()
    endings: dict[str, None] = {}
    while len(endings) < _ENDINGS:
        cost, ending, state, whole = heapq.heappop(queue)
        if whole:
            endings[ending] = None
        elif (ending, state) not in seen:
            seen.add((ending, state))
            if ending and automaton.final_costs[state] < NEVER:
                heapq.heappush(queue, (cost + automaton.final_costs[state], ending, 0, True))
            for suffix, target, price in automaton.arcs[state]:
                if cost + price <= 130:
                    heapq.heappush(queue, (cost + price, ending + suffix, target, False))
    return list(endings)


def _listed(stems: Iterable["Stem"]) -> dict[str, "Stem"]:
    """The likeliest stem of each spelling."""
    return {stem.spelling: stem for stem in sorted(stems, key=lambda stem: -stem.cost)}


def build() -> Tables:
    from zeyrek.lexicon import RootLexicon

    from rootdex.analysis.turkish.derived import derived_stems
    from rootdex.analysis.turkish.evidence import Evidence
    from rootdex.analysis.turkish.grammar import UNKNOWN_STEM, Automaton, connect
    from rootdex.analysis.turkish.lexicon import stems_of

    evidence = Evidence()
    lexicon = RootLexicon.default_text_dictionaries()
    morphotactics = connect(lexicon)
    items = lexicon.id_dict.values()
    stems = [stem for item in items for stem in stems_of(item, morphotactics, evidence)]
    stems += derived_stems(stems, evidence)
    roots = {root: number for number, root in enumerate(sorted({stem.root for stem in stems}))}

    def reading(stem: "Stem") -> int:
        return roots[stem.root] * len(WORD_CLASSES) + WORD_CLASSES.index(stem.word_class)

    # Breadth first, so that the children of a node stand together.
    keys = [_ascii(stem.spelling) for stem in stems]
    prefixes = sorted({key[:end] for key in keys for end in range(len(key) + 1)})
    prefixes.sort(key=len)
    nodes = {prefix: number for number, prefix in enumerate(prefixes)}
    owned = sorted(zip(map(nodes.__getitem__, keys), stems, strict=True), key=lambda row: row[0])
    stems = [stem for _, stem in owned]

    automaton = Automaton()
    states = [automaton.state(stem.place, stem.sound) for stem in stems]
    guesses = [
        automaton.state(UNKNOWN_STEM, Sound(harmony, sound_of(letter).last))
        for harmony, letter in product("ıiuü", ascii_lowercase)
    ]
    automaton.complete()
    suffixes = {
        suffix: _ascii(suffix)[0] - ord("a") for row in automaton.arcs for suffix, *_ in row
    }
    spellings = list(dict.fromkeys([*suffixes, *(stem.spelling for stem in stems)]))
    offsets = dict(zip(spellings, accumulate((len(s) + 1 for s in spellings), initial=0)))  # noqa: B905
    arcs = np.array(
        [
            (state * ALPHABET + suffixes[suffix], offsets[suffix], target, cost)
            for state, row in enumerate(automaton.arcs)
            for suffix, target, cost in row
        ],
        np.int32,
    )
    arcs = arcs[np.argsort(arcs[:, 0], kind="stable")]

    hint_fingerprint, hint_root = evidence.hints(roots)
    listed = _listed(stems)
    open_classes = ("noun", "verb")
    starts = {s for s, stem in zip(states, stems, strict=True) if stem.word_class in open_classes}
    return Tables(
        spellings=np.frombuffer(encode("\n".join(spellings) + "\n"), np.uint8),
        node_letter=np.array([0, *(prefix[-1] for prefix in prefixes[1:])], np.uint8),
        first_child=_first_rows([nodes[prefix[:-1]] for prefix in prefixes[1:]], len(nodes)) + 1,
        first_stem=_first_rows([node for node, _ in owned], len(nodes)),
        stem_spelling=_integers(offsets[stem.spelling] for stem in stems),
        stem_state=_integers(states),
        stem_reading=_integers(map(reading, stems)),
        stem_cost=_integers(stem.cost for stem in stems),
        first_arc=_first_rows(arcs[:, 0].tolist(), len(automaton.arcs) * ALPHABET),
        arc_spelling=arcs[:, 1],
        arc_state=arcs[:, 2],
        arc_cost=arcs[:, 3],
        final_cost=_integers(automaton.final_costs),
        guess_state=_integers(guesses),
        hint_fingerprint=hint_fingerprint,
        hint_root=hint_root,
        roots=to_lines(roots),
        listed_stems=to_lines(listed),
        listed_readings=_integers(map(reading, listed.values())),
        endings=to_lines(_endings(automaton, starts)),
        common_words=to_lines(evidence.common_words),
    )


def main() -> None:
    gc.disable()
    # An empty package in zeyrek's place spares the import of its analyzer, and with it NLTK.
    if spec := find_spec("zeyrek"):
        sys.modules["zeyrek"] = module_from_spec(spec)
    with redirect_stdout(sys.stderr):  # zeyrek prints remarks on its dictionary.
        tables = build()
    sys.stdout.buffer.write(to_bytes(tables))
    sys.stdout.flush()
    os._exit(0)  # Freeing millions of objects one by one would only keep the parent waiting.


if __name__ == "__main__":
    main()
