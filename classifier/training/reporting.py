"""What a new model says of itself, and what is kept to compare it with later ones."""

import numpy as np

from rootdex.classifier import metrics
from rootdex.classifier.features.arrays import Numbers, row_sums
from rootdex.classifier.features.terms import TermCounts, Vocabulary, term_sums
from rootdex.classifier.model.predictions import DIGITS, Predictions
from rootdex.classifier.model.record import MAX_STORIES, NOT_HELD_OUT, TrainingRecord
from rootdex.classifier.model.report import ModelReport, beats_guessing
from rootdex.classifier.model.taxonomy import taxonomy_of
from rootdex.classifier.training.corpus import Corpus
from rootdex.classifier.training.fitting import Fitted

_LEADING_WORDS, _SHORTEST_WORD = 15, 3


def report_of(
    corpus: Corpus, terms: TermCounts, fitted: Fitted, held_out: Numbers, predictions: Predictions
) -> ModelReport:
    targets, (answers, confidences) = corpus.targets[held_out], predictions.answers
    taxonomy = taxonomy_of(corpus.categories)
    within = np.zeros((len(targets), len(taxonomy.names)), np.bool_)
    for category, members in enumerate(targets.T):
        within[:, taxonomy.lineage(category)] |= members[:, None]
    right = metrics.are_right(within, answers)
    sizes = corpus.targets.sum(axis=0).tolist()
    words = _leading_words(terms.vocabulary, fitted)
    return {
        "articles": len(corpus),
        "unlabelled": terms.rows.size - len(corpus),
        "category_sizes": dict(zip(corpus.categories, sizes, strict=True)),
        "categories_left_out": corpus.left_out,
        "holdout": {
            **metrics.score(corpus.categories, targets, predictions.winners),
            "calibration_error": round(metrics.calibration_error(confidences, right), 4),
            "levels": metrics.confidence_levels(confidences.round(DIGITS), right),
        },
        "leading_words": dict(zip(corpus.categories, words, strict=True)),
    }


def _leading_words(vocabulary: Vocabulary, fitted: Fitted) -> list[dict[str, float]]:
    """By what a term adds to the articles, since a rare one may weigh much and mean nothing."""
    size = len(vocabulary.terms)
    [reach] = term_sums(vocabulary.word_columns, size, vocabulary.frequencies)
    weights = fitted.linear.weights[:size]
    weights = weights - (row_sums(weights) / weights.shape[1])[:, None]
    scale = (fitted.weighting.term_weights[:size] * np.log1p(reach)).astype(np.float32)
    count = min(3 * _LEADING_WORDS, size)
    tops = [np.argpartition(-column * scale, count - 1)[:count] for column in weights.T]

    wanted = np.zeros(size + 1, np.bool_)
    wanted[np.concatenate(tops)] = True
    commonest: dict[int, tuple[int, str]] = {}
    for word, slot in zip(*np.nonzero(wanted[vocabulary.word_columns]), strict=True):
        term, rank = vocabulary.word_columns[word, slot], -int(vocabulary.frequencies[word])
        commonest[term] = min(commonest.get(term, (1, "")), (rank, vocabulary.words[word]))

    def words_of(category: int, terms: Numbers) -> dict[str, float]:
        found: dict[str, float] = {}
        for weight, term in sorted(
            zip(weights[terms, category] * scale[terms], terms, strict=True), reverse=True
        ):
            word = commonest.get(term, (0, ""))[1]
            if weight > 0 and len(word) >= _SHORTEST_WORD and not word[0].isdigit():
                found.setdefault(word, round(float(weight), DIGITS))
        return dict(list(found.items())[:_LEADING_WORDS])

    return [words_of(*pair) for pair in enumerate(tops)]


def record_of(
    corpus: Corpus, held_out: Numbers, predictions: Predictions, report: ModelReport
) -> TrainingRecord:
    answers = np.full(len(corpus), NOT_HELD_OUT)
    answers[held_out] = predictions.winners
    kept = np.unique(corpus.stories, return_index=True)[1][:MAX_STORIES]
    packed = np.packbits(corpus.targets[kept], axis=1)
    _, firsts, labels = np.unique(
        packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True
    )
    label_sets = [np.flatnonzero(row).tolist() for row in corpus.targets[kept[firsts]]]
    beats_guess = beats_guessing(report)
    truths = metrics.true_categories(corpus.targets[held_out], predictions.winners)
    cells = np.column_stack([corpus.rows[held_out], truths, predictions.winners])
    return TrainingRecord(
        corpus.categories,
        label_sets,
        beats_guess,
        corpus.stories[kept],
        labels,
        answers[kept],
        cells.tolist(),
    )
