"""Every form that an archive's articles have, filed by its root and by its own spelling.

It lies in the side index, in buckets that each hold all words with the same first letters. An
article's forms are added before its fingerprint is stored, and only a rebuild removes any. That is
safe because the vocabulary only says what to look for: the index itself decides the hits.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

import orjson

from rootdex.analysis.form_counts import Counts, FormCounter
from rootdex.indexer.article import Article
from rootdex.indexer.cluster import Action, BulkResult
from rootdex.indexer.storage.conflicts import retry_conflicts
from rootdex.indexer.storage.filing import BUCKETS, Bucket, Filing
from rootdex.indexer.storage.notes import change_note, read_note
from rootdex.indexer.storage.side_index import SideIndex, replacing_action
from rootdex.indexer.storage.store import Store, require_accepted
from rootdex.indexer.threads import chunks

_LISTING = "vocabularies"
_BUCKETS_AT_ONCE = 500
_MOST_CHUNKS = 1_000_000


class Entry(NamedTuple):
    """One word of a form. `F-16` has three: F, 16 and F16."""

    folded: str
    form: str
    spelling: str
    has_ending: bool
    is_coined: bool
    roots: tuple[str, ...]
    total: int
    mid_sentence: int
    alone: int
    """See `Counts`."""


class Entries:
    """A bucket, parsed only as far as it is asked about."""

    def __init__(self, bucket: Bucket) -> None:
        self._bucket = bucket
        self.spelled = lru_cache(64)(lambda plain: self.starting_with(f"{plain}\t"))
        self.with_root = lru_cache(64)(self._with_root)

    def starting_with(self, plain: str) -> list[Entry]:
        return self._parsed([row for row in self._bucket if row.startswith(plain)])

    def words(self) -> list[str]:
        """Folded, and with repeats."""
        return [row.partition("\t")[0] for row in self._bucket]

    def __contains__(self, row: str) -> bool:
        return row in self._bucket

    def _with_root(self, root: str) -> list[Entry]:
        last, other = f"\t{root}", f"\t{root}\t"
        rows = [row for row in self._bucket if row.endswith(last) or other in row]
        return [entry for entry in self._parsed(rows) if root in entry.roots]

    def _parsed(self, rows: Iterable[str]) -> list[Entry]:
        entries = []
        for row in rows:
            plain, form, spelling, marks, *roots = row.split("\t")
            flags = "'" in marks, "." in marks
            entries.append(
                Entry(plain, form, spelling or form, *flags, tuple(roots), *self._bucket[row])
            )
        return entries


@lru_cache(maxsize=2048)
def parsed(rows: str) -> Entries:
    return Entries(orjson.loads(rows))


class StoredVocabulary:
    """That of one index. Another index of the archive has other roots, and so its own."""

    def __init__(self, store: Store, index: str | None = None) -> None:
        self._side, self._analyzer = SideIndex(store), store.metadata.analyzer
        self._index = index or store.metadata.index
        self._is_used = store.metadata.is_current
        self._counter, self._filing = FormCounter(), Filing()

    def create(self) -> None:
        change_note(self._side, _LISTING, lambda listed: listed | {self._index: True})

    def read(self, numbers: Collection[int]) -> dict[int, str]:
        """Each bucket as JSON."""
        found = self._side.get([self._id(number) for number in numbers])
        hits = ((number, found.get(self._id(number))) for number in numbers)
        return {number: hit["_source"]["rows"] if hit else "{}" for number, hit in hits}

    def add(self, articles: Sequence[Article]) -> None:
        self.count(articles)
        self.flush()

    def count(self, articles: Sequence[Article]) -> None:
        """Take note of the articles' forms, which are stored by `flush` at the latest."""
        if not self._is_used:  # it has no roots, or is yet to be upgraded
            return
        if len(self._counter) > _MOST_CHUNKS:
            self.flush()
            self._counter, self._filing = FormCounter(), Filing()
        self._counter.add([a.text for a in articles], [a.title for a in articles])

    def prepare(self) -> None:
        """Do the part of `flush` that needs no cluster."""
        if self._analyzer:
            self._filing.add(self._analyzer, self._counter.forms(self._filing.size))

    def flush(self) -> None:
        self.prepare()
        buckets = {
            self._id(n): rows for n, rows in self._filing.buckets(self._counter.take()).items()
        }

        def attempt(ids: list[str]) -> BulkResult:
            found = self._side.get(ids)
            return self._side.write(_merged(each, buckets[each], found.get(each)) for each in ids)

        for chunk in chunks(list(buckets), _BUCKETS_AT_ONCE):
            require_accepted(retry_conflicts(chunk, attempt))

    def delete_others(self, store: Store, keep: str | None = None) -> None:
        """Those of indexes that are gone."""
        for index in read_note(self._side, _LISTING):
            if index != keep and not store.cluster.exists(index):
                ids = map(StoredVocabulary(store, index)._id, range(BUCKETS))
                self._side.write(Action("delete", each) for each in ids)
                change_note(self._side, _LISTING, partial(_without, index))

    def _id(self, number: int) -> str:
        return f"{self._side.uid}-forms-{self._index}-{number}"


def has_vocabulary(store: Store) -> bool:
    """Whether the index has one that this release can use."""
    metadata = store.metadata
    return metadata.is_current and metadata.index in read_note(SideIndex(store), _LISTING)


def is_derived(side_id: str) -> bool:
    """Whether a document of the side index belongs to a vocabulary."""
    return side_id.partition("-")[2].startswith(("forms-", _LISTING))


def _without(key: str, listed: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in listed.items() if name != key}


def _merged(identifier: str, rows: Bucket, stored: dict[str, Any] | None) -> Action:
    if stored:
        rows = _add(orjson.loads(stored["_source"]["rows"]), rows)
    # As a string, which the engine stores without parsing it.
    return replacing_action(identifier, {"rows": orjson.dumps(rows).decode()}, stored)


def _add(totals: dict[str, Counts], more: Mapping[str, Counts]) -> dict[str, Counts]:
    for key, (total, mid, alone) in more.items():
        old = totals.get(key)
        totals[key] = [old[0] + total, old[1] + mid, old[2] + alone] if old else [total, mid, alone]
    return totals
