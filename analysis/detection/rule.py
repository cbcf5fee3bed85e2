"""The one rule for whether an article is clearly in another language than its archive's.

It reads only word counts, so texts, term vectors and the ingest script give the same answer.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from rootdex.analysis.detection.function_words import function_words
from rootdex.analysis.runtime.jit import UNSIGNED, BorrowingKernel, Kernel
from rootdex.analysis.text.scanner import Scanned
from rootdex.analysis.text.word_table import Ids, Offsets, TableArrays, Units, WordTable, find
from rootdex.analysis.text.zones import Zone, title_and_text

LEAST_DISTINCT = 4
"""Of the other language's function words. Fewer may come from a name: Banco de la Nación."""
LEAST_RATIO = 3
"""They are this many times as frequent as the archive's own."""
ONE_WORD_IN = 10
"""And they are at least this share of all words, which they are not in a list of titles."""

_Zone = tuple[Offsets, Ids, Ids]


def other_languages_in(own: str, scanned: Scanned) -> list[str | None]:
    """For a scan of some articles' titles, and then of their texts."""
    units, starts, _ = scanned.table.arrays
    return other_languages(own, units, starts[: scanned.table.size + 1], *title_and_text(scanned))


def other_languages(
    own: str, units: Units, starts: Offsets, title: Zone, text: Zone
) -> list[str | None]:
    """For each article its language, if that is not `own`. Words are laid out as in a table."""
    codes, table, bits = _tables(own)
    numbers = np.empty(len(starts) - 1, np.int16)
    _number_words.sized(10 * len(numbers))(table.arrays, units, starts, numbers)
    found = np.zeros(len(title.offsets) - 1, np.int32)
    _judge.sized(len(text.words))((*title,), (*text,), numbers, bits, len(codes), found)
    names = [None, *codes[1:]]
    return [names[number] for number in found.tolist()]


@cache
def _tables(own: str) -> tuple[tuple[str, ...], WordTable, Ids]:
    codes, bits = function_words(own)
    return codes, WordTable(list(bits)), np.fromiter(bits.values(), np.int32)


@BorrowingKernel
def _number_words(
    listed: TableArrays, units: Units, starts: Offsets, numbers: NDArray[np.int16]
) -> None:
    for word in range(len(numbers)):
        numbers[word] = find(listed, units, int(starts[word]), int(starts[word + 1]) - 1)


@Kernel
def _judge(
    title: _Zone, text: _Zone, numbers: NDArray[np.int16], bits: Ids, languages: int, found: Ids
) -> None:
    last_row = np.full(len(bits), -1, np.int64)
    totals, distinct = np.zeros(languages, np.int64), np.zeros(languages, np.int64)
    for row in range(len(found)):
        length = 0
        totals[:] = distinct[:] = 0
        for zone in range(2):
            starts, words, counts = text if zone else title
            for at in range(starts[row], starts[row + 1]):
                count, number = int(counts[at & UNSIGNED]), numbers[words[at & UNSIGNED]]
                length += count
                if number < 0 or count == 0:
                    continue
                if bits[number] == 1:
                    totals[0] += count
                    continue
                for language in range(1, languages):
                    if bits[number] >> language & 1:
                        totals[language] += count
                        distinct[language] += int(last_row[number] != row)
                last_row[number] = row
        best = 1 + np.argmax(totals[1:])
        if (
            distinct[best] >= LEAST_DISTINCT
            and totals[best] >= LEAST_RATIO * totals[0]
            and totals[best] * ONE_WORD_IN >= length
        ):
            found[row] = best
