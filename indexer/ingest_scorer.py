"""A model as an ingest processor: one generic Painless script, and the model as its params.

Large tables are long strings, which a cluster parses, stores and reads far faster than JSON maps.
"""

import re
from functools import cache
from html.entities import html5
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rootdex.analysis.alphabet import MAX_WORD_LENGTH, OTHER, alphabet_of
from rootdex.analysis.language import get_language
from rootdex.analysis.markup import JOINING_PATTERN, SEPARATING_PATTERN, strip_markup
from rootdex.analysis.word_table import SPACE, from_units
from rootdex.classifier import Model
from rootdex.classifier.arrays import Floats, offsets_of
from rootdex.classifier.lexicon import Lexicon
from rootdex.classifier.scorer import DROPPED_BITS, MAX_LEVEL, Scorer

LONGEST_TEXT = 500_000
"""Characters of a field that are scored. Painless allows a million loop turns a call."""

# Digits are the printable characters from here up, so that JSON takes a byte for each.
_ZERO, _BASE = ord("#"), 92


def scoring_processors(
    model: Model,
    *,
    title_field: str = "title",
    text_field: str = "text",
    prefix: str = "",
    condition: str | None = None,
) -> list[dict[str, Any]]:
    """Processors that set `predicted_category`, `confidence` and `model_version`, after `prefix`.

    A field may be a dotted path. `condition` is a Painless test of whether to score a document.
    """
    params = {
        "version": model.version,
        "categories": model.categories,
        "prefix": prefix,
        "titleField": title_field,
        "textField": text_field,
        **_text_tables(model.settings.language),
        **_lexicon_tables(model.scorer.lexicon),
        **_weight_tables(model.scorer),
    }
    # No article is worth rejecting over its category: `refresh` labels what this could not.
    script = {"lang": "painless", "source": _source(), "params": params, "ignore_failure": True}
    return [{"script": script | ({"if": condition} if condition else {})}]


@cache
def _source() -> str:
    halves = (files(__package__) / f"ingest_{half}.painless" for half in ("text", "scorer"))
    return "\n".join(half.read_text("utf-8") for half in halves)


@cache
def _text_tables(code: str) -> dict[str, Any]:
    language = get_language(code)
    alphabet = alphabet_of(language)
    kinds = alphabet.kinds + ord("0")
    kinds[[ord(found[-1]) for found in alphabet.rewrites]] = ord("r")
    # Markup is described by patterns, which a cluster may forbid in scripts. So the names that
    # they might match are tried here, and the script is given the outcomes.
    names = {*re.findall("[a-z]+", JOINING_PATTERN + SEPARATING_PATTERN)}
    names |= {f"h{level}" for level in range(1, 7)}
    tags = {name: strip_markup(f"<{name}>") for name in sorted(names)}
    entities = {name[:-1]: strip_markup(f"&{name}") for name in html5 if name.endswith(";")}
    return {
        "longestText": LONGEST_TEXT,
        "longestWord": MAX_WORD_LENGTH,
        "tags": {name: written for name, written in tags.items() if not written.strip()},
        "entities": {name: written for name, written in entities.items() if len(written) == 1},
        "rewrites": alphabet.rewrites,
        "kinds": kinds.tobytes().decode("ascii"),
        "lower": from_units(np.where(alphabet.kinds == OTHER, SPACE, alphabet.lower)),
        "endings": dict.fromkeys(sorted(language.hyphen_endings), True),
    }


def _lexicon_tables(lexicon: Lexicon) -> dict[str, Any]:
    """An entry is its size, its units and its columns. A bucket is where its first entry is."""
    listed = lexicon.columns >= 0
    lengths = np.diff(lexicon.starts)
    parts = np.column_stack([np.ones_like(lengths), lengths, 3 * listed.sum(axis=1)])
    sizes = parts.sum(axis=1)
    roles = np.repeat(np.tile(np.arange(3, dtype=np.uint8), len(parts)), parts.ravel())
    entries = np.empty(len(roles), np.uint16)
    entries[roles == 0] = _ZERO + sizes
    entries[roles == 1] = lexicon.units
    entries[roles == 2] = _digits(lexicon.columns[listed], 3).ravel()
    shortest, longest = lexicon.stem_lengths
    return {
        "entries": from_units(entries),
        "buckets": _text(_digits(offsets_of(sizes)[lexicon.buckets], 4)),
        "shortestStem": shortest,
        "longestStem": longest,
        "termsAWord": lexicon.columns.shape[1],
    }


def _weight_tables(scorer: Scorer) -> dict[str, Any]:
    weighting = scorer.weighting
    levels = (scorer.levels + np.int8(_ZERO + MAX_LEVEL)).view(np.uint8)
    rows = np.hstack([_float_digits(weighting.term_weights), _float_digits(scorer.steps), levels])
    return {
        "width": len(rows),
        "rows": _text(rows),
        "titleColumns": _text(_digits(scorer.title_columns + 1, 3)),
        "bias": scorer.bias.tolist(),
        "bend": scorer.bend,
        "tf": weighting.tf,
        "unitLength": weighting.unit_length,
        "topTerms": weighting.top_terms,
    }


def _float_digits(values: Floats) -> NDArray[np.uint8]:
    return _digits(values.view(np.int32) >> DROPPED_BITS, 3)


def _digits(numbers: NDArray[np.integer], places: int) -> NDArray[np.uint8]:
    digits = [numbers // _BASE**place % _BASE + _ZERO for place in reversed(range(places))]
    return np.column_stack(digits).astype(np.uint8)


def _text(digits: NDArray[np.uint8]) -> str:
    return digits.tobytes().decode("ascii")
