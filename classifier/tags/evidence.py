"""What an article says for each tag that it might get. tags.painless does the same in the cluster.

Every sum over terms is of whole numbers, so the order of the words cannot change an answer.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rootdex.analysis.runtime.jit import BorrowingKernel
from rootdex.analysis.text.word_table import Ids
from rootdex.analysis.text.zones import Zone
from rootdex.classifier.features.arrays import Doubles, Numbers, TermRows
from rootdex.classifier.features.term_counts import count_row_terms
from rootdex.classifier.model.scorer import MAX_LEVEL

if TYPE_CHECKING:
    from rootdex.analysis.counts import WordCounts

PROFILE, ROOT, SPELLING = KINDS = range(3)
"""How a term is linked to a tag: as typical of its articles, or as one of its own words."""
ABSENT, IN_TEXT, IN_TITLE, SPELLED_IN_TITLE = PLACES = range(4)
"""The best place where an article has all of a tag's own words."""
SIGNS = ("closeness", "rank", "roots", "spellings", "mentions", "length", "crowding")
"""What is measured of each candidate. `_weigh_candidates` says how."""

WHOLE = MAX_LEVEL
"""The levels of a tag's roots add up to this, and so do those of its spellings."""
NEAREST = 10
"""So many tags are candidates by their profiles alone."""
TITLE_COUNT = 2
TF = np.rint(8 * (1 + np.log(np.arange(32).clip(1)))).astype(np.int32)
"""By count, up to the last."""

_PAIRS_AT_ONCE = 50_000


class Links(NamedTuple):
    """A sparse table from terms to tags."""

    idf: NDArray[np.int8]
    """By column, and 0 for a term that no profile may have."""
    starts: Ids
    """Each column's first link, and then the number of links."""
    slots: Ids
    """A link's tag times the number of kinds, plus its kind."""
    levels: NDArray[np.int8]
    divisors: Ids
    """By tag: what the levels of its profile are divided by."""


class Articles(NamedTuple):
    """The terms of some articles' titles, and of their texts."""

    title: TermRows
    text: TermRows

    @classmethod
    def of(cls, counts: "WordCounts", word_columns: Ids, width: int, rows: Numbers) -> "Articles":
        nothing = Zone(np.zeros(len(counts) + 1, np.int64), *np.empty((2, 0), np.int32))
        no_titles = np.full(width, -1, np.int32)
        return cls(
            *(
                count_row_terms(nothing, Zone.of(zone), rows, word_columns, no_titles, width)
                for zone in (counts.title, counts.text)
            )
        )

    def take(self, rows: Numbers) -> "Articles":
        return Articles(self.title.take(rows), self.text.take(rows))


class Candidates(NamedTuple):
    """Pairs of an article and a tag, article by article."""

    rows: Ids
    tags: Ids
    places: Ids
    signs: Doubles
    """Signs by pairs."""


def candidates(links: Links, articles: Articles) -> Iterator[Candidates]:
    """In batches of whole articles, since a long one may name thousands of tags."""
    tags, row, size = len(links.divisors), 0, articles.text.size
    room = tags + min(_PAIRS_AT_ONCE, 100 * size)
    run = _weigh_candidates.sized(20 * len(articles.text.columns) + tags)
    counts, sums = np.zeros(len(links.idf), np.int32), np.zeros((tags, _MET + 1), np.int32)
    scratch = counts, sums, np.empty(tags, np.int32), np.empty(NEAREST)
    while row < size:
        pairs, signs = np.empty((3, room), np.int32), np.empty((len(SIGNS), room))
        row, used = run(
            (*articles.title,), (*articles.text,), row, *links, TF, scratch, pairs, signs
        )
        yield Candidates(pairs[0, :used], pairs[1, :used], pairs[2, :used], signs[:, :used])


_SLOTS = len(KINDS)
# A tag's sums: one for each kind of link, then these.
_TITLE_ROOTS, _TITLE_SPELLINGS, _MENTIONS, _MET = range(_SLOTS, _SLOTS + 4)


@BorrowingKernel
def _weigh_candidates(
    title: tuple[Numbers, NDArray[np.uint32], NDArray[np.uint16]],
    text: tuple[Numbers, NDArray[np.uint32], NDArray[np.uint16]],
    row: int,
    idf: NDArray[np.int8],
    starts: Ids,
    slots: Ids,
    levels: NDArray[np.int8],
    divisors: Ids,
    tf: Ids,
    scratch: tuple[Ids, Ids, Ids, Doubles],
    pairs: Ids,
    signs: Doubles,
) -> tuple[int, int]:
    """From `row` on, while there is room. Gives the next row and the number of pairs."""
    counts, sums, met, nearest = scratch
    used = 0
    while row < len(text[0]) - 1 and used + len(divisors) <= pairs.shape[1]:
        for at in range(text[0][row], text[0][row + 1]):
            counts[text[1][at]] = text[2][at]
        for at in range(title[0][row], title[0][row + 1]):
            counts[title[1][at]] += TITLE_COUNT * int(title[2][at])
        squares = title_roots = tags = 0
        for zone in range(2):
            offsets, columns, _ = text if zone else title
            for at in range(offsets[row], offsets[row + 1]):
                column = columns[at]
                if counts[column] == 0:  # the title had it too
                    continue
                often = int(tf[min(counts[column], len(tf) - 1)])
                value, counts[column] = often * int(idf[column]), 0
                squares += value * value
                title_roots += int(zone == 0 and value > 0)
                for link in range(starts[column], starts[column + 1]):
                    tag, kind, level = (
                        slots[link] // _SLOTS,
                        slots[link] % _SLOTS,
                        int(levels[link]),
                    )
                    if sums[tag, _MET] == 0:
                        sums[tag, _MET], met[tags] = 1, tag
                        tags += 1
                    if kind == PROFILE:
                        sums[tag, PROFILE] += value * level
                        continue
                    sums[tag, kind] += level
                    if zone == 0:
                        sums[tag, _TITLE_ROOTS if kind == ROOT else _TITLE_SPELLINGS] += level
                    if kind == ROOT:
                        sums[tag, _MENTIONS] += often * level

        length = np.sqrt(max(squares, 1))
        nearest[:] = 0
        for tag in met[:tags]:
            product, at = sums[tag, PROFILE] / divisors[tag], NEAREST - 1
            if product > nearest[at]:
                while at > 0 and product > nearest[at - 1]:
                    nearest[at] = nearest[at - 1]
                    at -= 1
                nearest[at] = product
        for tag in met[:tags]:
            product, place = max(sums[tag, PROFILE] / divisors[tag], 0.0), ABSENT
            if sums[tag, _TITLE_SPELLINGS] == WHOLE:
                place = SPELLED_IN_TITLE
            elif sums[tag, _TITLE_ROOTS] == WHOLE:
                place = IN_TITLE
            elif sums[tag, ROOT] == WHOLE:
                place = IN_TEXT
            if place != ABSENT or (product > 0 and product >= nearest[-1]):
                pairs[0, used], pairs[1, used], pairs[2, used] = row, tag, place
                signs[0, used] = np.sqrt(product / length)
                signs[1, used] = product / nearest[0] if product > 0 else 0.0
                signs[2, used] = sums[tag, ROOT] / WHOLE
                signs[3, used] = sums[tag, SPELLING] / WHOLE
                signs[4, used] = sums[tag, _MENTIONS] / WHOLE if place != ABSENT else 0.0
                signs[5, used] = np.sqrt(length)
                signs[6, used] = np.sqrt(title_roots) if place >= IN_TITLE else 0.0
                used += 1
            sums[tag] = 0
        row += 1
    return row, used
