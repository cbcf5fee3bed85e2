"""Learns the table from terms to tags: each tag's own words, and the profile of its articles."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from rootdex.analysis.counts import CountMatrix
from rootdex.classifier.features.arrays import Features, Numbers, TermRows, offsets_of
from rootdex.classifier.model.scorer import MAX_LEVEL
from rootdex.classifier.tags import evidence
from rootdex.classifier.tags.evidence import KINDS, TF, TITLE_COUNT, WHOLE, Articles, Links
from rootdex.classifier.tags.vocabulary import TagVocabulary

_IDF_SCALE = 7
# Profiles share this many links, which take four bytes each in an ingest pipeline.
_MAX_LINKS, _LONGEST_PROFILE = 200_000, 300
_CELLS_AT_ONCE = 4_000_000


class _Entries(NamedTuple):
    columns: Numbers
    slots: Numbers
    levels: Numbers


class LinkLearner:
    """Holds what no tag's use has a part in, so that every fold can share it."""

    def __init__(self, vocabulary: TagVocabulary, articles: Articles) -> None:
        title, text = (_matrix(zone, vocabulary.width) for zone in articles)
        counts = TITLE_COUNT * title + text
        df = np.bincount(counts.indices, minlength=vocabulary.width)
        rarity = np.log((counts.shape[0] + 2) / (df + 1))
        self._idf = np.ceil(_IDF_SCALE * rarity).astype(np.int8)
        self._idf[vocabulary.roots :] = 0
        self._features = _unit_rows(counts, self._idf.astype(np.float32))
        self._mean = self._features.sum(axis=0) / counts.shape[0]
        self._tags = len(vocabulary.name_roots)
        self._names = [
            _name_entries(vocabulary.name_roots, self._idf, evidence.ROOT),
            _name_entries(vocabulary.name_spellings, np.ceil(rarity), evidence.SPELLING),
        ]

    def names_alone(self) -> Links:
        return self._links(self._names, np.ones(self._tags))

    def learn(self, targets: CountMatrix) -> Links:
        """A profile is the terms that set a tag's articles apart most."""
        members = csr_array(targets.T.astype(np.float32))
        width = len(self._idf)
        # A common tag is a wider subject, and has shown more of its terms.
        shares = np.sqrt(np.diff(members.indptr))
        sizes = (
            (_MAX_LINKS * shares / max(shares.sum(), 1)).clip(1, _LONGEST_PROFILE).astype(np.int64)
        )
        step = max(_CELLS_AT_ONCE // width, 1)
        profiles = [
            _heaviest(self._excess(members[first : first + step]), first, sizes)
            for first in range(0, self._tags, step)
        ]
        _, slots, levels = map(np.concatenate, zip(*profiles, strict=True))
        lengths = np.sqrt(np.bincount(slots // len(KINDS), levels**2, self._tags))
        return self._links([*self._names, *profiles], np.rint(lengths).clip(1))

    def _excess(self, members: Features) -> Features:
        """Tags by terms: how far a term's sum is above what as many articles usually have."""
        sums = members @ self._features
        usual = np.repeat(members.sum(axis=1), np.diff(sums.indptr)) * self._mean[sums.indices]
        sums.data = (sums.data * np.log(sums.data / usual).clip(0)).astype(np.float32)
        sums.eliminate_zeros()
        return sums

    def _links(self, entries: list[_Entries], divisors: np.ndarray) -> Links:
        columns, slots, levels = map(np.concatenate, zip(*entries, strict=True))
        order = np.lexsort((slots, columns))
        return Links(
            self._idf,
            offsets_of(np.bincount(columns, minlength=len(self._idf))).astype(np.int32),
            slots[order].astype(np.int32),
            levels[order].astype(np.int8),
            divisors.astype(np.int32),
        )


def _matrix(rows: TermRows, width: int) -> CountMatrix:
    parts = rows.counts.astype(np.int32), rows.columns.view(np.int32), rows.offsets.astype(np.int32)
    return csr_array(parts, (rows.size, width))


def _unit_rows(counts: CountMatrix, idf: np.ndarray) -> Features:
    counts.sort_indices()  # sums must not follow the order of the words
    values = TF.astype(np.float32).take(counts.data, mode="clip") * idf[counts.indices]
    features: Features = csr_array((values, counts.indices, counts.indptr), counts.shape)
    features.eliminate_zeros()
    lengths = np.sqrt(features.power(2).sum(axis=1))
    features.data /= np.repeat(lengths, np.diff(features.indptr))
    return features


def _name_entries(names: list[list[int]], rarity: np.ndarray, kind: int) -> _Entries:
    """A name's words share `WHOLE`, and the rarer ones get more of it."""
    entries = []
    for tag, columns in enumerate(names):
        weights = [int(rarity[column]) for column in columns]
        levels = [1 + (WHOLE - len(weights)) * weight // sum(weights) for weight in weights]
        if levels:
            levels[weights.index(max(weights))] += WHOLE - sum(levels)
        slot = tag * len(KINDS) + kind
        entries += [(column, slot, level) for column, level in zip(columns, levels, strict=True)]
    return _Entries(*np.array(entries, np.int64).reshape(-1, 3).T)


def _heaviest(sums: Features, first_tag: int, sizes: Numbers) -> _Entries:
    parts = [np.empty((3, 0), np.int64)]
    for row in np.flatnonzero(np.diff(sums.indptr)).tolist():
        own = slice(sums.indptr[row], sums.indptr[row + 1])
        weights, columns = sums.data[own], sums.indices[own]
        # A float's bits sort as it does. With the column beside them there are no ties.
        keys = weights.view(np.int32).astype(np.int64) << 32 | columns
        size = min(sizes[first_tag + row], len(keys))
        best = np.argpartition(-keys, size - 1)[:size]
        levels = np.ceil(weights[best] / weights.max() * MAX_LEVEL).astype(np.int64)
        slots = np.full(len(best), (first_tag + row) * len(KINDS) + evidence.PROFILE)
        parts.append(np.stack([columns[best], slots, levels]))
    return _Entries(*np.hstack(parts))
