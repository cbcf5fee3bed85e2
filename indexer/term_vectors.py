"""Word counts of stored articles, from their term vectors."""

from collections.abc import Sequence
from itertools import chain
from operator import itemgetter

import numpy as np
from scipy.sparse import csr_array

from rootdex.analysis.counts import CountMatrix, Rows, WordCounter
from rootdex.analysis.language import get_language
from rootdex.analysis.scanner import scan
from rootdex.indexer.article import Article
from rootdex.indexer.roots import SURFACE
from rootdex.indexer.store import Hit, Store, address_of

Vector = dict[str, dict[str, int]]

# Document frequency is counted in Python: the engine's is per shard and includes deleted documents.
_ONLY_COUNTS = dict.fromkeys(
    ("positions", "offsets", "payloads", "field_statistics", "term_statistics", "realtime"), False
)


def pull_vectors(store: Store, hits: Sequence[Hit]) -> list[Vector | None]:
    """Each hit's vector, or None where the document has changed or gone since the hit was read."""
    if not hits:
        return []
    field = f"{store.layout.fields.added('roots')}.{SURFACE}"
    reply = store.cluster.request(
        "POST",
        store.layout.name,
        "_mtermvectors",
        body={"docs": [address_of(hit) for hit in hits]},
        fields=field,
        **_ONLY_COUNTS,
    )
    vectors = {
        (each["_id"], each["_version"]): each["term_vectors"][field]["terms"]
        for each in reply["docs"]
        if field in each.get("term_vectors", ())
    }
    return [vectors.get((hit["_id"], hit["_version"])) for hit in hits]


def add_vectors(
    counter: WordCounter, language: str, vectors: Sequence[Vector], articles: Sequence[Article]
) -> None:
    """A vector counts title and text together, so the title's share is taken out again."""
    titles, wholes = Rows(), Rows()
    titles.add_scanned(scan(get_language(language), [a.title for a in articles], counter.table))
    entries = chain.from_iterable(map(dict.values, vectors))
    wholes.add(
        counter.table.add(list(chain.from_iterable(vectors))),
        np.fromiter(map(itemgetter("term_freq"), entries), np.int32),
        np.fromiter(map(len, vectors), np.int64),
    )
    title: CountMatrix = titles.matrix(counter.table.size)
    text = csr_array(wholes.matrix(counter.table.size) - title)
    for rows, matrix in ((counter.title, title), (counter.text, text)):
        lengths = np.diff(matrix.indptr).astype(np.int64)
        rows.add(matrix.indices.astype(np.int32), matrix.data.astype(np.int32), lengths)
