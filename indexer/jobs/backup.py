"""`backup`: a whole archive as gzipped JSON Lines.

The first line describes the index and the last counts the articles. Between them are the documents
of the side index, and then the articles. Roots and the vocabulary are left to be made again.
"""

import gzip
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from rootdex.analysis.runtime.files import replacing
from rootdex.indexer import exact_json
from rootdex.indexer.cluster import scroll
from rootdex.indexer.jobs.rebuild.rebuild import chosen_strategy
from rootdex.indexer.storage.side_index import SideIndex
from rootdex.indexer.storage.store import Store, address_of
from rootdex.indexer.storage.vocabulary import is_derived
from rootdex.indexer.threads import chunks

FORMAT = 1
MARK = "rootdex_backup"
_SIDE_DOCUMENTS_AT_ONCE = 40  # some are parts of models, of 3 MB each


def back_up(store: Store, path: Path) -> int:
    count = 0
    with replacing(path) as stream, gzip.GzipFile("", "wb", 4, stream) as packed:

        def write(line: dict[str, Any]) -> None:
            # In JSON a line break is only white space, and another client may have stored one.
            packed.write(exact_json.dumps(line).replace(b"\n", b" ") + b"\n")

        write(_heading(store))
        for document in _side_documents(store):
            write(document)
        for article in _articles(store):
            write(article)
            count += 1
        write({"articles": count})
    return count


def _heading(store: Store) -> dict[str, Any]:
    metadata = store.metadata
    (like,) = store.cluster.request("GET", metadata.name).values()
    has_roots = metadata.strategy is not None
    described = replace(metadata, strategy=chosen_strategy(store)).to_meta()
    return {MARK: FORMAT, "metadata": described, "has_roots": has_roots, "index": like}


def _side_documents(store: Store) -> Iterator[dict[str, Any]]:
    side = SideIndex(store)
    # The list of models first, since whatever it names was stored before it.
    for hit in side.get([side.uid]).values():
        yield {"side": hit["_id"], "source": hit["_source"]}
    if not store.cluster.exists(side.name):
        return
    store.cluster.request("POST", side.name, "_refresh")
    for page in scroll(store.cluster, side.name, {"_source": False}):
        own = (hit["_id"] for hit in page if hit["_id"].startswith(f"{side.uid}-"))
        for ids in chunks([each for each in own if not is_derived(each)], _SIDE_DOCUMENTS_AT_ONCE):
            for hit in side.get(ids).values():
                yield {"side": hit["_id"], "source": hit["_source"]}


def _articles(store: Store) -> Iterator[dict[str, Any]]:
    roots = store.metadata.fields.added("roots") if store.metadata.strategy else None
    store.make_searchable()
    with store.progress.task("Saving", store.count()) as advance:
        for page in store.read(_source=False):
            for hit in store.fetch(list(map(address_of, page)), exact=True):
                source = {k: v for k, v in exact_json.members(hit["_bytes"]).items() if k != roots}
                kept = {key: hit[key] for key in ("_id", "_routing", "_version") if key in hit}
                yield kept | {"_source": source}
            advance(len(page))
