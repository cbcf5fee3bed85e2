"""A tagger as params and pieces for tags.painless."""

from typing import Any

import numpy as np

from rootdex.classifier.model.scorer import MAX_LEVEL
from rootdex.classifier.tags.evidence import TF
from rootdex.classifier.tags.tagger import LIMIT, Tagger
from rootdex.indexer.ingest.tables import cut, digits, lookup_pieces

# The script splits a whole piece to read one name.
_NAMES_A_PIECE = 50


def tagger_params(tagger: Tagger, first: int) -> tuple[dict[str, Any], list[str]]:
    """Its pieces are to follow so many others."""
    links, lookup, names = tagger.links, tagger.lookup, tagger.names
    spans = [digits(links.starts[:-1], 3), digits(links.starts[1:], 3)]
    cells = [
        digits(place + LIMIT, 3) for place in (*tagger.rule.thresholds.T, *tagger.rule.slopes.T)
    ]
    starts = range(0, len(names), _NAMES_A_PIECE)
    tables = {
        "words": lookup_pieces(lookup),
        "columns": cut(np.hstack([digits(links.idf, 1), *spans])),
        "links": cut(np.hstack([digits(links.slots, 3), digits(links.levels + MAX_LEVEL, 1)])),
        "tags": cut(np.hstack([digits(links.divisors, 3), *cells])),
        "names": (["\n".join(names[at : at + _NAMES_A_PIECE]) for at in starts], _NAMES_A_PIECE),
    }
    params: dict[str, Any] = {
        "bucketCount": len(lookup.buckets) - 1,
        "stemLengths": list(lookup.stem_lengths),
        "width": len(links.idf),
        "size": len(names),
        "tf": TF.tolist(),
        "weights": list(tagger.rule.weights),
    }
    pieces: list[str] = []
    for name, (own, rows_a_piece) in tables.items():
        params[name] = {"first": first + len(pieces), "count": len(own), "rows": rows_a_piece}
        pieces += own
    return params, pieces
