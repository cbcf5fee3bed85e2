"""Text to terms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from rootdex.analysis.language import get_language
from rootdex.analysis.morphology import Reading
from rootdex.analysis.strategies.strategy import parse_strategies
from rootdex.analysis.text.forms import Word, in_bulk, lower
from rootdex.analysis.text.scanner import scan, split_words
from rootdex.analysis.word_lists import WordLists


@dataclass(frozen=True)
class WordAnalysis:
    word: str
    candidates: tuple[Reading, ...]
    """The likeliest first."""
    terms: dict[str, str | None]
    """By strategy. None where the strategy drops the word."""


class Analyzer:
    """One language under one strategy, or several joined by commas. Safe to share by threads."""

    def __init__(
        self, language: str, strategy: str | None = None, word_lists: WordLists | None = None
    ) -> None:
        self.language = get_language(language)
        self.strategies = parse_strategies(
            self.language.search_strategy if strategy is None else strategy
        )
        self.word_lists = word_lists or WordLists()

    def word_terms(self, words: Sequence[str]) -> list[list[str]]:
        """For each strategy, the term of each normalised word; empty where it is dropped."""
        return [each.terms(self.language, words, self.word_lists) for each in self.strategies]

    def roots_of(self, words: Sequence[Word]) -> list[tuple[str, ...]]:
        """What written words are filed under: their terms, or else their own spelling."""
        language = self.language
        keys = in_bulk(lower, language, [word.spelling[len(word.head) :] for word in words])
        roots = []
        for word, key, found in zip(
            words, keys, zip(*self.word_terms(keys), strict=True), strict=True
        ):
            if word.is_coined or word.head or word.is_accented or len(found) > 1 or not found[0]:
                found = (key,) if word.is_coined else tuple(filter(None, found)) or (key,)
                accented = self._accented(key, found) if word.is_accented else {}
                head = lower(language, word.head)
                found = tuple(dict.fromkeys(head + accented.get(term, term) for term in found))
            roots.append(found)
        return roots

    def _accented(self, word: str, terms: tuple[str, ...]) -> dict[str, str]:
        """The circumflex tells `kârı` from `karı`, although the grammar never sees it."""
        if not (self._accented_roots and self.strategies[0].needs_morphology):
            return {}
        roots = (each.root for each in self.language.morphology().readings([word])[0])
        meant = next(filter(None, map(self._accented_roots.get, roots)), None)
        return {terms[0]: meant} if meant else {}

    @cached_property
    def _accented_roots(self) -> Mapping[str, str]:
        load = self.language.load_morphology
        return load().accented_roots() if load else {}

    def terms(self, text: str) -> list[str]:
        return self.terms_of([text])[0]

    def terms_of(self, texts: Sequence[str]) -> list[list[str]]:
        """Each text's terms in order. Under several strategies a word gives its distinct terms."""
        table, ids, offsets = scan(self.language, texts)
        by_word = [
            [term for term in dict.fromkeys(terms) if term]
            for terms in zip(*self.word_terms(table.words()), strict=True)
        ]
        return [
            [term for word in ids[start:end].tolist() for term in by_word[word]]
            for start, end in pairwise(offsets)
        ]

    def explain(self, text: str) -> list[WordAnalysis]:
        words = split_words(self.language, text)
        names = [strategy.name for strategy in self.strategies]
        load = self.language.load_morphology
        readings = load().readings(words) if load else [()] * len(words)
        return [
            WordAnalysis(word, found, {n: t or None for n, t in zip(names, terms, strict=True)})
            for word, found, *terms in zip(words, readings, *self.word_terms(words), strict=True)
        ]
