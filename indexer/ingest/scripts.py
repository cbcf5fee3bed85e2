"""The Painless scripts, with Python's constants in place of their `$NAMES`."""

from functools import cache
from importlib.resources import files
from string import Template
from typing import Any

from rootdex.analysis.detection import rule
from rootdex.analysis.text import alphabet, word_table
from rootdex.classifier.features import term_counts
from rootdex.classifier.model import calibration, predictions, scorer, taxonomy, word_lookup
from rootdex.classifier.tags import evidence, tagger
from rootdex.indexer.schema import answers, fields, tags

LONGEST_TEXT = 500_000
"""Characters of a field that are scored. Painless allows a million loop turns a call."""
ZERO, BASE = ord("#"), 92
"""Digits are the printable characters from ZERO up, so that JSON takes a byte for each."""
REWRITTEN = "r"
"""Stands for the kind of a character that the alphabet rewrites."""

PIECES_FIELD = "rootdex_model_pieces"
"""Holds a model's tables while an article passes from pipeline to pipeline. It is never stored."""

PIECES = ("pieces",)
SCORER = ("paths", "text", "language", "tags", "scorer")
TOPIC = ("paths", "topic")

_CONSTANTS = {
    "ANSWER_FIELDS": list(answers.SCORED_FIELDS),
    "APOSTROPHE": ord("'"),
    "BASE": BASE,
    "BOOKKEEPING": fields.BOOKKEEPING,
    "CHILD_SHARE": taxonomy.CHILD_SHARE,
    "CONFIDENCE_SCALE": 10**predictions.DIGITS,
    "DROPPED_BITS": scorer.DROPPED_BITS,
    "HASH_FACTOR": word_lookup.HASH_FACTOR,
    "HASH_SHIFT": word_lookup.HASH_SHIFT,
    "LEAST_DISTINCT": rule.LEAST_DISTINCT,
    "LEAST_LEAD": f"{calibration.LEAST_LEAD:.20f}",
    "LEAST_RATIO": rule.LEAST_RATIO,
    "LONGEST_TEXT": LONGEST_TEXT,
    "LONGEST_WORD": alphabet.MAX_WORD_LENGTH,
    "LOWER": alphabet.LOWER,
    "MAX_COUNT": term_counts.MAX_COUNT,
    "MAX_LEVEL": scorer.MAX_LEVEL,
    "ONE_WORD_IN": rule.ONE_WORD_IN,
    "PIECES_FIELD": PIECES_FIELD,
    "REWRITTEN": REWRITTEN,
    "ROUNDING_SLACK": f"{term_counts.ROUNDING_SLACK:.20f}",
    "SPACE": word_table.SPACE,
    "STEM_MARK": word_lookup.STEM_MARK,
    "UPPER": alphabet.UPPER,
    "ZERO": ZERO,
    # Of tags.painless.
    "RULE_LIMIT": tagger.LIMIT,
    "MOST_TAGS": tagger.MOST_TAGS,
    "NEAREST": evidence.NEAREST,
    "PREDICTED_TAGS": tags.PREDICTED_TAGS,
    "TAGS": tags.TAGS,
    "RULE_SCALE": tagger.SCALE,
    "TITLE_COUNT": evidence.TITLE_COUNT,
    "WHOLE": evidence.WHOLE,
}


@cache
def source(parts: tuple[str, ...]) -> str:
    texts = ((files(__package__) / f"{part}.painless").read_text("utf-8") for part in parts)
    return Template("\n".join(texts)).substitute(_CONSTANTS)


def processor(parts: tuple[str, ...], params: dict[str, Any]) -> dict[str, Any]:
    # No article is worth rejecting over its category: `refresh` labels what a script could not.
    script = {"lang": "painless", "source": source(parts), "params": params}
    return {"script": script | {"ignore_failure": True}}
