"""A trained tagger: closed tables, and the one way that they choose an article's tags."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rootdex.analysis.text.word_table import Ids
from rootdex.classifier.features.arrays import Doubles, Numbers, in_threads
from rootdex.classifier.model.word_lookup import WordLookup
from rootdex.classifier.tags.evidence import Articles, Candidates, Links, candidates
from rootdex.classifier.tags.report import TagReport

if TYPE_CHECKING:
    from rootdex.analysis.counts import WordCounts

MOST_TAGS = 20
"""Of one article."""
SCALE, LIMIT = 1000, 300_000
"""A rule's tables hold thousandths, up to this many."""

_ROWS_AT_ONCE = 1000


class Rule(NamedTuple):
    """A tag is given where its weighted signs clear its threshold."""

    weights: tuple[float, ...]
    thresholds: Ids
    """Tags by places."""
    slopes: Ids
    """Tags by places: what closeness weighs there, beyond its usual weight."""

    def margins(self, found: Candidates) -> Doubles:
        """Sign by sign, since the ingest script has to round in the same way."""
        cells = found.tags, found.places
        margins: Doubles = (self.slopes[cells] * found.signs[0] - self.thresholds[cells]) / SCALE
        for weight, signs in zip(self.weights, found.signs, strict=True):
            margins += weight * signs
        return margins


@dataclass(frozen=True)
class Tagger:
    names: list[str]
    lookup: WordLookup
    links: Links
    rule: Rule
    report: TagReport

    def tags_of(self, counts: "WordCounts") -> list[list[str]]:
        """Each article's tags, the surest first. One in another language gets none."""
        word_columns, languages = self.lookup.look_up(counts.words), counts.other_languages
        tags: list[list[str]] = [[] for _ in languages]

        def choose(rows: Numbers) -> None:
            articles = Articles.of(counts, word_columns, len(self.links.idf), rows)
            for found in candidates(self.links, articles):
                best = chosen(found.rows, found.tags, self.rule.margins(found))
                owners = rows[found.rows[best]].tolist()
                for row, tag in zip(owners, found.tags[best].tolist(), strict=True):
                    tags[row].append(self.names[tag])

        own = np.flatnonzero([language is None for language in languages])
        in_threads(choose, np.array_split(own, 1 + len(own) // _ROWS_AT_ONCE))
        return tags


def chosen(rows: Ids | Numbers, tags: Ids, margins: Doubles) -> Numbers:
    """The pairs that are given, by article and then the surest first."""
    passed = np.flatnonzero(margins >= 0)
    passed = passed[np.lexsort((tags[passed], -margins[passed], rows[passed]))]
    ranks = np.arange(len(passed)) - np.searchsorted(rows[passed], rows[passed])
    return passed[ranks < MOST_TAGS]
