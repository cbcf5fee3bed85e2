"""Sections and their sub-sections, and how far down a model dares to answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from rootdex.classifier.categories import CategoryKeys, category_key, parents_of
from rootdex.classifier.features.arrays import Doubles, Numbers

CHILD_SHARE = 2 / 3
"""Of its parent's probability, which a child needs to be the answer."""
ROOT = -1


@dataclass(frozen=True)
class Taxonomy:
    names: list[str]
    """The categories, and then the parents that are not among them."""
    parents: list[int]
    """Each name's place in `names`, or `ROOT`."""

    def lineage(self, node: int) -> list[int]:
        return [] if node == ROOT else [node, *self.lineage(self.parents[node])]

    def decide(self, shares: Doubles) -> tuple[Numbers, Doubles]:
        """For each row of probabilities by category, the answer's place or -1, and its probability.

        A child that would be less likely than a section that lost is not given.
        """
        totals = np.zeros((len(shares), len(self.names)))
        for category, column in enumerate(shares.T):
            totals[:, self.lineage(category)] += column[:, None]
        nodes, chances = np.full(len(shares), ROOT), np.zeros(len(shares))
        rivals, parents = np.zeros(len(shares)), np.array(self.parents)
        for parent in sorted(set(self.parents), key=lambda node: len(self.lineage(node))):
            rows, children = np.flatnonzero(nodes == parent), np.flatnonzero(parents == parent)
            options = totals[np.ix_(rows, children)]
            ranked = np.sort(np.column_stack([np.zeros(len(rows)), options]), axis=1)
            best = ranked[:, -1]
            sure = (best > 0) & (best >= CHILD_SHARE * chances[rows]) & (best >= rivals[rows])
            nodes[rows[sure]] = children[options.argmax(axis=1)[sure]]
            chances[rows[sure]] = best[sure]
            rivals[rows] = np.maximum(rivals[rows], ranked[:, -2])
        return nodes, chances


def taxonomy_of(categories: Sequence[str]) -> Taxonomy:
    return _taxonomy_of(tuple(categories))


@lru_cache(maxsize=16)
def _taxonomy_of(categories: tuple[str, ...]) -> Taxonomy:
    names, parents = list(categories), []
    places = {category_key(name): place for place, name in enumerate(names)}
    keys = CategoryKeys(places)
    for name in names:  # which grows
        if not (above := parents_of(name)):
            parents.append(ROOT)
            continue
        if (key := keys.find(category_key(above[-1]))) not in places:
            places[key] = len(names)
            names.append(above[-1])
            keys.add(key)
        parents.append(places[key])
    return Taxonomy(names, parents)
