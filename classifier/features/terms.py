"""The article-by-term matrix of a corpus. Its layout depends only on what the articles say."""

from dataclasses import dataclass, replace

import numpy as np

from rootdex.analysis.analyzer import Analyzer
from rootdex.analysis.counts import WordCounts
from rootdex.analysis.text.word_table import Ids, WordTable, from_units
from rootdex.analysis.text.zones import Zone
from rootdex.classifier.algorithms import ALGORITHMS
from rootdex.classifier.features.arrays import Mask, Numbers, TermRows, in_threads, offsets_of
from rootdex.classifier.features.term_counts import count_row_terms, in_column_order
from rootdex.classifier.settings import Settings
from rootdex.classifier.training.corpus import Corpus

# From this many distinct words summed over articles, a term seen once or twice is noise.
_RICH_CORPUS = 1_500_000
# A model has to fit in an ingest pipeline, where a column takes a byte a category and some more.
_MAX_BYTES, _BYTES_A_COLUMN = 8_000_000, 10
_WORDS_AT_ONCE = 200_000
_ENTRIES_AT_ONCE = 100_000


@dataclass(frozen=True)
class Vocabulary:
    terms: list[str]
    """In code point order. They are the first columns, and title terms follow."""
    title_columns: Ids
    """For each term, the column that counts it in titles alone, or -1."""
    words: list[str]
    frequencies: Numbers
    """In how many of the corpus's titles and texts each word is found, which may be none."""
    word_columns: Ids
    """Words by strategies: the column of the word's term, or -1."""

    @property
    def width(self) -> int:
        return len(self.terms) + int((self.title_columns >= 0).sum())

    def without(self, frequencies: Numbers) -> "Vocabulary":
        """As if the articles that have these word frequencies had never been read."""
        left = self.frequencies - frequencies
        word_columns = np.where(left[:, None] > 0, self.word_columns, np.int32(-1))
        return replace(self, frequencies=left, word_columns=word_columns)


@dataclass(frozen=True)
class TermCounts:
    vocabulary: Vocabulary
    rows: TermRows
    """In the corpus's order."""
    min_df: int
    """The setting, or the default for a corpus of this size."""


def count_terms(counts: WordCounts, corpus: Corpus, settings: Settings) -> TermCounts:
    """Analyse each distinct word once.

    The result serves any settings with the same strategy, word lists, `min_df` and title weight,
    and a classifier that has the same defaults for those.
    """
    algorithm = ALGORITHMS[settings.classifier]
    title, text = Zone.of(counts.title), Zone.of(counts.text)
    in_titles, in_texts = counts.take(corpus.rows).zone_frequencies()
    frequencies = in_titles + in_texts
    rich = algorithm.sharpens and frequencies.sum() >= _RICH_CORPUS
    min_df = settings.min_df or (3 if rich else 1)

    if not title_weight(settings):
        in_titles[:] = 0
    room = _MAX_BYTES // (len(corpus.categories) + _BYTES_A_COLUMN)
    vocabulary = _vocabulary(counts.words, frequencies, in_titles, min_df, room, settings)
    return TermCounts(vocabulary, _matrix(title, text, corpus.rows, vocabulary), min_df)


def _vocabulary(
    words: list[str],
    frequencies: Numbers,
    in_titles: Numbers,
    min_df: int,
    room: int,
    settings: Settings,
) -> Vocabulary:
    """The terms that may reach `min_df`, or as many of the commonest as there is room for."""
    table, word_terms = _analyse(words, frequencies, settings)
    # Upper bounds on document frequency, which is counted exactly for each fit.
    reach, title_reach = term_sums(word_terms, table.size, frequencies, in_titles)
    least = min_df
    if 2 * table.size > room:
        least = max(least, np.partition(np.append(reach, title_reach), -room - 1)[-room - 1] + 1)
    terms = _chosen_words(table, reach >= least)
    alphabetical = sorted(range(len(terms)), key=terms.__getitem__)
    order = np.flatnonzero(reach >= least)[alphabetical]
    columns = np.full(table.size + 1, -1, np.int32)
    columns[order] = np.arange(len(order))
    title_columns = np.full(len(order), -1, np.int32)
    in_title = title_reach[order] >= least
    title_columns[in_title] = len(order) + np.arange(in_title.sum())
    terms = [terms[term] for term in alphabetical]
    return Vocabulary(terms, title_columns, words, frequencies, columns[word_terms])


def _chosen_words(table: WordTable, chosen: Mask) -> list[str]:
    units, starts = table.arrays[0], table.arrays[1][: table.size + 1]
    return from_units(units[: starts[-1]][np.repeat(chosen, np.diff(starts))]).split(" ")[:-1]


def title_weight(settings: Settings) -> float:
    default = ALGORITHMS[settings.classifier].title_weight
    return default if settings.title_weight is None else settings.title_weight


def without_repeats(word_columns: Ids) -> Ids:
    """Each word's set of columns, highest first, so that equal sets are equal rows."""
    slots = list(word_columns.T)
    for later in range(1, len(slots)):
        for earlier in range(later):
            high, low = (pick(slots[earlier], slots[later]) for pick in (np.maximum, np.minimum))
            slots[earlier], slots[later] = high, np.where(low == high, -1, low)
    return np.column_stack(slots)


def numbered(table: WordTable, terms: list[str]) -> Ids:
    """Each term's number in the table, and -1 for the empty term of a dropped word."""
    if all(terms):
        return table.add(terms)
    numbers = np.full(len(terms), -1, np.int32)
    numbers[np.fromiter(map(bool, terms), np.bool_)] = table.add(list(filter(None, terms)))
    return numbers


def _analyse(words: list[str], frequencies: Numbers, settings: Settings) -> tuple[WordTable, Ids]:
    """The distinct terms, and words by strategies with a term's number or -1."""
    analyzer = Analyzer(settings.language, settings.effective_strategy, settings.word_lists)
    table = WordTable()
    word_terms = np.full((len(words), len(analyzer.strategies)), -1, np.int32)
    found = np.flatnonzero(frequencies)
    for start in range(0, len(found), _WORDS_AT_ONCE):
        some = found[start : start + _WORDS_AT_ONCE]
        for slot, terms in enumerate(analyzer.word_terms([words[word] for word in some.tolist()])):
            word_terms[some, slot] = numbered(table, terms)
    return table, word_terms


def term_sums(word_terms: Ids, terms: int, *word_values: Numbers) -> list[Numbers]:
    """For each array of values by word, their sum over the words that give each term."""
    places = without_repeats(word_terms).ravel() + 1
    return [
        np.bincount(places, values.repeat(word_terms.shape[1]), terms + 1)[1:].astype(np.int64)
        for values in word_values
    ]


def _matrix(title: Zone, text: Zone, rows: Numbers, vocabulary: Vocabulary) -> TermRows:
    word_columns, width = without_repeats(vocabulary.word_columns), vocabulary.width
    sizes = offsets_of(2 * title.lengths(rows) + text.lengths(rows))
    # Pages that are never written cost no memory, so the bound can be generous.
    columns = np.empty(sizes[-1] * word_columns.shape[1], np.uint32)
    counts = np.empty(len(columns), np.uint16)
    lengths, used = [], 0
    pieces = np.split(rows, np.flatnonzero(np.diff(sizes[:-1] // _ENTRIES_AT_ONCE)) + 1)

    def count(piece: Numbers) -> TermRows:
        found = count_row_terms(title, text, piece, word_columns, vocabulary.title_columns, width)
        return in_column_order(found)

    for start in range(0, len(pieces), 32):
        for part in in_threads(count, pieces[start : start + 32]):
            end = used + len(part.columns)
            columns[used:end], counts[used:end], used = part.columns, part.counts, end
            lengths.append(np.diff(part.offsets))
    columns.resize(used, refcheck=False)
    counts.resize(used, refcheck=False)
    return TermRows(offsets_of(np.concatenate(lengths)), columns, counts)
