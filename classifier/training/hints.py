"""Finds a category's name and hint words in articles, by root."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from rootdex.analysis.analyzer import Analyzer
from rootdex.analysis.counts import WordCounts, count_words
from rootdex.analysis.language import get_language
from rootdex.classifier.categories import without_accents
from rootdex.classifier.category_list import CategoryList
from rootdex.classifier.features.arrays import Doubles
from rootdex.classifier.settings import Settings

# Only words that start as a hint does are rooted. A later letter may change, as in kitap, kitabı.
_SHARED_LETTERS = 2
_SHORT_ARTICLE = 20


def hint_strengths(
    counts: WordCounts, listed: CategoryList, settings: Settings
) -> dict[str, Doubles]:
    """For each category whose words occur at all, how much each article is about them."""
    language = get_language(settings.language)
    hints = {
        name: sorted(
            set(count_words(language.code, [" ".join([name, *words])]).words) - language.stop_words
        )
        for name, words in listed.hints.items()
    }
    forms = _forms(counts.words, sorted(set().union(*hints.values())), settings)
    whole = (counts.title + counts.text).tocsc()
    lengths: Doubles = whole.sum(axis=1, dtype=np.float64) + _SHORT_ARTICLE

    def strength(hint: str) -> Doubles:
        density: Doubles = np.log1p(whole[:, forms[hint]].sum(axis=1)) ** 2 / lengths
        # So that a common hint does not drown the others.
        return density / float(np.sqrt(density.sum() + 1e-12))

    found = {
        name: np.sum([strength(hint) for hint in words], axis=0) for name, words in hints.items()
    }
    return {name: strengths for name, strengths in found.items() if strengths.any()}


def _forms(words: Sequence[str], hints: list[str], settings: Settings) -> dict[str, list[int]]:
    """A hint in plain letters finds any accents, since sections are often named like `saglik`."""
    strategy = get_language(settings.language).search_strategy
    analyzer = Analyzer(settings.language, strategy, settings.word_lists)
    starts = {without_accents(hint)[:_SHARED_LETTERS] for hint in hints}
    plain = without_accents(" ".join(words)).split(" ")
    near = [at for at, word in enumerate(plain) if word[:_SHARED_LETTERS] in starts]
    by_root: dict[str, set[int]] = defaultdict(set)
    for at, root in zip(near, analyzer.word_terms([words[at] for at in near])[0], strict=True):
        for key in (root, without_accents(root)):
            by_root[key].add(at)
    return {
        hint: sorted(by_root[hint] or by_root[root])
        for hint, root in zip(hints, analyzer.word_terms(hints)[0], strict=True)
    }
