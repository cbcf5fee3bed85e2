"""Finds and ranks the readings of words in the compiled tables."""

import numpy as np

from rootdex.analysis.runtime.jit import BorrowingKernel, inner
from rootdex.analysis.turkish.automaton import (
    ALPHABET,
    NEVER,
    TO_ASCII,
    WORD_CLASSES,
    Integers,
    Letters,
    Tables,
    encode,
)
from rootdex.analysis.turkish.costs import COMMON_ROOT

MOST_READINGS = 12

# In the units of costs.py.
_HINT = 40
"""Taken off the reading whose root simplemma gives."""
_RESPELLING = 40
"""Added where an ASCII word is read as typed without its Turkish letters."""

_SHORTEST_GUESS = 4
# Real words need a few dozen steps. These bound the work on any other string.
_MOST_STEPS = 2000
_MOST_PATHS = 256
_AS_WRITTEN, _RESPELLED, _GUESSED = range(3)

_CLASSES = len(WORD_CLASSES)
_NAME, _ACRONYM = WORD_CLASSES.index("name"), WORD_CLASSES.index("acronym")
_NEWLINE, _A, _Z, _I, _DOTLESS_I = encode("\naziı")
_ASCII = np.frombuffer(TO_ASCII, np.uint8)
# The harmonies (ı, i, u, ü) that a vowel can have when Turkish letters may be missing.
_HARMONIES = np.zeros(256, np.uint8)
_HARMONIES[list(b"aeiou")] = 0b0001, 0b0010, 0b0011, 0b1100, 0b1100


@inner
def _match(spellings: Letters, offset: int, text: Letters, start: int, loose: bool) -> int:
    """Where a spelling ends in the text, or -1. If loose, `s` may be ş and `ı` may be i."""
    length = 0
    while spellings[offset + length] != _NEWLINE:
        wanted, typed = spellings[offset + length], text[start + length]
        if wanted != typed and not (
            loose and (_ASCII[wanted] == typed or (wanted == _I and typed == _DOTLESS_I))
        ):
            return -1
        length += 1
    return start + length


@inner
def _push(paths: Integers, depth: int, state: int, at: int, cost: int, reading: int) -> int:
    """Note a path to be followed, and give the new depth of the stack."""
    paths[depth, 0] = state
    paths[depth, 1] = at
    paths[depth, 2] = cost
    paths[depth, 3] = reading
    return min(depth + 1, _MOST_PATHS - 1)


@inner
def _known_stems(tables: Tables, text: Letters, start: int, loose: bool, paths: Integers) -> int:
    """Start a path after each stem that begins the word."""
    depth, node, at = 0, 0, start
    while True:
        letter = _ASCII[text[at]]
        child, last = int(tables.first_child[node]), int(tables.first_child[node + 1])
        while child < last and tables.node_letter[child] != letter:
            child += 1
        if child == last:
            return depth
        node = child
        at += 1
        for stem in range(tables.first_stem[node], tables.first_stem[node + 1]):
            if _match(tables.spellings, int(tables.stem_spelling[stem]), text, start, loose) >= 0:
                state, cost = tables.stem_state[stem], tables.stem_cost[stem]
                depth = _push(paths, depth, state, at, cost, tables.stem_reading[stem])


@inner
def _guessed_stems(tables: Tables, text: Letters, start: int, end: int, paths: Integers) -> int:
    """Start a path after each prefix, at a cost that favours the longest ending."""
    depth, harmonies = 0, 0
    for at in range(start + 1, end):
        letter = int(_ASCII[text[at - 1]])
        harmonies = int(_HARMONIES[letter]) or harmonies
        for harmony in range(4):
            if harmonies >> harmony & 1 and at - start >= _SHORTEST_GUESS and _A <= letter <= _Z:
                state = tables.guess_state[harmony * ALPHABET + letter - _A]
                depth = _push(paths, depth, state, at, at - start, -1 - (at - start))
    return depth


@inner
def _rank(ranked: Integers, count: int, reading: int, cost: int) -> int:
    """Insert a reading among the first `count` rows of (reading, cost). Gives the new count."""
    row = 0
    while row < count and ranked[row, 0] != reading:
        row += 1
    if row < count and ranked[row, 1] <= cost:
        return count
    new_count = min(max(count, row + 1), MOST_READINGS)
    while row > 0 and ranked[row - 1, 1] > cost:
        ranked[row, 0], ranked[row, 1] = ranked[row - 1, 0], ranked[row - 1, 1]
        row -= 1
    ranked[row, 0], ranked[row, 1] = reading, cost
    return new_count


@inner
def _is_hinted(tables: Tables, hints: Integers, word: int, reading: int) -> bool:
    """Whether simplemma gives the word the root of this reading."""
    hinted = False
    for hint in range(hints[0, word], hints[1, word]):
        hinted = hinted or tables.hint_root[hint] == reading // _CLASSES
    return hinted


@inner
def _is_name(reading: int) -> bool:
    return reading % _CLASSES in (_NAME, _ACRONYM)


@inner
def _is_headword(tables: Tables, paths: Integers, depth: int, end: int) -> bool:
    """Whether the word is by itself a common root, and so no other word short of its dots."""
    for row in range(depth):
        whole = paths[row, 1] == end and tables.final_cost[paths[row, 0]] < NEVER
        if whole and paths[row, 2] < COMMON_ROOT and not _is_name(paths[row, 3]):
            return True
    return False


def new_scratch() -> tuple[Integers, Integers]:
    return np.empty((_MOST_PATHS, 4), np.int32), np.empty((MOST_READINGS + 1, 2), np.int32)


@BorrowingKernel
def search(
    tables: Tables,
    text: Letters,
    hints: Integers,
    found: Integers,
    scratch: tuple[Integers, Integers],
) -> None:
    """Fill a row of `found` for each line of `text` with its readings, the likeliest first.

    A path is a state, a position, a cost and the reading that it began with. `hints` has
    each word's range of `hint_root`. The rest of a row is left alone. An unknown word gets
    `-1 - length of its guessed stem`.
    """
    paths, ranked = scratch
    start = 0
    for word in range(len(found)):
        end, turkish = start, False
        while text[end] != _NEWLINE:
            turkish = turkish or text[end] > 127
            end += 1
        found[word, 0] = -1 - (end - start)
        best, kept, headword = NEVER, 0, False
        for attempt in (_AS_WRITTEN, _RESPELLED, _GUESSED):
            if kept:
                # The lexicon has names such as Istanbul, whose I is no proof of a Turkish keyboard.
                doubtful = text[start] == _DOTLESS_I and found[word, 0] % _CLASSES == _NAME
                if attempt == _GUESSED or ((turkish or headword) and not doubtful):
                    break
            loose = attempt != _AS_WRITTEN
            if attempt == _GUESSED:
                depth = _guessed_stems(tables, text, start, end, paths)
            else:
                depth = _known_stems(tables, text, start, loose, paths)
                headword = not loose and _is_headword(tables, paths, depth, end)

            count, steps = 0, 0
            while depth and steps < _MOST_STEPS:
                depth -= 1
                steps += 1
                state, at = int(paths[depth, 0]), int(paths[depth, 1])
                cost, reading = int(paths[depth, 2]), int(paths[depth, 3])
                letter = int(_ASCII[text[at]])
                if at == end and tables.final_cost[state] < NEVER:
                    bonus = _HINT * _is_hinted(tables, hints, word, reading)
                    count = _rank(ranked, count, reading, cost + tables.final_cost[state] - bonus)
                elif _A <= letter <= _Z:
                    row = state * ALPHABET + letter - _A
                    for arc in range(tables.first_arc[row], tables.first_arc[row + 1]):
                        to = _match(tables.spellings, tables.arc_spelling[arc], text, at, loose)
                        if to >= 0:
                            price = cost + tables.arc_cost[arc]
                            depth = _push(paths, depth, tables.arc_state[arc], to, price, reading)

            if count and ranked[0, 1] + _RESPELLING * loose < best:
                best = int(ranked[0, 1])
                for column in range(kept):
                    found[word, column] = -1
                found[word, 0], kept = ranked[0, 0], 1
                for rank in range(1, 0 if attempt == _GUESSED else count):
                    # Names match by chance so often that they count only as the best reading.
                    if kept < found.shape[1] and not _is_name(ranked[rank, 0]):
                        found[word, kept] = ranked[rank, 0]
                        kept += 1
        start = end + 1
