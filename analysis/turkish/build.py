"""Compiles the lexicon and the suffix graph into tables."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, product
from string import ascii_lowercase

import numpy as np
from zeyrek.lexicon import RootLexicon

from rootdex.analysis.turkish import costs
from rootdex.analysis.turkish.automaton import (
    ALPHABET,
    TO_ASCII,
    WORD_CLASSES,
    Integers,
    Tables,
    encode,
    to_lines,
)
from rootdex.analysis.turkish.corrections import correct
from rootdex.analysis.turkish.derived import derived_stems
from rootdex.analysis.turkish.evidence import plain
from rootdex.analysis.turkish.grammar import UNKNOWN_STEM, Automaton, connect
from rootdex.analysis.turkish.listing import list_endings, list_stems
from rootdex.analysis.turkish.sounds import Sound, sound_of
from rootdex.analysis.turkish.spellings import list_accented, list_names
from rootdex.analysis.turkish.stems import Stem, read_evidence, stems_of, unlisted_stems


def _integers(values: Iterable[int]) -> Integers:
    return np.fromiter(values, np.int32)


def _first_rows(owners: Sequence[int], count: int) -> Integers:
    """Where each owner's rows start, for rows sorted by owner."""
    return np.searchsorted(owners, np.arange(count + 1)).astype(np.int32)


def _ascii(spelling: str) -> bytes:
    return encode(spelling).translate(TO_ASCII)


def build() -> Tables:
    lexicon = RootLexicon.default_text_dictionaries()
    morphotactics = connect(lexicon)
    items = lexicon.id_dict.values()
    evidence = read_evidence(items)
    names, merged = correct(evidence, items)
    stems = [stem for item in items for stem in stems_of(item, morphotactics, evidence)]
    stems += derived_stems(stems, evidence)
    stems += unlisted_stems(names, stems, evidence)
    stems = [
        stem._replace(root=merged[stem.root], cost=evidence.cost(merged[stem.root]) + costs.DERIVED)
        if stem.root in merged
        else stem
        for stem in stems
    ]
    roots = {root: number for number, root in enumerate(sorted({stem.root for stem in stems}))}

    def reading(stem: Stem) -> int:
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
    endings = list_endings(automaton, zip(stems, states, strict=True))
    listed = list_stems(stems, endings)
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
        endings=to_lines(endings),
        common_words=to_lines(evidence.common_words),
        names=to_lines(list_names(items, evidence)),
        accented_roots=to_lines(f"{plain(root)} {root}" for root in list_accented(items, evidence)),
    )
