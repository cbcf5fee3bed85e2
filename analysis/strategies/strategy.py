"""A strategy: a function from one normalised word to its term, named like `longest+stop`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rootdex.analysis.errors import RootdexError
from rootdex.analysis.language import Language
from rootdex.analysis.strategies.steps import BASES, CUTS, WORD_CLASSES
from rootdex.analysis.word_lists import WordLists

MAX_STRATEGIES = 16


@dataclass(frozen=True)
class Strategy:
    base: str = "surface"
    stop: bool = False
    word_classes: str | None = None
    cuts: tuple[tuple[str, int], ...] = ()
    """Keys of `CUTS` in their order, each with its number or 0."""

    @property
    def name(self) -> str:
        cuts = [cut.replace("N", str(number)) for cut, number in self.cuts]
        stop = "stop" if self.stop else None
        return "+".join(filter(None, [self.base, stop, self.word_classes, *cuts]))

    @property
    def needs_morphology(self) -> bool:
        return BASES[self.base].filters is None or self.word_classes is not None

    @property
    def may_empty(self) -> bool:
        return BASES[self.base].may_empty or any(CUTS[cut].may_empty for cut, _ in self.cuts)

    @property
    def prefix_length(self) -> int:
        """How many first letters are kept, or 0 for all."""
        return next((number for cut, number in self.cuts if CUTS[cut].keeps_prefix), 0)

    @property
    def early_cuts(self) -> tuple[tuple[str, int], ...]:
        """Those that the cluster applies before it looks a word up in the lexicon."""
        has_lookup = BASES[self.base].filters is None
        return tuple(cut for cut in self.cuts if has_lookup and CUTS[cut[0]].before_lookup)

    def terms(self, language: Language, words: Sequence[str], lists: WordLists) -> list[str]:
        """Each word's term, or an empty string where the word is dropped."""
        roots = self.roots(language, words, lists)
        if stop := self.stop_words(language, lists):
            roots = ["" if word in stop else root for word, root in zip(words, roots, strict=True)]
        return self.cut(language, roots)

    def stop_words(self, language: Language, lists: WordLists) -> frozenset[str]:
        return frozenset(lists.stop) | (language.stop_words if self.stop else frozenset())

    def fixed_roots(self, lists: WordLists) -> dict[str, str]:
        """The user's roots. They pass any word-class step, and `surface` roots nothing."""
        roots = lists.roots()
        if BASES[self.base].keeps_word:
            return {word: word for word in roots if self.word_classes}
        return roots

    def roots(self, language: Language, words: Sequence[str], lists: WordLists) -> list[str]:
        """The base and the word-class step alone."""
        roots = BASES[self.base].roots(language, words)
        if self.word_classes:
            kept = WORD_CLASSES[self.word_classes]
            pairs = zip(roots, language.morphology().lemmas(words), strict=True)
            roots = [root if lemma.word_class in kept else "" for root, lemma in pairs]
        if fixed := self.fixed_roots(lists):
            roots = [fixed.get(word, root) for word, root in zip(words, roots, strict=True)]
        return roots

    def cut(self, language: Language, roots: list[str]) -> list[str]:
        """The steps that follow the root."""
        for cut, number in self.cuts:
            roots = CUTS[cut].apply(language, number, roots)
        return roots


def parse_strategies(text: str) -> tuple[Strategy, ...]:
    """Steps may come in any order, and with no base they apply to `surface`."""
    strategies = tuple(dict.fromkeys(_parse(name) for name in text.split(",")))
    if len(strategies) > MAX_STRATEGIES:
        raise RootdexError(f"That is {len(strategies)} strategies. Give {MAX_STRATEGIES} at most.")
    return strategies


def _parse(name: str) -> Strategy:
    chosen: dict[str, str] = {}
    for part in (part.strip().lower() for part in name.split("+")):
        step = re.sub(r"[1-9][0-9]?$", "N", part)
        role = "base" if step in BASES else "word class" if step in WORD_CLASSES else step
        if step not in (*BASES, "stop", *WORD_CLASSES, *CUTS):
            raise RootdexError(
                f"Unknown step {part!r} in the strategy {name!r}. Give a base "
                f"({', '.join(BASES)}) and any of stop, {', '.join([*WORD_CLASSES, *CUTS])}, "
                "joined by +, as in longest+stop+first4."
            )
        if chosen.setdefault(role, part) != part:
            raise RootdexError(
                f"The strategy {name!r} has both {chosen[role]} and {part}. Keep one, "
                "or join two strategies with a comma."
            )
    cuts = tuple((cut, int(re.sub(r"\D", "", chosen[cut]) or 0)) for cut in CUTS if cut in chosen)
    return Strategy(chosen.get("base", "surface"), "stop" in chosen, chosen.get("word class"), cuts)
