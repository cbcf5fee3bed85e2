"""Word counts of stored articles, from their term vectors."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from rootdex.analysis.counts import Rows, WordCounter
from rootdex.analysis.language import get_language
from rootdex.analysis.text.scanner import scan
from rootdex.indexer.schema.roots import SURFACE
from rootdex.indexer.storage.store import Hit, Store, address_of
from rootdex.indexer.storage.vector_replies import Terms, parse_reply

# Document frequency is counted in Python: the engine's is per shard and includes deleted documents.
_ONLY_COUNTS: dict[str, Any] = dict.fromkeys(
    ("positions", "offsets", "payloads", "field_statistics", "term_statistics", "realtime"), False
)


class Vectors(NamedTuple):
    terms: Terms
    rows: list[int | None]
    """Each hit's row in `terms`, or None if the document has changed or gone since it was read."""


def pull_vectors(store: Store, hits: Sequence[Hit]) -> Vectors:
    if not hits:
        return Vectors(Terms("", np.empty(0, np.int32), np.empty(0, np.int64)), [])
    field = f"{store.metadata.fields.added('roots')}.{SURFACE}"
    reply = store.cluster.request(
        "POST",
        store.metadata.name,
        "_mtermvectors",
        body={"docs": [address_of(hit) for hit in hits]},
        parse=parse_reply,
        fields=field,
        **_ONLY_COUNTS,
    )
    # The engine may answer in another order than it was asked in.
    answered = (each for each in reply["docs"] if field in each.get("term_vectors", ()))
    rows = {(each["_id"], each["_version"]): row for row, each in enumerate(answered)}
    return Vectors(reply["terms"], [rows.get((hit["_id"], hit["_version"])) for hit in hits])


def add_vectors(
    counter: WordCounter, language: str, terms: Terms, rows: Sequence[int], titles: Sequence[str]
) -> None:
    """A vector counts title and text together, so the title's share is taken out again."""
    headings, wholes = Rows(), Rows()
    headings.add_scanned(scan(get_language(language), titles, counter.table))
    wholes.add(counter.table.add_spaced(terms.words), terms.counts, terms.lengths)
    title = headings.matrix(counter.table.size)
    text = csr_array(wholes.matrix(counter.table.size)[np.array(rows, np.intp)] - title)
    for target, matrix in ((counter.title, title), (counter.text, text)):
        lengths = np.diff(matrix.indptr).astype(np.int64)
        target.add(matrix.indices.astype(np.int32), matrix.data.astype(np.int32), lengths)
