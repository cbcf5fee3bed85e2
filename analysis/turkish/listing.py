"""Lists of stems and endings, for filters that cannot run the automaton."""

import heapq
from collections import Counter
from collections.abc import Iterable, Sequence
from math import log

from rootdex.analysis.turkish import costs
from rootdex.analysis.turkish.automaton import NEVER
from rootdex.analysis.turkish.grammar import Automaton
from rootdex.analysis.turkish.stems import BEFORE_PROGRESSIVE, Stem

_ENDINGS = 20_000
_DEAREST_ENDING = 160
_COMMON_ENDINGS = 300
_SHORTEST_HIDDEN = 3


def list_endings(automaton: Automaton, starts: Iterable[tuple[Stem, int]]) -> list[str]:
    """The likeliest whole endings, by their own cost and by how common their kind of stem is."""
    shares: Counter[int] = Counter()
    for stem, state in starts:
        shares[state] += stem.cost < costs.COMMON_ROOT
    most = max(shares.values())
    queue = sorted(
        (round(10 * log(most / share)), "", state, False)
        for state, share in shares.items()
        if share
    )
    seen = set()
    endings: dict[str, None] = {}
    while queue and len(endings) < _ENDINGS:
        cost, ending, state, whole = heapq.heappop(queue)
        if whole:
            endings[ending] = None
        elif (ending, state) not in seen:
            seen.add((ending, state))
            if ending and automaton.final_costs[state] < NEVER:
                heapq.heappush(queue, (cost + automaton.final_costs[state], ending, 0, True))
            for suffix, target, price in automaton.arcs[state]:
                if cost + price <= _DEAREST_ENDING:
                    heapq.heappush(queue, (cost + price, ending + suffix, target, False))
    return list(endings)


def list_stems(stems: Iterable[Stem], endings: Sequence[str]) -> dict[str, Stem]:
    """The likeliest stem of each spelling, the commonest first.

    The longest listed stem wins in a filter, so a rare one that hides the forms of a far commoner
    one is left out: with `sahan` listed, sahanın would never reach saha.
    """
    openings = {end[:length] for end in endings[:_COMMON_ENDINGS] for length in range(1, 7)}
    listed: dict[str, Stem] = {}
    for stem in sorted(stems, key=lambda stem: (stem.cost, stem.spelling != stem.root)):
        spelling = stem.spelling
        if stem.place == BEFORE_PROGRESSIVE:
            spelling += f"{stem.sound.harmony}yor"
        hides = stem.cost >= costs.RARE_ROOT and any(
            spelling[end:] in openings
            and (shorter := listed.get(spelling[:end]))
            and shorter.cost < costs.COMMON_ROOT
            for end in range(_SHORTEST_HIDDEN, len(spelling))
        )
        if not hides:
            listed.setdefault(spelling, stem)
    return listed
