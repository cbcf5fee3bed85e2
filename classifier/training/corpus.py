"""The articles that teach a model, in an order that depends only on what they say."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rootdex.analysis.counts import WordCounts
from rootdex.analysis.detection import describe_languages
from rootdex.classifier.categories import (
    CategoryKeys,
    TooFewCategories,
    as_names,
    category_key,
    commonest_spellings,
    loose_key,
)
from rootdex.classifier.category_list import MAX_CATEGORIES
from rootdex.classifier.features.arrays import Hashes, Mask, Numbers
from rootdex.classifier.training.story_hashes import article_hashes


@dataclass(frozen=True)
class Corpus:
    """`rows`, `targets` and `stories` have an item for each article, in one order."""

    rows: Numbers
    """Where each article is in the counts that it came from."""
    categories: list[str]
    targets: Mask
    """Articles by categories."""
    stories: Hashes
    """In rising order, first among the labelled and then among any others."""
    left_out: int
    """Categories beyond `MAX_CATEGORIES`."""

    def __len__(self) -> int:
        return len(self.rows)

    @classmethod
    def of(
        cls, counts: WordCounts, labels: Sequence[Sequence[str]], hinted: Sequence[str] = ()
    ) -> "Corpus":
        """`hinted` are categories that need no article."""
        if len(labels) != len(counts):
            raise ValueError(f"{len(labels)} lists of labels were given for {len(counts)} articles")
        pairs = list(zip(map(as_names, labels), counts.other_languages, strict=True))
        given = [() if language else names for names, language in pairs]
        label_sets = Counter(given)
        foreign = Counter(language for names, language in pairs if names and language)
        categories, numbers, left_out = _categories(
            label_sets + Counter((n,) for n in hinted), foreign
        )
        chosen = {
            names: tuple(sorted({numbers[name] for name in names if name in numbers}))
            for names in label_sets
        }
        kinds = {members: kind for kind, members in enumerate(sorted(set(chosen.values())))}
        table = np.zeros((len(kinds), len(categories)), np.bool_)
        for members, kind in kinds.items():
            table[kind, list(members)] = True
        row_kinds = np.array([kinds[chosen[names]] for names in given], np.int64)
        stories, titles = article_hashes(counts)
        rows = np.lexsort((row_kinds, titles, stories))
        rows = rows[table[row_kinds[rows]].any(axis=1)]
        return cls(rows, categories, table[row_kinds[rows]], stories[rows], left_out)

    def with_unlabelled(self, rows: Numbers, stories: Hashes) -> "Corpus":
        blank = np.zeros((len(rows), len(self.categories)), np.bool_)
        return replace(
            self,
            rows=np.concatenate([self.rows, rows]),
            targets=np.vstack([self.targets, blank]),
            stories=np.concatenate([self.stories, stories]),
        )


def _categories(
    label_sets: Counter[tuple[str, ...]], foreign: Counter[str]
) -> tuple[list[str], dict[str, int], int]:
    """The categories, the number of each label's, and how many are left out."""
    names: Counter[str] = Counter()
    for label_set, articles in label_sets.items():
        for name in label_set:
            names[name.strip()] += articles
    spellings = commonest_spellings(names)
    if len(spellings) < 2:
        found = f"only {next(iter(spellings.values()))!r}" if spellings else "none"
        remedy = "Add articles that have a category, of two kinds or more, or give --categories."
        if foreign:
            found += f", apart from {describe_languages(foreign)}"
            remedy = "Check --language, or add articles in that language that have a category."
        raise TooFewCategories(
            f"Training needs at least two categories, and the articles have {found}. {remedy}"
        )
    keys = CategoryKeys(spellings)
    key_of = {name: keys.find(category_key(name)) for name in names}
    sizes: Counter[str] = Counter()
    for name, articles in names.items():
        sizes[key_of[name]] += articles
    ordered = sorted(spellings, key=lambda key: (loose_key(key), key))
    largest = set(sorted(ordered, key=lambda key: -sizes[key])[:MAX_CATEGORIES])
    places = {key: place for place, key in enumerate(k for k in ordered if k in largest)}
    labels = {name: key_of[name.strip()] for label_set in label_sets for name in label_set}
    numbers = {name: places[key] for name, key in labels.items() if key in places}
    return [spellings[key] for key in places], numbers, len(spellings) - len(places)
