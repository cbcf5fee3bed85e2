"""Extracts the terms from a `_mtermvectors` reply before it is parsed.

An archive has millions of them, and a JSON parser would make two objects of each.
"""

from typing import Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from rootdex.analysis.runtime.jit import BorrowingKernel, inner
from rootdex.analysis.text.word_table import SPACE, Ids
from rootdex.indexer.cluster.endpoint import parse_json

Bytes = NDArray[np.uint8]

_QUOTE, _BACKSLASH, _OPEN, _CLOSE, _COLON, _ZERO, _NINE = b'"\\{}:09'
_KEY = np.frombuffer(b'"terms"', np.uint8)
_SHORTEST_ENTRY = len('""}')


class Terms(NamedTuple):
    """The vectors of a reply, one after another."""

    words: str
    """Each is followed by a space."""
    counts: Ids
    lengths: NDArray[np.int64]


def parse_reply(data: bytes) -> Any:
    """The reply with each vector's `terms` emptied, and all of them as `Terms` under "terms"."""
    source = np.frombuffer(data, np.uint8)
    rest, words = np.empty_like(source), np.empty_like(source)
    counts = np.empty(len(source) // _SHORTEST_ENTRY + 1, np.int32)
    lengths = np.empty(len(source) // len(_KEY) + 1, np.int64)
    ends = _extract.sized(len(source))(source, _KEY, rest, words, counts, lengths)
    reply = parse_json(rest[: ends[0]].tobytes())
    spaced = orjson.loads(b'"%b"' % words[: ends[1]].tobytes())
    if isinstance(reply, dict):
        reply["terms"] = Terms(spaced, counts[: ends[2]].copy(), lengths[: ends[3]].copy())
    return reply


@inner
def _after_string(source: Bytes, at: int) -> int:
    at += 1
    while at < len(source) and source[at] != _QUOTE:
        at += 2 if source[at] == _BACKSLASH else 1
    return min(at + 1, len(source))


@inner
def _opens_terms(source: Bytes, start: int, end: int, key: Bytes) -> bool:
    """Whether the string is the key `terms`. An id may be that word too, but has no colon after."""
    if end - start != len(key):
        return False
    for at in range(len(key)):
        if source[start + at] != key[at]:
            return False
    while end < len(source) and source[end] <= SPACE:
        end += 1
    return end < len(source) and bool(source[end] == _COLON)


@BorrowingKernel
def _extract(
    source: Bytes, key: Bytes, rest: Bytes, words: Bytes, counts: Ids, lengths: NDArray[np.int64]
) -> tuple[int, int, int, int]:
    """Gives how much of each output is filled."""
    at = kept = letters = terms = vectors = 0
    in_terms = False
    while at < len(source):
        is_string = source[at] == _QUOTE
        end = _after_string(source, at) if is_string else at + 1
        if in_terms and is_string:
            for place in range(at + 1, end - 1):
                words[letters] = source[place]
                letters += 1
            words[letters] = SPACE
            letters += 1
            count = 0
            while end < len(source) and source[end] != _CLOSE:  # :{"term_freq":12}
                if _ZERO <= source[end] <= _NINE:
                    count = (count * 10 + int(source[end]) - _ZERO) & 0x7FFFFFFF
                end += 1
            end += 1
            counts[terms] = count
            terms += 1
            lengths[vectors - 1] += 1
        elif not in_terms or source[at] in (_COLON, _OPEN, _CLOSE):
            for place in range(at, end):
                rest[kept] = source[place]
                kept += 1
            if in_terms:
                in_terms = source[at] != _CLOSE
            elif is_string and _opens_terms(source, at, end, key):
                in_terms = True
                lengths[vectors] = 0
                vectors += 1
        at = end
    return kept, letters, terms, vectors
