"""The compiled lexicon and grammar, as arrays and as bytes."""

from collections.abc import Iterable
from typing import NamedTuple, get_args
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from rootdex.analysis.morphology import WordClass

Integers = NDArray[np.int32]
Letters = NDArray[np.uint8]

WORD_CLASSES: tuple[WordClass, ...] = get_args(WordClass)
NEVER = 1_000_000
"""The cost of what the grammar forbids."""
ALPHABET = 26


def encode(text: str) -> bytes:
    """One byte a letter, so that offsets hold in both forms. Other scripts become `?`."""
    return text.encode("iso8859-9", "replace")


TO_ASCII = bytes.maketrans(encode("çğıöşü"), b"cgiosu")


def fingerprints(lines: bytes) -> Integers:
    """A hash of each encoded word, the same with and without its Turkish letters."""
    words = lines.translate(TO_ASCII).split(b"\n")
    return np.fromiter(map(crc32, words), np.uint32, len(words)).view(np.int32)


class Tables(NamedTuple):
    """A `first_x` array gives row n the range of x from `first_x[n]` to `first_x[n + 1]`."""

    spellings: Letters
    """Every stem and suffix, each closed by a newline. Other arrays point into it."""

    # A trie of the stems, spelled in ASCII.
    node_letter: Letters
    first_child: Integers
    first_stem: Integers
    stem_spelling: Integers
    stem_state: Integers
    stem_reading: Integers
    """The number of the root times `len(WORD_CLASSES)`, plus that of the word class."""
    stem_cost: Integers

    # The suffix automaton. A state has one row of arcs for each first letter, a to z.
    first_arc: Integers
    arc_spelling: Integers
    arc_state: Integers
    arc_cost: Integers
    final_cost: Integers
    guess_state: Integers
    """Where the ending of an unknown stem starts, by its last ASCII vowel and last letter."""

    # simplemma's root for each word that it lists, sorted by fingerprint.
    hint_fingerprint: Integers
    hint_root: Integers

    # Lines of UTF-8 text.
    roots: Letters
    listed_stems: Letters
    endings: Letters
    common_words: Letters
    names: Letters
    accented_roots: Letters
    """Each plain spelling, a space, and the spelling with a circumflex."""

    listed_readings: Integers
    """The reading of each of `listed_stems`."""


def to_lines(words: Iterable[str]) -> Letters:
    return np.frombuffer("\n".join(words).encode(), np.uint8)


def from_lines(lines: Letters) -> list[str]:
    return lines.tobytes().decode().split("\n")


def to_bytes(tables: Tables) -> bytes:
    """A checksum, each array's length and item size, then the arrays, padded for alignment."""
    shapes = np.array([(len(array), array.itemsize) for array in tables], np.int32)
    body = shapes.tobytes() + b"".join(a.tobytes() + bytes(-a.nbytes % 8) for a in tables)
    return xxh3_64_intdigest(body).to_bytes(8) + body


def from_bytes(data: bytes) -> Tables | None:
    """Read-only views of `data`, or None if it is damaged."""
    body = memoryview(data)[8:]
    if xxh3_64_intdigest(body).to_bytes(8) != data[:8]:
        return None
    shapes = np.frombuffer(body, np.int32, 2 * len(Tables._fields))
    offset = shapes.nbytes
    arrays = []
    for length, item_size in shapes.reshape(-1, 2).tolist():
        array = np.frombuffer(body, np.uint8 if item_size == 1 else np.int32, length, offset)
        arrays.append(array)
        offset += array.nbytes + -array.nbytes % 8
    return Tables._make(arrays)
