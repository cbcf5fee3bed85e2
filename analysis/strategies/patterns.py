"""Stems and endings as Java regexes, which every node compiles and holds for each index."""

from collections.abc import Iterable
from itertools import groupby

from rootdex.analysis.language import Language
from rootdex.analysis.strategies.steps import without_own_letters
from rootdex.analysis.text.alphabet import MAX_WORD_LENGTH, ascii_table

# A group takes thrice the heap of a word, and the matcher clears a slot for it at every token.
_TRIED_IN_TURN = 32
# Endings chain without limit, so the start of a long one finds more words, in far less heap.
_ENDING_START = 5
_SHORTEST_SURE_ENDING, _SHORTEST_UNLISTED_STEM = 3, 5


def ending_pattern(language: Language, by_start: bool) -> str:
    """Any ending or none, with or without the language's own letters."""
    endings = without_own_letters(language, list(language.morphology().endings()))
    length = _ENDING_START if by_start else MAX_WORD_LENGTH
    whole = trie_pattern((each for each in endings if len(each) < length), in_turn=1)
    starts = (each[:length] for each in endings if len(each) >= length)
    either = {ord(to): f"[{to}{chr(own)}]" for own, to in ascii_table(language).items()}
    return f"(?:{trie_pattern(starts, in_turn=1)}.*|{whole})?".translate(either)


def unlisted_pattern(language: Language) -> str:
    """A long word with a common ending. Its one group is what comes before that."""
    common = language.morphology().endings()[: language.sure_endings]
    sure = trie_pattern((each for each in common if len(each) >= _SHORTEST_SURE_ENDING), in_turn=1)
    return f"(.{{{_SHORTEST_UNLISTED_STEM},}}?){sure}"


def trie_pattern(
    words: Iterable[str], shortest_first: bool = False, in_turn: int = _TRIED_IN_TURN
) -> str:
    """A regex for any of the words. It branches by letter until `in_turn` words are left."""

    def branches(group: list[str], depth: int) -> str:
        if len(group) <= in_turn:
            choices = sorted((word[depth:] for word in group), key=len, reverse=True)
        else:
            may_end = len(group[0]) == depth
            choices = [
                letter + branches(list(members), depth + 1)
                for letter, members in groupby(group[may_end:], lambda word: word[depth])
            ] + [""] * may_end
        if len(choices) == 1:
            return choices[0]
        return f"(?:{'|'.join(choices[::-1] if shortest_first else choices)})"

    listed = sorted({word for word in words if word.isalnum()})
    return branches(listed, 0) if listed else "(?!)"
