"""Texts to word ids in one pass, by the rules in `alphabet`."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rootdex.analysis.language import Language
from rootdex.analysis.runtime.jit import UNSIGNED, BorrowingKernel, inner
from rootdex.analysis.text.alphabet import DIGIT, LOWER, MAX_WORD_LENGTH, OTHER, UPPER, alphabet_of
from rootdex.analysis.text.markup import strip_markup
from rootdex.analysis.text.word_table import (
    SPACE,
    Ids,
    Offsets,
    TableArrays,
    Units,
    WordTable,
    find,
    intern,
    to_units,
)

_APOSTROPHE, _BRACKET, _COMMA, _HYPHEN, _DOT = map(ord, "'),-.")
_LONGEST_REWRITE = 3
_COMPOSING = -1
_CHARACTERS_A_NEW_WORD = 60  # in news; room made at once spares regrowing the table

Kinds = NDArray[np.uint8]
_Rules = tuple[NDArray[np.int64], NDArray[np.int64], Kinds, Units, TableArrays]


class Scanned(NamedTuple):
    """Text number `n` is the words `ids[offsets[n]:offsets[n + 1]]` of `table`."""

    table: WordTable
    ids: Ids
    offsets: Offsets


def scan(language: Language, texts: Sequence[str], table: WordTable | None = None) -> Scanned:
    """Give `table` to keep one numbering over many batches."""
    table = table or WordTable()
    plain = list(map(strip_markup, texts))
    source = to_units("".join(plain))
    bounds = np.cumsum([0, *map(len, plain)])
    if bounds[-1] != len(source):  # an emoji is one character, but two units
        bounds += np.searchsorted(_wide_characters("".join(plain)), bounds)
    if not table.size:
        table.make_room(len(source) // _CHARACTERS_A_NEW_WORD, len(source) // 8)
    ids = np.empty(len(source), np.int32)
    offsets = np.zeros(len(texts) + 1, np.int64)
    run, rules = _scan.sized(3 * len(source)), _rules(language)
    longest = _units_needed(int(np.diff(bounds).max(initial=0)))
    scratch = np.empty(longest, np.uint16), np.empty(MAX_WORD_LENGTH, np.uint16)
    done = 0
    while done < len(texts):
        length = int(bounds[done + 1] - bounds[done])
        table.make_room(length + 1, _units_needed(length))
        done, table.size = run(
            source, bounds, done, rules, table.arrays, table.size, (ids, offsets), scratch
        )
    return Scanned(table, ids[: offsets[-1]], offsets)


def split_words(language: Language, text: str) -> list[str]:
    table, ids, _ = scan(language, [text])
    words = table.words()
    return [words[word] for word in ids.tolist()]


def _wide_characters(text: str) -> NDArray[np.intp]:
    return np.flatnonzero(np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4") > 0xFFFF)


@cache
def _rules(language: Language) -> _Rules:
    alphabet = alphabet_of(language)
    # A rewrite is packed 16 bits a unit, the first lowest.
    singles = np.arange(0x10000, dtype=np.int64)
    singles[0] = SPACE
    pairs = []
    for found, written in alphabet.rewrites.items():
        if len(found) == 1:
            singles[ord(found)] = sum(ord(unit) << 16 * at for at, unit in enumerate(written))
        else:
            pairs.append([*to_units(found), ord(written)])
    singles[[mark for _, mark, _ in pairs]] = _COMPOSING
    endings = WordTable(language.listed_endings)
    return singles, np.array(pairs, np.int64), alphabet.kinds, alphabet.lower, endings.arrays


@inner
def _units_needed(length: int) -> int:
    return _LONGEST_REWRITE * length + 4


@inner
def _rewrite(source: Units, start: int, end: int, rules: _Rules, text: Units) -> int:
    singles, pairs = rules[0], rules[1]
    length = 0
    for at in range(start, end):
        packed = int(singles[source[at & UNSIGNED]])
        if 0 < packed <= 0xFFFF:
            text[length & UNSIGNED] = packed
            length += 1
        elif packed != _COMPOSING:
            while packed:
                text[length] = packed & 0xFFFF
                length += 1
                packed >>= 16
        elif at > start:
            for pair in range(len(pairs)):
                if pairs[pair, 0] == source[at - 1] and pairs[pair, 1] == source[at]:
                    text[length - 1] = pairs[pair, 2]
    text[length] = text[length + 1] = SPACE  # so that looking ahead needs no bounds check
    return length


@inner
def _after_apostrophe_ending(text: Units, at: int, kinds: Kinds) -> int:
    """The end of the ending that starts at `at`, or `at` where there is none."""
    first = at + 1 if text[at] == _DOT or text[at] == _BRACKET else at
    end = first
    while text[end] == _APOSTROPHE:
        end += 1
    if end > first and kinds[text[end]] == LOWER:
        while kinds[text[end]] >= UPPER:
            end += 1
        return end
    if first == at and end > at and kinds[text[at - 1]] != LOWER and kinds[text[end]] == UPPER:
        while kinds[text[end]] == UPPER:
            end += 1
        if kinds[text[end]] != LOWER:
            return end
    return at


@inner
def _after_listed_ending(text: Units, at: int, rules: _Rules, word: Units) -> int:
    _, _, kinds, lower, endings = rules
    word[0] = text[at]
    length = 1
    while length < MAX_WORD_LENGTH and kinds[text[at + length]] != OTHER:
        word[length] = lower[text[at + length]]
        length += 1
    return at + length if find(endings, word, 0, length) >= 0 else at


@BorrowingKernel
def _scan(
    source: Units,
    bounds: Offsets,
    done: int,
    rules: _Rules,
    table: TableArrays,
    size: int,
    found_words: tuple[Ids, Offsets],
    scratch: tuple[Units, Units],
) -> tuple[int, int]:
    """Scan from text number `done` until the table may be too small. Gives `done` and `size`."""
    kinds, lower = rules[2], rules[3]
    ids, offsets = found_words
    text, word = scratch
    count = int(offsets[done])
    while done < len(bounds) - 1:
        start, end = int(bounds[done]), int(bounds[done + 1])
        needed = _units_needed(end - start)
        if size + end - start + 1 >= len(table[1]) or table[1][size] + needed > len(table[0]):
            break
        end = _rewrite(source, start, end, rules, text)
        at = 0
        while at < end:
            unit = text[at & UNSIGNED]
            if kinds[unit] == OTHER:
                at += 1
                continue
            length = 0
            while kinds[unit] != OTHER or (
                kinds[text[at - 1]] == DIGIT
                and (unit == _DOT or unit == _COMMA)  # noqa: SIM109
                and kinds[text[at + 1]] == DIGIT
            ):
                if length < MAX_WORD_LENGTH:
                    word[length & UNSIGNED] = lower[unit]
                    length += 1
                at += 1
                unit = text[at & UNSIGNED]
            found = intern(table, size, word, 0, length)
            size = max(size, found + 1)
            ids[count] = found
            count += 1
            before = -1
            while at != before and text[at] != SPACE:
                before = at
                at = _after_apostrophe_ending(text, at, kinds)
                if text[at] == _HYPHEN or (at == before and text[at] == _APOSTROPHE):
                    at = _after_listed_ending(text, at, rules, word)
        done += 1
        offsets[done] = count
    return done, size
