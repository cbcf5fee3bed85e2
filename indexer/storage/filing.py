"""Sorts forms into the vocabulary's buckets, by their roots and by their own spelling."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from rootdex.analysis.analyzer import Analyzer
from rootdex.analysis.form_counts import Counts
from rootdex.analysis.text.forms import folded, in_bulk, words_in
from rootdex.indexer.threads import chunks

PREFIX_LENGTH = 4
BUCKETS = 4096
_FORMS_AT_ONCE = 10_000  # their words then stay in the processor's cache

Bucket = dict[str, Counts]
"""By row: the fields of an `Entry` up to its roots, with tabs between them."""


def bucket_of(folded_word: str) -> int:
    return crc32(folded_word[:PREFIX_LENGTH].encode()) % BUCKETS


class Filing:
    """Analyses each form once, however often its counts are stored."""

    def __init__(self) -> None:
        self.size = 0
        # For each place where a row goes: the row, its form's number and the bucket's.
        self._rows: list[str] = []
        self._places = [np.empty((2, 0), np.int32)]

    def add(self, analyzer: Analyzer, forms: Sequence[str]) -> None:
        for some in chunks(forms, _FORMS_AT_ONCE):
            self._add(analyzer, some)

    def buckets(self, counts: NDArray[np.int64]) -> dict[int, Bucket]:
        """`counts` has a row for each form. Those that did not occur are left out."""
        forms, numbers = np.concatenate(self._places, axis=1)
        seen = np.flatnonzero(counts[forms, 0])
        order = seen[np.argsort(numbers[seen], kind="stable")]
        used, starts = np.unique(numbers[order], return_index=True)
        rows, sums = np.array(self._rows, object)[order], counts[forms[order]]
        return {
            number: dict(zip(rows[start:end].tolist(), sums[start:end].tolist(), strict=True))
            for number, (start, end) in zip(
                used.tolist(), pairwise([*starts.tolist(), len(order)]), strict=True
            )
        }

    def _add(self, analyzer: Analyzer, forms: Sequence[str]) -> None:
        language = analyzer.language
        parts = [words_in(language, form) for form in forms]
        words = [word for each in parts for word in each]
        owners = [at for at, each in enumerate(parts) for _ in each]
        roots = analyzer.roots_of(words)
        plain = in_bulk(folded, language, [word.spelling for word in words])
        distinct = list({root for each in roots for root in each})
        of_root = dict(
            zip(distinct, map(bucket_of, in_bulk(folded, language, distinct)), strict=True)
        )
        numbers, places = [], []
        for owner, word, own, its_roots in zip(owners, words, plain, roots, strict=True):
            form = forms[owner]
            spelling = "" if word.spelling == form else word.spelling
            marks = "'" * word.has_ending + "." * word.is_coined
            row = "\t".join((own, form, spelling, marks, *its_roots))
            for number in {bucket_of(own), *map(of_root.__getitem__, its_roots)}:
                self._rows.append(row)
                places.append(self.size + owner)
                numbers.append(number)
        self._places.append(np.array([places, numbers], np.int32))
        self.size += len(forms)


def filed(analyzer: Analyzer, counted: Mapping[str, Counts]) -> dict[int, Bucket]:
    filing = Filing()
    filing.add(analyzer, list(counted))
    return filing.buckets(np.array(list(counted.values()), np.int64).reshape(-1, 3))
