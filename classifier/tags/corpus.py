"""The tagged articles that teach a tagger, in an order that depends only on what they say."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from rootdex.analysis.counts import CountMatrix, WordCounts
from rootdex.classifier.categories import (
    CategoryKeys,
    as_names,
    category_key,
    commonest_spellings,
    loose_key,
)
from rootdex.classifier.features.arrays import Numbers, offsets_of
from rootdex.classifier.training.corpus import Corpus
from rootdex.classifier.training.near_duplicates import story_numbers
from rootdex.classifier.training.story_hashes import article_hashes

FEWEST_USES = 2
MAX_TAGS = 10_000
"""The commonest are learned."""
MAX_ARTICLES = 100_000
"""A larger archive teaches by a sample."""
LONGEST_NAME = 100


@dataclass(frozen=True)
class TagCorpus:
    counts: WordCounts
    names: list[str]
    """The tags that are learned, in code point order."""
    targets: CountMatrix
    """Articles by those tags. An article that has only rarer ones shows where they do not fit."""
    stories: Numbers
    """A number that each article shares with its copies."""
    left_out: int
    """Tags that are not learned."""
    coverage: float
    """The learned tags' share of all the times that a tag was given."""

    @classmethod
    def of(cls, counts: WordCounts, tags: Sequence[Sequence[str]]) -> "TagCorpus | None":
        """None if no tag is used often enough."""
        if len(tags) != len(counts):
            raise ValueError(f"{len(tags)} lists of tags were given for {len(counts)} articles")
        if not any(map(len, tags)):
            return None
        pairs = zip(tags, counts.other_languages, strict=True)
        given = _spelled_alike([() if language else as_names(own) for own, language in pairs])
        stories, titles = article_hashes(counts)
        keys = list(zip(stories.tolist(), titles.tolist(), given, strict=True))
        order = sorted((row for row, own in enumerate(given) if own), key=keys.__getitem__)
        rows = np.array(order[:MAX_ARTICLES], np.int64)
        given = [given[row] for row in rows.tolist()]

        uses = Counter(chain.from_iterable(given))
        usual = [name for name in uses if uses[name] >= FEWEST_USES and len(name) <= LONGEST_NAME]
        names = sorted(sorted(usual, key=lambda name: (-uses[name], name))[:MAX_TAGS])
        if not names:
            return None
        targets = _targets(given, names)
        one_category = Corpus(rows, [""], np.ones((len(rows), 1), np.bool_), stories[rows], 0)
        return cls(
            counts.take(rows),
            names,
            targets,
            story_numbers(counts, one_category),
            len(uses) - len(names),
            targets.nnz / uses.total(),
        )


def _spelled_alike(given: list[tuple[str, ...]]) -> list[list[str]]:
    """Each article's distinct tags, sorted, in their commonest spellings."""
    written = Counter(chain.from_iterable(given))
    alike: defaultdict[str, Counter[str]] = defaultdict(Counter)
    tidy = {name: own for name in written if (own := " ".join(name.split()))}
    for name, own in tidy.items():
        alike[loose_key(category_key(own))][own] += written[name]
    # Most tags have one spelling, and choosing between several is slow.
    usual: dict[str, str] = {}
    for uses in (each for each in alike.values() if len(each) > 1):
        spellings = commonest_spellings(uses)
        keys = CategoryKeys(spellings)
        usual |= {own: spellings[keys.find(category_key(own))] for own in uses}
    shown = {name: usual.get(own, own) for name, own in tidy.items()}
    return [sorted({shown[name] for name in own if name in shown}) for own in given]


def _targets(given: list[list[str]], names: list[str]) -> CountMatrix:
    numbers = {name: number for number, name in enumerate(names)}
    rows = [[numbers[name] for name in own if name in numbers] for own in given]
    tags = np.fromiter(chain.from_iterable(rows), np.int32)
    offsets = offsets_of(np.fromiter(map(len, rows), np.int64)).astype(np.int32)
    return csr_array((np.ones_like(tags), tags, offsets), (len(rows), len(names)))
