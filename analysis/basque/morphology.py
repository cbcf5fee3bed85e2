"""Basque analysis: every way to split a word into a known stem and one of its endings."""

from collections.abc import Mapping, Sequence
from operator import itemgetter
from pathlib import Path

from rootdex.analysis.basque.guessing import guess
from rootdex.analysis.basque.lexicon import Lexicon
from rootdex.analysis.basque.word_list import WORD_LIST, read_word_list
from rootdex.analysis.morphology import Reading

# A reading that costs this much more than the best is possible but not plausible.
_MARGIN = 2
_MOST_ENDINGS = 20_000


class BasqueMorphology:
    """Holds no state beyond its tables, so threads can share it."""

    def __init__(self, word_list: Path) -> None:
        self._lexicon = Lexicon(read_word_list(word_list))

    def readings(self, words: Sequence[str]) -> list[tuple[Reading, ...]]:
        return [self._readings(word) for word in words]

    def lemmas(self, words: Sequence[str]) -> list[Reading]:
        return [self._readings(word)[0] for word in words]

    def _analyses(self, word: str) -> list[tuple[int, Reading]]:
        stems, endings = self._lexicon.stems, self._lexicon.endings
        found = []
        for split in range(len(word), 0, -1):
            ending = word[split:]
            if ending in endings:
                stem = word[:split]
                for table, cost, word_class, cut, restore in stems.get(stem, ()):
                    if ending in table:
                        found.append(
                            (cost + table[ending], Reading(stem[:cut] + restore, word_class))
                        )
        return sorted(found, key=itemgetter(0))

    def _readings(self, word: str) -> tuple[Reading, ...]:
        found = self._analyses(word)
        if not found:
            return (guess(word),)
        limit = found[0][0] + _MARGIN
        return tuple(dict.fromkeys(reading for cost, reading in found if cost <= limit))

    def stems(self) -> Mapping[str, Reading]:
        return {
            stem: Reading(stem[: best.cut] + best.restore, best.word_class)
            for stem, paradigms in self._lexicon.stems.items()
            for best in [min(paradigms, key=itemgetter(1))]
        }

    def endings(self) -> Sequence[str]:
        return sorted(self._lexicon.endings - {""}, key=lambda e: (len(e), e))[:_MOST_ENDINGS]

    def irregular_words(self) -> Sequence[str]:
        return []


def load() -> BasqueMorphology:
    return BasqueMorphology(WORD_LIST)
