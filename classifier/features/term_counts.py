"""From each article's words to its term counts, alike in training and in prediction."""

import numpy as np

from rootdex.analysis.runtime.jit import BorrowingKernel
from rootdex.analysis.text.word_table import Ids
from rootdex.analysis.text.zones import Zone
from rootdex.classifier.features.arrays import Columns, Counts, Mask, Numbers, TermRows

MAX_COUNT = 0xFFFF
ROUNDING_SLACK = 1e-9
"""For products such as 0.2 * 15, which come out a shade too high."""
COLUMN_BITS = 24
_COLUMN_MASK = (1 << COLUMN_BITS) - 1


def count_row_terms(
    title: Zone, text: Zone, rows: Numbers, word_columns: Ids, title_columns: Ids, width: int
) -> TermRows:
    """Count the terms of the given rows.

    `word_columns` has each word's columns, padded with -1. `title_columns` has, for each of those,
    the further column that it fills when it is in a title, or -1.
    """
    room = int(2 * title.lengths(rows).sum() + text.lengths(rows).sum()) * word_columns.shape[1]
    offsets = np.zeros(len(rows) + 1, np.int64)
    columns, counts = np.empty(room + 1, np.uint32), np.empty(room + 1, np.uint16)
    totals = np.zeros(width, np.int32)
    _count_terms.sized(2 * room)(
        (*title,), (*text,), rows, word_columns, title_columns, totals, offsets, columns, counts
    )
    return TermRows(offsets, columns[: offsets[-1]], counts[: offsets[-1]])


def in_column_order(rows: TermRows) -> TermRows:
    keys = (rows.row_numbers() << COLUMN_BITS | rows.columns) << 16 | rows.counts
    keys.sort()
    columns = (keys >> 16 & _COLUMN_MASK).astype(np.uint32)
    return TermRows(rows.offsets, columns, keys.astype(np.uint16))


def most_frequent(rows: TermRows, share: float, allowed: Mask) -> TermRows:
    """Each row's most frequent allowed terms, rounded up. A tie goes to the lower column."""
    rows = rows.keep(allowed[rows.columns])
    numbers = rows.row_numbers()
    keys = (numbers << 16 | MAX_COUNT - rows.counts) << COLUMN_BITS | rows.columns
    kept = np.ceil(share * np.diff(rows.offsets) - ROUNDING_SLACK).astype(np.int64)
    last_kept = np.sort(keys)[(rows.offsets[:-1] + kept - 1)[numbers]]
    return rows.keep(keys <= last_kept)


@BorrowingKernel
def _count_terms(
    title: tuple[Numbers, Ids, Ids],
    text: tuple[Numbers, Ids, Ids],
    rows: Numbers,
    word_columns: Ids,
    title_columns: Ids,
    totals: Ids,
    offsets: Numbers,
    columns: Columns,
    counts: Counts,
) -> None:
    used = 0
    for place in range(len(rows)):
        row = rows[place]
        # A title with no text is the article itself, however it came in.
        has_text = text[0][row + 1] > text[0][row]
        for zone in range(2):
            starts, words, word_counts = text if zone else title
            for at in range(starts[row], starts[row + 1]):
                for slot in range(word_columns.shape[1]):
                    column = word_columns[words[at], slot]
                    if column >= 0:
                        # Written every time and kept only if new, which spares a branch.
                        columns[used] = column
                        used += int(totals[column] == 0)
                        totals[column] += word_counts[at]
            if zone == 0 and has_text:
                for at in range(offsets[place], used):
                    column = title_columns[columns[at]]
                    if column >= 0:
                        columns[used] = column
                        totals[column] = totals[columns[at]]
                        used += 1
        for at in range(offsets[place], used):
            counts[at] = min(totals[columns[at]], MAX_COUNT)
            totals[columns[at]] = 0
        offsets[place + 1] = used
