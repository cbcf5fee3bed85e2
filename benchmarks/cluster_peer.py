"""The script that a user would write in place of `rootdex index` and `rootdex refresh`.

python -m benchmarks.cluster_peer URL INDEX LANGUAGE [FILE...]
With files it indexes them first. It uses nothing from rootdex.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from opensearchpy import OpenSearch, helpers
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.svm import LinearSVC

from benchmarks.peers import read_records, whole_texts

_BUILT_IN = {"tr": "turkish", "eu": "basque"}
_ONLY_COUNTS = dict.fromkeys(("positions", "offsets", "field_statistics"), "false")


def index_files(client: OpenSearch, index: str, language: str, paths: tuple[str, ...]) -> None:
    text = {"type": "text", "analyzer": _BUILT_IN[language], "term_vector": "yes"}
    keyword = {"type": "keyword"}
    properties = {"text": text, "category": keyword, "predicted_category": keyword}
    client.indices.create(index=index, body={"mappings": {"properties": properties}})
    records = [record for path in paths for record in read_records(Path(path))]
    helpers.bulk(
        client,
        (
            {"_index": index, "_id": r["id"], "text": whole, "category": r.get("category")}
            for r, whole in zip(records, whole_texts(records), strict=True)
        ),
    )
    client.indices.refresh(index=index)


def term_counts(client: OpenSearch, index: str, ids: list[str]) -> Iterator[dict[str, int]]:
    for start in range(0, len(ids), 500):
        batch = ids[start : start + 500]
        reply = client.mtermvectors(
            index=index, body={"ids": batch}, params={"fields": "text", **_ONLY_COUNTS}
        )
        vectors = {each["_id"]: each["term_vectors"].get("text", {}) for each in reply["docs"]}
        for each in batch:
            yield {term: n["term_freq"] for term, n in vectors[each].get("terms", {}).items()}


def classify_archive(client: OpenSearch, index: str) -> None:
    hits = helpers.scan(client, index=index, query={"_source": ["category"]})
    labels: dict[str, Any] = {hit["_id"]: hit["_source"].get("category") for hit in hits}
    ids = list(labels)
    counts = DictVectorizer().fit_transform(term_counts(client, index, ids))
    features = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
    features.indices, features.indptr = features.indices.astype("i"), features.indptr.astype("i")
    rows = [row for row, each in enumerate(ids) if labels[each]]
    predicted = (
        LinearSVC().fit(features[rows], [labels[ids[row]] for row in rows]).predict(features)
    )
    helpers.bulk(
        client,
        (
            {
                "_op_type": "update",
                "_index": index,
                "_id": each,
                "doc": {"predicted_category": name},
            }
            for each, name in zip(ids, predicted.tolist(), strict=True)
        ),
    )
    client.indices.refresh(index=index)


def main(url: str, index: str, language: str, *paths: str) -> None:
    client = OpenSearch(url, timeout=300)
    if paths:
        index_files(client, index, language, paths)
    classify_archive(client, index)


if __name__ == "__main__":
    main(*sys.argv[1:])
