"""The terms that a tagger reads: common roots, and the roots and spellings of the tags' words."""

from dataclasses import dataclass, replace
from itertools import chain, pairwise

import numpy as np

from rootdex.analysis.analyzer import Analyzer
from rootdex.analysis.language import get_language
from rootdex.analysis.text.scanner import scan
from rootdex.analysis.text.word_table import WordTable
from rootdex.classifier.features.arrays import Numbers
from rootdex.classifier.features.terms import Vocabulary, numbered
from rootdex.classifier.model.word_lookup import WordLookup
from rootdex.classifier.settings import Settings
from rootdex.classifier.tags.corpus import TagCorpus
from rootdex.classifier.training.compile import compile_lookup

# Editors often type tags with no accents.
_STRATEGY = "lemma+ascii,surface+ascii"
# Keeps a spelling apart from the root that looks the same.
_SPELLED = "="
_MAX_ROOTS = 20_000
_MAX_WORDS = 150_000
_WORDS_A_NAME = 8
# What the lookup may take in an ingest pipeline.
_WORD_BYTES, _STEM_BYTES = 800_000, 600_000


@dataclass(frozen=True)
class TagVocabulary:
    lookup: WordLookup
    """A word's columns are those of its root and of its spelling."""
    roots: int
    """How many columns are roots. They come first."""
    width: int
    name_roots: list[list[int]]
    """The columns of each tag's own words."""
    name_spellings: list[list[int]]


def tag_vocabulary(corpus: TagCorpus, settings: Settings) -> TagVocabulary | None:
    """None if the articles have no term."""
    names = _words_of(corpus.names, settings.language)
    own = set(chain(*names))
    words, frequencies = _commonest_words(corpus, own)
    analyzer = Analyzer(settings.language, _STRATEGY, settings.word_lists)
    roots, spellings = analyzer.word_terms(words)

    # `ninos` has no root of its own, and takes that of `niños`, the commonest word spelled so.
    usual = dict(zip(reversed(spellings), reversed(roots), strict=True))
    places = {word: place for place, word in enumerate(words)}
    for place in map(places.__getitem__, own):
        if spellings[place]:
            roots[place] = usual[spellings[place]]
    spellings = [spelling and _SPELLED + spelling for spelling in spellings]
    name_roots, name_spellings = (
        [sorted({terms[places[word]] for word in name} - {""}) for name in names]
        for terms in (roots, spellings)
    )

    kept_roots = sorted({*_commonest_roots(roots, frequencies), *chain(*name_roots)})
    if not kept_roots:
        return None
    terms = [*kept_roots, *sorted(set(chain(*name_spellings)))]
    columns = {term: column for column, term in enumerate(terms)}
    word_columns = np.array(
        [[columns.get(term, -1) for term in each] for each in (roots, spellings)], np.int32
    ).T
    # A full lookup drops its rarest words, which must not be the tags' own.
    frequencies[word_columns[:, 1] >= 0] += frequencies.max() + 1
    no_titles = np.full(len(terms), -1, np.int32)
    vocabulary = Vocabulary(terms, no_titles, words, frequencies, word_columns)
    return TagVocabulary(
        compile_lookup(vocabulary, replace(settings, strategy=_STRATEGY), _WORD_BYTES, _STEM_BYTES),
        len(kept_roots),
        len(terms),
        [[columns[term] for term in name] for name in name_roots],
        [[columns[term] for term in name] for name in name_spellings],
    )


def _words_of(names: list[str], language: str) -> list[list[str]]:
    table, tokens, offsets = scan(get_language(language), names)
    words = table.words()
    return [
        [words[word] for word in tokens[start:end][:_WORDS_A_NAME].tolist()]
        for start, end in pairwise(offsets.tolist())
    ]


def _commonest_words(corpus: TagCorpus, own: set[str]) -> tuple[list[str], Numbers]:
    """With the tags' own, the commonest first. The rest are not analysed, but read by stems."""
    frequencies = corpus.counts.frequencies()
    too_rare = np.sort(frequencies)[-_MAX_WORDS - 1] if len(frequencies) > _MAX_WORDS else 0
    found = dict.fromkeys(own, 0)
    for word in np.flatnonzero(frequencies > too_rare).tolist():
        found[corpus.counts.words[word]] = int(frequencies[word])
    words = sorted(sorted(found), key=found.__getitem__, reverse=True)
    return words, np.fromiter(map(found.__getitem__, words), np.int64)


def _commonest_roots(roots: list[str], frequencies: Numbers) -> list[str]:
    table = WordTable()
    reach = np.bincount(numbered(table, roots) + 1, frequencies)[1:]
    distinct = table.words()
    best = np.argsort(-reach, kind="stable")[:_MAX_ROOTS]
    return [distinct[root] for root in best[reach[best] > 1].tolist()]
