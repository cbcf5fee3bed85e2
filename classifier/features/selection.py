"""Which terms count, and for how much, learned from the training articles alone."""

from dataclasses import replace

import numpy as np

from rootdex.analysis.errors import RootdexError
from rootdex.classifier.algorithms import ALGORITHMS
from rootdex.classifier.algorithms.sums import category_frequencies
from rootdex.classifier.features.arrays import Floats, Mask, TermRows, row_sums
from rootdex.classifier.features.term_counts import most_frequent
from rootdex.classifier.features.terms import TermCounts, title_weight
from rootdex.classifier.features.weighting import Weighting
from rootdex.classifier.settings import Settings

# A term's spread over the categories is believed once it is in about this many articles.
PRIOR_ARTICLES = 10.0
CONTRAST_POWER = 0.2


class NoTerms(RootdexError):  # noqa: N818
    """Nothing is left to learn from."""


def learn_weighting(
    terms: TermCounts, rows: TermRows, targets: Mask, settings: Settings
) -> tuple[Weighting, TermRows]:
    """The weighting for some rows of `terms`, and those rows cut to their top terms."""
    algorithm, width = ALGORITHMS[settings.classifier], terms.vocabulary.width
    by_category, df = _frequencies(rows, targets, width)
    kept = df >= terms.min_df
    if settings.max_df is not None:
        kept &= df <= (settings.max_df if settings.max_df > 1 else settings.max_df * rows.size)
    if settings.max_categories is not None:
        kept &= np.count_nonzero(by_category, axis=1) <= settings.max_categories
    if settings.top_terms is not None:
        rows = most_frequent(rows, settings.top_terms, kept)
        by_category, df = _frequencies(rows, targets, width)
        kept = df > 0

    weights = _idf(settings.idf or algorithm.idf, np.maximum(df, 1), rows.size)
    if algorithm.sharpens:
        weights = weights * _contrast(by_category)
    weights[len(terms.vocabulary.terms) :] *= title_weight(settings)
    weighting = Weighting(
        settings.tf or algorithm.tf, weights, algorithm.unit_length, settings.top_terms
    )
    return keeping(weighting, kept, terms), rows


def keeping(weighting: Weighting, kept: Mask, terms: TermCounts) -> Weighting:
    """Drop the other columns. A title term goes with its term, through which it is found."""
    kept = kept.copy()
    title_columns = terms.vocabulary.title_columns
    kept[len(title_columns) :] &= kept[: len(title_columns)][title_columns >= 0]
    if not kept.any():
        raise NoTerms(
            "No term is left to learn from. Check that the articles have text, and loosen "
            "--min-df, --max-df, --max-categories or the strategy."
        )
    return replace(weighting, term_weights=weighting.term_weights * kept)


def _frequencies(rows: TermRows, targets: Mask, width: int) -> tuple[Floats, Floats]:
    """Document frequency in each category, and in all."""
    by_category = category_frequencies(rows, targets, width)
    if targets.sum() == len(targets):
        return by_category, row_sums(by_category)
    everything = np.ones((rows.size, 1), np.bool_)
    return by_category, category_frequencies(rows, everything, width)[:, 0]


def _idf(form: str, df: Floats, articles: int) -> Floats:
    if form == "none":
        return np.ones_like(df)
    # Smoothed as in scikit-learn, so that a term found in every article still counts.
    idf = articles / df if form == "raw" else 1 + np.log((1 + articles) / (1 + df))
    return idf.astype(np.float32)


def _contrast(by_category: Floats) -> Floats:
    """Grows with how far a term's spread over the categories diverges from that of all terms."""
    totals = by_category.sum(axis=0, dtype=np.float64) + 1
    usual = (totals / totals.sum()).astype(np.float32)
    shares = by_category + PRIOR_ARTICLES * usual
    shares /= row_sums(shares)[:, None]
    divergence = np.einsum("tc,tc->t", shares, np.log(shares / usual))
    contrast: Floats = np.maximum(divergence, 1e-3) ** CONTRAST_POWER
    return contrast
