"""The articles that a model learns from: all of them, or of a large archive a bounded sample.

Each article draws a rank from its id, and the lowest ranks are kept. So the sample is the same in
any order, and hardly changes as the archive grows.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from enum import Enum
from itertools import compress
from math import inf, log
from operator import not_
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from xxhash import xxh3_64_intdigest

from rootdex.analysis.counts import WordCounter, WordCounts
from rootdex.classifier.categories import category_key
from rootdex.classifier.features.arrays import Numbers
from rootdex.indexer.article import Article
from rootdex.indexer.counting import batches
from rootdex.indexer.progress import Progress
from rootdex.indexer.schema.tags import tags_of
from rootdex.indexer.threads import map_ahead

LABELLED_SIZE, UNLABELLED_SIZE = 20_000_000, 4_000_000
"""An article's size is its number of distinct words, and `_OVERHEAD`. Those with categories and
those with tags each keep as much as the unlabelled, so that neither crowds the other out."""
LEAST_OF_CATEGORY, _MOST_RESERVED = 500, 30_000
HALF_LIFE = 5
"""An article is half as likely to be kept as one that is so many years newer."""
CHARACTERS_A_WORD = 9
_OVERHEAD, _SLACK = 60, 1.3
_YEAR_OF_UNDATED = 2020

Kind = Enum("Kind", "LABELLED UNLABELLED CATEGORISED TAGGED")


class Example(NamedTuple):
    id: str
    categories: tuple[str, ...]
    tags: tuple[str, ...]
    date: str | None
    is_corrected: bool

    @classmethod
    def of(cls, article: Article) -> "Example":
        tags = tags_of(article) if article.extra else ()
        return cls(article.id, article.categories, tags, article.date, bool(article.corrected_at))

    @property
    def is_labelled(self) -> bool:
        return bool(self.categories or self.tags)

    def kinds(self) -> list[Kind]:
        own = [Kind.CATEGORISED] * bool(self.categories) + [Kind.TAGGED] * bool(self.tags)
        return [Kind.LABELLED, *own] if own else [Kind.UNLABELLED]

    def rank(self) -> float:
        """The weighted sampling of Efraimidis and Spirakis (2006). Corrections come first."""
        draw = (xxh3_64_intdigest(self.id.encode("utf-8", "surrogatepass")) // 2**12 + 0.5) / 2**52
        year: float = _YEAR_OF_UNDATED
        with suppress(ValueError):
            if self.date and self.date[4:5] == "-":
                year = int(self.date[:4]) + int(self.date[5:7]) / 12
        return (
            log(-log(draw))
            - (year - _YEAR_OF_UNDATED) * log(2) / HALF_LIFE
            - 1e4 * self.is_corrected
        )


class Sample(NamedTuple):
    counts: WordCounts
    examples: list[Example]
    names: Counter[str]
    """Of all articles, how many have each label."""
    size: int
    """How many articles there were."""

    @property
    def is_whole(self) -> bool:
        """If so, its rows are in the order given."""
        return len(self.examples) == self.size


class Sampler:
    """Count the articles that it `wants` into `counter`, and then say so with `add`."""

    def __init__(self, language: str) -> None:
        self.counter = WordCounter(language)
        self._examples: list[Example] = []
        self._names: Counter[str] = Counter()
        self._seen = self._size = 0
        self._limits: dict[Kind | str, float] = {}
        """From which rank on each kind's and each category's are left out."""

    @property
    def has_all(self) -> bool:
        return not self._limits

    def wants(self, example: Example) -> bool:
        if not (limits := self._limits):
            return True
        groups: list[Kind | str] = [*example.kinds(), *map(category_key, example.categories)]
        return example.rank() < max(limits.get(group, inf) for group in groups)

    def add(self, counted: Sequence[Example], passed_over: Sequence[Example], words: int) -> None:
        """`words` is about how many distinct ones the counted articles have in sum."""
        self._examples += counted
        self._names.update(name for each in (*counted, *passed_over) for name in each.categories)
        self._seen += len(counted) + len(passed_over)
        self._size += words + _OVERHEAD * len(counted)
        if self._size > _SLACK * (LABELLED_SIZE + UNLABELLED_SIZE):
            counts = self._cut()
            self.counter = WordCounter(counts.language)
            self.counter.table.add(counts.words)
            for rows, zone in (
                (self.counter.title, counts.title),
                (self.counter.text, counts.text),
            ):
                rows.add(
                    zone.indices.astype(np.int32), zone.data, np.diff(zone.indptr).astype(np.int64)
                )

    def sample(self) -> Sample:
        counts = self._cut()
        return Sample(counts, self._examples, self._names, self._seen)

    def _cut(self) -> WordCounts:
        counts, room = self.counter.counts(), LABELLED_SIZE + UNLABELLED_SIZE
        sizes = np.diff(counts.title.indptr) + np.diff(counts.text.indptr) + np.int64(_OVERHEAD)
        if self._limits or sizes.sum() > room:
            self._lower_limits(sizes)
            kept = np.flatnonzero(list(map(self.wants, self._examples)))
            self._examples = [self._examples[row] for row in kept]
            counts, sizes = _without_unused_words(counts.take(kept)), sizes[kept]
        self._size = min(int(sizes.sum()), room)
        return counts

    def _lower_limits(self, sizes: Numbers) -> None:
        ranks = np.array([each.rank() for each in self._examples])
        order = np.argsort(ranks)
        kinds = [self._examples[row].kinds() for row in order.tolist()]

        def lower(group: Kind | str, left_out: Numbers) -> None:
            self._limits[group] = min(
                self._limits.get(group, inf), ranks[left_out].min(initial=inf)
            )

        for kind in Kind:
            rows = order[[kind in each for each in kinds]]
            room = LABELLED_SIZE if kind is Kind.LABELLED else UNLABELLED_SIZE
            lower(kind, rows[np.cumsum(sizes[rows]) > room])
        members = defaultdict(list)
        for row in order.tolist():
            for key in set(map(category_key, self._examples[row].categories)):
                members[key].append(row)
        keys = set(map(category_key, self._names))
        least = min(LEAST_OF_CATEGORY, _MOST_RESERVED // max(len(keys), 1))
        for key, some in members.items():
            lower(key, np.array(some[least:], np.int64))


def sample_articles(language: str, articles: Iterable[Article], progress: Progress) -> Sample:
    sampler = Sampler(language)

    def count(batch: list[Article]) -> int:
        examples = list(map(Example.of, batch))
        wanted = list(map(sampler.wants, examples))
        texts = [article.text for article in compress(batch, wanted)]
        sampler.counter.add(texts, [article.title for article in compress(batch, wanted)])
        others = list(compress(examples, map(not_, wanted)))
        sampler.add(
            list(compress(examples, wanted)), others, sum(map(len, texts)) // CHARACTERS_A_WORD
        )
        return len(batch)

    with progress.task("Reading") as advance:
        for done in map_ahead(count, batches(articles, 4000), threads=1):
            advance(done)
    return sampler.sample()


def _without_unused_words(counts: WordCounts) -> WordCounts:
    used = np.zeros(len(counts.words), np.bool_)
    used[counts.title.indices] = used[counts.text.indices] = True
    places = (np.cumsum(used) - 1).astype(np.int32)
    title, text = (
        csr_array((zone.data, places[zone.indices], zone.indptr), (len(counts), int(used.sum())))
        for zone in (counts.title, counts.text)
    )
    return WordCounts(counts.language, list(compress(counts.words, used)), title, text)
