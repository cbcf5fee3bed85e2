"""What the ranking needs to know of a query's word."""

from collections import Counter
from typing import NamedTuple

from rootdex.analysis.text.forms import as_typed, folded
from rootdex.indexer.search.lookup import Lookup
from rootdex.indexer.search.readings import Reading

_RELATED_START, _RELATED_SHARE = 5, 500


class Ranked(NamedTuple):
    as_written: str
    related_roots: tuple[str, ...]
    is_function_word: bool
    """`nedir` is rare in articles, but says nothing of which is the best."""


def as_written(lookup: Lookup, typed: str, reading: Reading) -> str:
    """As an article would have it, which for a capital or a missing letter is not as typed."""
    plain = folded(lookup.language, as_typed(typed))
    alike = (each for each in lookup.spelled(reading.spelling) if each in reading.entries)
    same = (each for each in alike if folded(lookup.language, as_typed(each.form)) == plain)
    return max(((each.total, each.form) for each in same), default=(0, typed))[1]


def related_roots(lookup: Lookup, reading: Reading) -> tuple[str, ...]:
    """The word's roots, with those of the words that start as it does."""
    entries = set(reading.entries)
    if reading.kind != "exact" and len(reading.spelling) >= _RELATED_START:
        entries.update(lookup.starting_with(reading.spelling[:_RELATED_START]))
    counts: Counter[str] = Counter()
    for entry in entries:
        for root in entry.roots:
            counts[root] += entry.total
    # Each term costs the engine a look-up in every segment, and rare ones move few hits.
    least = counts.total() / _RELATED_SHARE
    return tuple(sorted(root for root, count in counts.items() if count >= least))
