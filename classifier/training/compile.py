"""Compiles a fit into a model that needs no morphology and no training data."""

from dataclasses import replace
from itertools import chain

import numpy as np

from rootdex.analysis.language import get_language
from rootdex.analysis.strategies.strategy import parse_strategies
from rootdex.analysis.text.word_table import Ids, WordTable
from rootdex.classifier.features.arrays import Floats, Numbers, row_sums
from rootdex.classifier.features.terms import Vocabulary, numbered, term_sums, without_repeats
from rootdex.classifier.model.calibration import Calibration
from rootdex.classifier.model.scorer import DROPPED_BITS, MAX_LEVEL, Scorer
from rootdex.classifier.model.word_lookup import WordLookup
from rootdex.classifier.settings import Settings
from rootdex.classifier.training.fitting import Fitted
from rootdex.classifier.training.stems import find_stems

# What the words and stems may take in an ingest pipeline. Rarer words fall back on their stems.
_WORD_BYTES, _STEM_BYTES = 4_500_000, 1_500_000


def compile_scorer(
    vocabulary: Vocabulary, fitted: Fitted, calibration: Calibration, settings: Settings
) -> Scorer:
    """Keep the columns that count, with weights rounded to what the ingest script can hold."""
    kept = np.flatnonzero(fitted.weighting.term_weights)
    renumbered = np.full(vocabulary.width + 1, -1, np.int32)
    renumbered[kept] = np.arange(len(kept))
    kept_terms = kept[kept < len(vocabulary.terms)]
    vocabulary = replace(
        vocabulary,
        terms=[vocabulary.terms[term] for term in kept_terms.tolist()],
        title_columns=renumbered[vocabulary.title_columns[kept_terms]],
        word_columns=renumbered[vocabulary.word_columns],
    )

    # Adding one number to every category's score changes nothing, so only differences are kept.
    weights = fitted.linear.weights[kept]
    weights -= (row_sums(weights) / weights.shape[1])[:, None]
    steps = _shortened(np.abs(weights).max(axis=1) * np.float32(1.001 / MAX_LEVEL) + 1e-20)
    bias = fitted.linear.bias.astype(np.float64)
    return Scorer(
        settings.language,
        compile_lookup(vocabulary, settings, _WORD_BYTES, _STEM_BYTES),
        vocabulary.title_columns,
        replace(fitted.weighting, term_weights=_shortened(fitted.weighting.term_weights[kept])),
        np.rint(weights / steps[:, None]).astype(np.int8),
        _shortened(steps * np.float32(calibration.sharpness)),
        ((bias - bias[np.isfinite(bias)].mean()) * calibration.sharpness).astype(np.float32),
        calibration.exponent,
        " ".join(vocabulary.terms),
    )


def _shortened(values: Floats) -> Floats:
    return (values.view(np.uint32) >> DROPPED_BITS << DROPPED_BITS).view(np.float32)


def compile_lookup(
    vocabulary: Vocabulary, settings: Settings, word_bytes: int, stem_bytes: int
) -> WordLookup:
    stems, stem_columns = _stem_entries(vocabulary, settings, stem_bytes)
    seen = np.flatnonzero(vocabulary.frequencies)
    words = [vocabulary.words[word] for word in seen.tolist()]
    frequencies, word_columns = vocabulary.frequencies[seen], vocabulary.word_columns[seen]

    # Only the words that their stem would get wrong need listing. The user's lists are known in
    # advance, so their words are listed even if no article had them.
    unseen, unseen_columns = _listed_words(settings, words, vocabulary.terms)
    words += unseen
    word_columns = without_repeats(np.vstack([word_columns, unseen_columns]))
    frequencies = np.concatenate([frequencies, np.full(len(unseen), frequencies.max())])
    guessed = WordLookup.of([], stems, stem_columns).look_up(words)
    differ = np.flatnonzero((guessed != word_columns).any(axis=1))
    words, word_columns = [words[word] for word in differ.tolist()], word_columns[differ]
    chosen = _commonest(words, frequencies[differ], word_columns, word_bytes)
    return WordLookup.of(
        [words[word] for word in chosen.tolist()],
        stems,
        np.vstack([word_columns[chosen], stem_columns]),
    )


def _stem_entries(vocabulary: Vocabulary, settings: Settings, room: int) -> tuple[list[str], Ids]:
    """Every strategy's stems in one list. Each also has the terms of the stems that start it."""
    language = get_language(settings.language)
    strategies = parse_strategies(settings.effective_strategy)
    by_strategy = [
        find_stems(language, strategy, vocabulary, columns)
        for strategy, columns in zip(strategies, vocabulary.word_columns.T, strict=True)
    ]
    stems = list(dict.fromkeys(chain(*by_strategy)))
    lookups = [
        WordLookup.of([], list(own), np.fromiter(own.values(), np.int32)[:, None])
        for own in by_strategy
    ]
    columns = without_repeats(np.hstack([lookup.look_up(stems) for lookup in lookups]))
    [reach] = term_sums(vocabulary.word_columns, len(vocabulary.terms), vocabulary.frequencies)
    chosen = _commonest(stems, reach[columns[:, 0]], columns, room)
    return [stems[stem] for stem in chosen.tolist()], columns[chosen]


def _listed_words(settings: Settings, seen: list[str], terms: list[str]) -> tuple[list[str], Ids]:
    """The stop words and fixed roots that the articles did not have, and their columns."""
    language, lists = get_language(settings.language), settings.word_lists
    strategies = parse_strategies(settings.effective_strategy)
    listed = set(lists.roots()).union(*(each.stop_words(language, lists) for each in strategies))
    words = list(listed.difference(seen)) if listed else []
    if not words:
        return [], np.empty((0, len(strategies)), np.int32)
    table = WordTable(terms)
    columns = np.column_stack(
        [numbered(table, each.terms(language, words, lists)) for each in strategies]
    )
    return words, np.where(columns < len(terms), columns, -1).astype(np.int32)


def _commonest(names: list[str], frequencies: Numbers, columns: Ids, room: int) -> Numbers:
    """As many entries as fit. Equally frequent ones are cut by length, so order plays no part."""
    lengths = np.fromiter(map(len, names), np.int64, len(names))
    sizes = lengths * 6 // 5 + 3 * (columns >= 0).sum(axis=1) + 10
    if sizes.sum() <= room:
        return np.arange(len(names))
    rank = -frequencies * 256 + lengths
    order = np.argsort(rank)
    first_too_many = order[np.searchsorted(np.cumsum(sizes[order]), room, side="right")]
    return np.flatnonzero(rank < rank[first_too_many])
