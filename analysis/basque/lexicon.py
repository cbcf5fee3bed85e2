"""Stems, each tied to the endings that it takes and to the way back to its root."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from rootdex.analysis.basque import verbs
from rootdex.analysis.basque.declension import BARE, Endings, Shapes
from rootdex.analysis.basque.word_list import DOUBLING
from rootdex.analysis.morphology import Reading, WordClass

# Xuxen makes a verb in -tu of almost any word, so the older kinds win a clash: hasten is hasi's.
_DERIVED_VERB = 1
_RADICAL = 6
# A long word may drop its -a in a compound (kultur etxe), but park is not parka.
_CLIPPED = 6
_TWO_SYLLABLES = re.compile(r"[aeiou][^aeiou]+[aeiou]")


class Paradigm(NamedTuple):
    """Shared by many stems. The root is `stem[:cut] + restore`."""

    endings: Endings
    cost: int
    word_class: WordClass
    cut: int | None = None
    restore: str = ""

    @property
    def regular(self) -> bool:
        """Whether the stem takes endings, and spells its root."""
        return self.cut != 0 and self.endings is not BARE

    def reading(self, stem: str) -> Reading:
        return Reading(stem[: self.cut] + self.restore, self.word_class)


Analysis = tuple[int, int, str, Paradigm]
"""Cost, rank among equal costs, stem and paradigm. The least is the likeliest."""


class Lexicon:
    """Among equal costs the longer stem wins, and then the paradigm that was added first."""

    def __init__(self) -> None:
        self.stems: dict[str, tuple[Paradigm, ...]] = {}
        self.endings: set[str] = set()
        self.tables: dict[int, Endings] = {}

    def analyses(self, word: str) -> list[Analysis]:
        stems, endings = self.stems, self.endings
        found: list[Analysis] = []
        for split in range(len(word), 0, -1):
            ending = word[split:]
            if ending in endings and (stem := word[:split]) in stems:
                for paradigm in stems[stem]:
                    if ending in paradigm[0]:
                        cost = paradigm[0][ending] + paradigm[1]
                        found.append((cost, len(found), stem, paradigm))
        return found

    def add(self, stems: Iterable[str], paradigm: Paradigm) -> None:
        if id(paradigm.endings) not in self.tables:
            self.tables[id(paradigm.endings)] = paradigm.endings
            self.endings.update(paradigm.endings)
        alone: tuple[Paradigm, ...] = (paradigm,)
        added = dict.fromkeys(stems, alone)
        added |= {stem: self.stems[stem] + alone for stem in added.keys() & self.stems.keys()}
        self.stems |= added

    def add_forms(
        self, roots: Mapping[str, str], endings: Endings, cost: int, word_class: WordClass
    ) -> None:
        """Irregular stems, each given with its root."""
        by_root = defaultdict(list)
        for stem, root in roots.items():
            by_root[root].append(stem)
        for root, stems in by_root.items():
            self.add(stems, Paradigm(endings, cost, word_class, 0, root))

    def add_declined(
        self, words: Iterable[str], shapes: Shapes, cost: int, word_class: WordClass
    ) -> None:
        by_last_letter = defaultdict(list)
        for word in words:
            by_last_letter[word[-1]].append(word)
        # Those in -a go last, so that uztail is preferred to uztaila.
        for letter, group in sorted(by_last_letter.items(), key=lambda item: item[0] == "a"):
            if letter == DOUBLING:
                stems = [word[:-1] for word in group]
                self.add(stems, Paradigm(shapes.doubling, cost, word_class))
            elif letter == "a" and shapes.clipped_a:
                stems = [word[:-1] for word in group]
                self.add(stems, Paradigm(shapes.clipped_a, cost, word_class, None, "a"))
                self.add(
                    [stem for stem in stems if _TWO_SYLLABLES.search(stem)],
                    Paradigm(BARE, cost + _CLIPPED, word_class, None, "a"),
                )
            else:
                self.add(group, Paradigm(shapes.after(letter), cost, word_class))

    def add_verbs(self, participles: Iterable[str], cost: int) -> None:
        # Verbs that end alike make their other stems alike, so one of each group stands for all.
        by_tail = defaultdict(list)
        for participle in participles:
            by_tail[participle[-4:]].append(participle)
        for tail, group in by_tail.items():
            verb = group[0]
            own_cost = cost + _DERIVED_VERB * verb.endswith(("tu", "du"))
            self.add(group, Paradigm(verbs.PARTICIPLE.after(verb[-1]), own_cost, "verb"))
            for form, endings, extra in (
                (verbs.verbal_noun(verb), verbs.AFTER_VERBAL_NOUN, 0),
                (verbs.radical(verb), BARE, _RADICAL),
            ):
                if form != verb:
                    changed = form[len(verb) - len(tail) :]
                    self.add(
                        [member[: -len(tail)] + changed for member in group],
                        Paradigm(endings, own_cost + extra, "verb", -len(changed) or None, tail),
                    )
