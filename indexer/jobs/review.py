"""Finds the editors' labels that the model doubts most."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

import numpy as np

from rootdex.classifier import TooFewCategories, out_of_fold
from rootdex.indexer.jobs.archive_scan import scan_pages
from rootdex.indexer.jobs.refresh import training_settings
from rootdex.indexer.schema.documents import StoredArticle, article_of, shown
from rootdex.indexer.search.facets import label_sources
from rootdex.indexer.storage.model_registry import ModelRegistry
from rootdex.indexer.storage.store import Hit, Store
from rootdex.indexer.threads import chunks

# Someone is waiting for the answer, so a large archive is judged by its newest articles.
MAX_REVIEWED = 50_000


@dataclass(frozen=True)
class Doubt:
    id: str
    categories: tuple[str, ...]
    suggestion: str
    confidence: float
    """In the suggestion, of a model that never saw the article's story."""
    label_probability: float


def find_doubts(store: Store) -> list[Doubt]:
    """The most doubted first."""
    metadata = store.metadata
    state = ModelRegistry(store).state()
    labelled = label_sources(metadata)["editor"]
    total = store.count(labelled)
    newest = {"sort": [{metadata.fields.date: "desc"}]} if metadata.fields.date else {}
    pages = store.read(query=labelled, version=True, **(newest if total > MAX_REVIEWED else {}))
    found = scan_pages(store, _first(pages, MAX_REVIEWED), min(total, MAX_REVIEWED))
    topics = [state.spellings.topics(entry.categories) for entry in found.entries]
    try:
        predictions = out_of_fold(found.counts, topics, training_settings(metadata, state, {}))
    except TooFewCategories:
        return []
    column = {name: number for number, name in enumerate(predictions.names)}
    doubts = []
    for row, suggestion in enumerate(predictions.categories):
        given = [column[name] for name in topics[row] if name in column]
        if suggestion and given and suggestion not in topics[row]:
            shares = np.round(predictions.matrix[row], 4)
            entry = found.entries[row]
            best, own = float(shares.max()), float(shares[given].max())
            doubts.append(Doubt(entry.id, entry.categories, suggestion, best, own))
    return sorted(doubts, key=lambda doubt: (doubt.label_probability - doubt.confidence, doubt.id))


def still_doubted(store: Store, doubts: Sequence[Doubt], size: int) -> list[StoredArticle]:
    """The first articles among `doubts` that no editor has dealt with."""
    found: list[StoredArticle] = []
    for chunk in chunks(doubts, 100):
        hits = {hit["_id"]: hit for hit in store.find([doubt.id for doubt in chunk])}
        for doubt in (doubt for doubt in chunk if doubt.id in hits):
            article = article_of(store.metadata, hits[doubt.id])
            if not article.corrected_at and article.categories == doubt.categories:
                found.append(shown(store.metadata, hits[doubt.id], _doubt=asdict(doubt)))
        if len(found) >= size:
            break
    return found[:size]


def _first(pages: Iterator[list[Hit]], count: int) -> Iterator[list[Hit]]:
    for page in pages:
        yield page[:count]
        if (count := count - len(page)) <= 0:
            return
