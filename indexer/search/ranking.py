"""What the ranking needs to know of a query's word."""

from collections import Counter
from typing import NamedTuple

from rootdex.analysis.text.forms import as_typed, folded
from rootdex.indexer.search.lookup import Lookup
from rootdex.indexer.search.readings import Reading

_RELATED_START = 5
# Forms rank a little better than their roots, but each costs the engine a look-up in every segment.
_MOST_FORMS, _RARE_ROOT = 200, 500


class Related(NamedTuple):
    terms: tuple[str, ...]
    are_forms: bool
    """Or else roots."""


class Ranked(NamedTuple):
    as_written: str
    related: Related
    is_function_word: bool
    """`nedir` is rare in articles, but says nothing of which is the best."""


def as_written(lookup: Lookup, typed: str, reading: Reading) -> str:
    """As an article would have it, which for a capital or a missing letter is not as typed."""
    plain = folded(lookup.language, as_typed(typed))
    alike = (each for each in lookup.spelled(reading.spelling) if each in reading.entries)
    same = (each for each in alike if folded(lookup.language, as_typed(each.form)) == plain)
    return max(((each.total, each.form) for each in same), default=(0, typed))[1]


def related_terms(lookup: Lookup, reading: Reading) -> Related:
    """The word's own, with those of the words that start as it does."""
    entries = set(reading.entries)
    if reading.kind != "exact" and len(reading.spelling) >= _RELATED_START:
        entries.update(lookup.starting_with(reading.spelling[:_RELATED_START]))
    if len(forms := {entry.form for entry in entries}) <= _MOST_FORMS:
        return Related(tuple(sorted(forms)), True)
    counts: Counter[str] = Counter()
    for entry in entries:
        for root in entry.roots:
            counts[root] += entry.total
    least = counts.total() / _RARE_ROOT
    return Related(tuple(sorted(root for root, n in counts.items() if n >= least)), False)
