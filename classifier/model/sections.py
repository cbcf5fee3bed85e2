"""The sections of a model file that its scorer and its tagger have in common."""

from typing import Any, TypeAlias

import numpy as np

from rootdex.analysis.text.word_table import from_units, to_units
from rootdex.classifier.model.word_lookup import WordLookup

Section: TypeAlias = memoryview


def array_of(section: Section, kind: str) -> Any:
    return np.frombuffer(section, f"<{kind}").astype(kind)


def lookup_sections(lookup: WordLookup) -> list[bytes]:
    return [
        from_units(lookup.units).encode(),
        lookup.buckets.astype("<i4").tobytes(),
        lookup.columns.astype("<i4").tobytes(),
    ]


def lookup_of(entries: Section, buckets: Section, columns: Section, strategies: int) -> WordLookup:
    return WordLookup(
        to_units(str(entries, "utf-8")).copy(),
        array_of(buckets, "i4"),
        array_of(columns, "i4").reshape(-1, strategies),
    )


def is_sound(lookup: WordLookup, terms: int) -> bool:
    """Whether it points only within itself and to so many terms."""
    entries = len(lookup.columns)
    return bool(
        lookup.columns.max(initial=-1) < terms
        and len(lookup.starts) == entries + 1
        and len(lookup.buckets) >= 2
        and (np.diff(lookup.buckets, prepend=0, append=entries) >= 0).all()
    )
