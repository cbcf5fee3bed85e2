"""Word counts to term counts, as one sparse product."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from rootdex.analysis.counts import CountMatrix


def numbered_terms(word_terms: Sequence[Sequence[str]]) -> dict[str, int]:
    """The distinct terms of `Analyzer.word_terms`, in code point order."""
    terms = sorted(set().union(*word_terms) - {""})
    return {term: column for column, term in enumerate(terms)}


def word_term_matrix(
    word_terms: Sequence[Sequence[str]], columns: Mapping[str, int]
) -> CountMatrix:
    """Words by terms, with a 1 where any strategy gives the word that term."""
    found = np.array([[columns.get(term, -1) for term in terms] for terms in word_terms], np.int32)
    words = np.nonzero(found >= 0)[1].astype(np.int32)
    ones = np.ones(len(words), np.int32)
    matrix: CountMatrix = csr_array(
        (ones, (words, found[found >= 0])), (found.shape[1], len(columns))
    )
    matrix.data[:] = 1
    return matrix
