"""The one rule for whether an article is clearly in another language than its archive's.

It reads only word counts, so texts, term vectors and the ingest script give the same answer.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from rootdex.analysis.detection.function_words import function_words
from rootdex.analysis.runtime.jit import UNSIGNED, BorrowingKernel
from rootdex.analysis.text.scanner import Scanned
from rootdex.analysis.text.word_table import Ids, Offsets, TableArrays, Units, WordTable, find
from rootdex.analysis.text.zones import Zone, title_and_text

LEAST_DISTINCT = 4
"""Of the other language's function words. Fewer may come from a name: Banco de la Nación."""
LEAST_RATIO = 5
"""They are this many times as frequent as the archive's own."""
ONE_WORD_IN = 20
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
    by_language, by_word = (
        np.zeros((3, len(codes)), np.int64),
        np.zeros((2, len(bits) + 2), np.int64),
    )
    _judge.sized(len(text.words) + 20 * len(found))(
        (*title,), (*text,), numbers, bits, (*by_language, *by_word), found
    )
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


@BorrowingKernel
def _judge(
    title: _Zone,
    text: _Zone,
    numbers: NDArray[np.int16],
    bits: Ids,
    scratch: tuple[Offsets, ...],
    found: Ids,
) -> None:
    # `totals` starts with the archive's own words. Those that another language has too are in
    # `shared`, and speak for neither of the two: `de` and `en` are Turkish as well as Spanish.
    # Adding up by word first keeps the loop over all words free of branches.
    totals, shared, distinct, word_totals, met = scratch
    languages = len(totals)
    for row in range(len(found)):
        length = used = 0
        for zone in range(2):
            starts, words, counts = text if zone else title
            for at in range(starts[row], starts[row + 1]):
                count, place = int(counts[at & UNSIGNED]), int(numbers[words[at & UNSIGNED]]) + 1
                met[used] = place
                used += int(word_totals[place] == 0 and count > 0)
                word_totals[place] += count
                length += count
        totals[:] = shared[:] = distinct[:] = 0
        for place in met[:used]:
            has, count = bits[place - 1] if place else 0, word_totals[place]
            word_totals[place] = 0
            totals[0] += count * (has & 1)
            for language in range(1, languages):
                if has >> language & 1 and has & 1:
                    shared[language] += count
                elif has >> language & 1:
                    totals[language] += count
                    distinct[language] += 1
        best = 1
        for language in range(2, languages):
            best = language if totals[language] > totals[best] else best
        if (
            distinct[best] >= LEAST_DISTINCT
            and totals[best] >= LEAST_RATIO * (totals[0] - shared[best])
            and totals[best] * ONE_WORD_IN >= length
        ):
            found[row] = best
