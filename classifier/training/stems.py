"""The beginnings of words that decide their term, by which a compiled model reads new words."""

import numpy as np

from rootdex.analysis.language import Language
from rootdex.analysis.strategies.steps import BASES
from rootdex.analysis.strategies.strategy import Strategy
from rootdex.analysis.text.word_table import Ids
from rootdex.classifier.features.terms import Vocabulary

# A shorter root starts too many unrelated words.
_SHORTEST_ROOT = 4


def find_stems(
    language: Language, strategy: Strategy, vocabulary: Vocabulary, columns: Ids
) -> dict[str, int]:
    """From each stem to its column, given each word's column under the strategy."""
    length, terms = strategy.prefix_length, vocabulary.terms
    if BASES[strategy.base].keeps_word:
        if not length:
            return {}
        # A term that is shorter than the cut is a whole word, and says nothing of longer ones.
        full = [c for c in np.unique(columns[columns >= 0]).tolist() if len(terms[c]) == length]
        if len(strategy.cuts) == 1:
            return {terms[column]: column for column in full}
        columns = np.where(np.isin(columns, full), columns, -1)

    rooted = np.flatnonzero(columns >= 0)
    rooted = rooted[np.lexsort((columns[rooted], -vocabulary.frequencies[rooted]))]
    words = [vocabulary.words[word] for word in rooted.tolist()]
    found = columns[rooted].tolist()
    beginnings = _beginnings(language, strategy, words, [terms[column] for column in found])
    shortest = min(length or _SHORTEST_ROOT, _SHORTEST_ROOT)
    # Reversed, so that of the words that share a stem the commonest decides.
    stems = dict(zip(reversed(beginnings), reversed(found), strict=True))
    return {stem: column for stem, column in stems.items() if len(stem) >= shortest}


def _beginnings(
    language: Language, strategy: Strategy, words: list[str], terms: list[str]
) -> list[str]:
    """The part of each word that spells its term, or nothing.

    The last letter may differ, as in `kitab` for kitap.
    """
    beginnings = [""] * len(words)
    pending, extra = list(range(len(words))), 0
    while pending:
        tried = [words[at][: len(terms[at]) + extra] for at in pending]
        waiting = []
        for at, beginning, cut in zip(pending, tried, strategy.cut(language, tried), strict=True):
            if len(cut) < len(terms[at]) and beginning != words[at]:  # vowels were dropped
                waiting.append(at)
            elif cut[:-1] == terms[at][:-1]:
                beginnings[at] = beginning
        pending, extra = waiting, extra + 1
    return beginnings
