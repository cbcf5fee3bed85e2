"""Basque analysis: the cheapest ways to split a word into a known stem and one of its endings."""

from collections.abc import Container, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from pathlib import Path

from rootdex.analysis.basque.declension import cheapest
from rootdex.analysis.basque.guessing import Guesser
from rootdex.analysis.basque.lexicon import Paradigm
from rootdex.analysis.basque.vocabulary import build_lexicon
from rootdex.analysis.basque.word_list import WORD_LIST, read_word_list
from rootdex.analysis.morphology import Reading

# A reading that costs more than this above the best is possible, but not plausible.
_MARGIN = 2
# Bounds on the forms that are listed whole for the stock filters.
_DEAREST_EVERYDAY_STEM = 2
_DEAREST_USUAL_ENDING = 3
_MOST_IRREGULAR_WORDS = 30_000


def _is_second_choice(stem: str, paradigm: Paradigm) -> bool:
    """Tiny stems and irregular forms fit too many words by chance."""
    return len(stem) > 2 and paradigm.regular


class BasqueMorphology:
    """Analysis changes no state, so threads can share it."""

    def __init__(self, word_list: Path) -> None:
        words = read_word_list(word_list)
        self._lexicon = build_lexicon(words)
        self._names = frozenset(words["name"] + words["acronym"])
        self._guess = Guesser(self._lexicon).guess

    def readings(self, words: Sequence[str]) -> list[tuple[Reading, ...]]:
        return [self._readings(word) for word in words]

    def lemmas(self, words: Sequence[str]) -> list[Reading]:
        lemmas = []
        for word in words:
            if found := self._lexicon.analyses(word):
                _, _, stem, paradigm = min(found)
                lemmas.append(paradigm.reading(stem))
            else:
                lemmas.append(self._guess(word))
        return lemmas

    def _readings(self, word: str) -> tuple[Reading, ...]:
        found = sorted(self._lexicon.analyses(word))
        if not found:
            return (self._guess(word),)
        plausible = (
            paradigm.reading(stem)
            for place, (cost, _, stem, paradigm) in enumerate(found)
            if not place or (cost <= found[0][0] + _MARGIN and _is_second_choice(stem, paradigm))
        )
        return tuple(dict.fromkeys(plausible))

    def listed_names(self) -> Container[str]:
        return self._names

    def accented_roots(self) -> Mapping[str, str]:
        return {}

    def stems(self) -> Mapping[str, Reading]:
        return self._stems

    @cached_property
    def _stems(self) -> dict[str, Reading]:
        stems = {}
        for stem, paradigms in self._lexicon.stems.items():
            if regular := [one for one in paradigms if one.regular]:
                stems[stem] = min(regular, key=attrgetter("cost")).reading(stem)
        # The filters take the longest stem, so the name Lana would hide lana and lanak (work).
        suspects = [stem for stem in stems if stem.endswith(("a", "ar", "e", "k", "n", "ko", "go"))]
        for stem in suspects:
            if found := self._lexicon.analyses(stem):
                cost, _, shorter, _ = min(found)
                own = min(one.cost + one.endings.get("", 0) for one in self._lexicon.stems[stem])
                if shorter != stem and cost <= own:
                    del stems[stem]
        return stems

    def endings(self) -> Sequence[str]:
        costs = cheapest(*self._lexicon.tables.values())
        return sorted(filter(None, costs), key=lambda ending: (costs[ending], ending))

    def irregular_words(self) -> Sequence[str]:
        """Function words, conjugated verbs and everyday words, the shortest and plainest first."""
        usual = {
            key: [item for item in table.items() if item[1] <= _DEAREST_USUAL_ENDING]
            for key, table in self._lexicon.tables.items()
        }
        forms = sorted(
            (cost + len(stem), stem + ending)
            for stem, paradigms in self._lexicon.stems.items()
            for paradigm in paradigms
            if paradigm.cost <= _DEAREST_EVERYDAY_STEM
            for ending, cost in usual[id(paradigm.endings)]
        )
        return list(dict.fromkeys(form for _, form in forms))[:_MOST_IRREGULAR_WORDS]


def load() -> BasqueMorphology:
    return BasqueMorphology(WORD_LIST)
