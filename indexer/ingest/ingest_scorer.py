"""A model as an ingest processor: one generic Painless script, and the model as its params.

Large tables are long strings, which a cluster parses, stores and reads far faster than JSON maps.
They are cut into pieces, so that several pipelines can share them: see parts.py.
"""

import re
from collections.abc import Callable
from functools import cache
from html.entities import html5
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rootdex.analysis.detection.function_words import function_words
from rootdex.analysis.language import get_language
from rootdex.analysis.text.alphabet import OTHER, alphabet_of
from rootdex.analysis.text.markup import JOINING_PATTERN, SEPARATING_PATTERN, strip_markup
from rootdex.analysis.text.word_table import SPACE, from_units
from rootdex.classifier import Model
from rootdex.classifier.categories import merged_names
from rootdex.classifier.features.arrays import Floats
from rootdex.classifier.model.scorer import DROPPED_BITS, MAX_LEVEL, Scorer
from rootdex.classifier.model.taxonomy import taxonomy_of
from rootdex.indexer.ingest.ingest_tagger import tagger_params
from rootdex.indexer.ingest.scripts import REWRITTEN, SCORER, ZERO, processor
from rootdex.indexer.ingest.tables import cut, digits, lookup_pieces
from rootdex.indexer.schema.fields import Fields


def scoring_processor(
    model: Model, fields: Fields, name_of: Callable[[str], str] = str
) -> dict[str, Any]:
    """Sets `predicted_category`, `confidence`, `model_version` and `other_language`.

    With a tagger it also sets `predicted_tags`. `name_of` gives the categories' present names.
    """
    scorer, lookup = model.scorer, model.scorer.lookup
    words, buckets_a_piece = lookup_pieces(lookup)
    titles, titles_a_piece = cut(digits(scorer.title_columns + 1, 3))
    rows, rows_a_piece = cut(_rows(scorer))
    own = [*words, *titles, *rows]
    tagger, tag_pieces = tagger_params(model.tagger, len(own)) if model.tagger else (None, [])
    shortest, longest = lookup.stem_lengths
    languages, language_bits = function_words(model.settings.language)
    names, places = merged_names(model.categories, name_of)
    taxonomy = taxonomy_of(names)
    params = {
        "version": model.version,
        "sections": list(map(name_of, taxonomy.names)),
        "parents": taxonomy.parents,
        "lineages": list(map(taxonomy.lineage, places)),
        "prefix": fields.prefix,
        "titleField": fields.title or "",
        "textField": fields.text,
        **text_tables(model.settings.language),
        "languages": list(languages),
        "functionWords": language_bits,
        "pieces": [*own, *tag_pieces],
        "pieceCount": len(own) + len(tag_pieces),
        "tagger": tagger,
        "bucketCount": len(lookup.buckets) - 1,
        "bucketsAPiece": buckets_a_piece,
        "firstTitlePiece": len(words),
        "titlesAPiece": titles_a_piece,
        "firstRowPiece": len(words) + len(titles),
        "rowsAPiece": rows_a_piece,
        "shortestStem": shortest,
        "longestStem": longest,
        "termsAWord": lookup.columns.shape[1],
        "width": len(scorer.levels),
        "bias": scorer.bias.tolist(),
        "exponent": scorer.exponent,
        "tf": scorer.weighting.tf,
        "unitLength": scorer.weighting.unit_length,
        "topTerms": scorer.weighting.top_terms,
    }
    return processor(SCORER, params)


@cache
def text_tables(code: str) -> dict[str, Any]:
    language = get_language(code)
    alphabet = alphabet_of(language)
    kinds = alphabet.kinds + ord("0")
    kinds[[ord(found[-1]) for found in alphabet.rewrites]] = ord(REWRITTEN)
    # Markup is described by patterns, which a cluster may forbid in scripts. So the names that
    # they might match are tried here, and the script is given the outcomes.
    names = {*re.findall("[a-z]+", JOINING_PATTERN + SEPARATING_PATTERN)}
    names |= {f"h{level}" for level in range(1, 7)}
    tags = {name: strip_markup(f"<{name}>") for name in sorted(names)}
    entities = {name[:-1]: strip_markup(f"&{name}") for name in html5 if name.endswith(";")}
    return {
        "tags": {name: written for name, written in tags.items() if not written.strip()},
        "entities": {name: written for name, written in entities.items() if len(written) == 1},
        "rewrites": alphabet.rewrites,
        "kinds": kinds.tobytes().decode("ascii"),
        "lower": from_units(np.where(alphabet.kinds == OTHER, SPACE, alphabet.lower)),
        "endings": dict.fromkeys(language.listed_endings, True),
    }


def _rows(scorer: Scorer) -> NDArray[np.uint8]:
    levels = (scorer.levels + np.int8(ZERO + MAX_LEVEL)).view(np.uint8)
    weights = _float_digits(scorer.weighting.term_weights)
    return np.hstack([weights, _float_digits(scorer.steps), levels])


def _float_digits(values: Floats) -> NDArray[np.uint8]:
    return digits(values.view(np.int32) >> DROPPED_BITS, 3)
