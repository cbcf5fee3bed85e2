"""What editors should look at: labels that the model doubts, and articles that would teach it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass

import numpy as np

from rootdex.classifier import Model, TooFewCategories, out_of_fold
from rootdex.classifier.training.review_order import CANDIDATES, review_order
from rootdex.indexer.jobs.archive_scan import scan_hits
from rootdex.indexer.jobs.refresh import training_settings
from rootdex.indexer.schema.documents import StoredArticle, article_of, shown
from rootdex.indexer.schema.fields import BOOKKEEPING
from rootdex.indexer.search.facets import label_sources
from rootdex.indexer.search.query import Clause, with_ids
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
    found = scan_hits(store, _first(pages, MAX_REVIEWED))
    topics = [state.spellings.topics(entry.example.categories) for entry in found.entries]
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
            doubts.append(Doubt(entry.id, entry.example.categories, suggestion, best, own))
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


def teaching_order(store: Store, model: Model | None) -> list[str]:
    """The ids of the least sure articles, the most instructive first."""
    pages = store.read(version=True, **_least_sure(store))
    found = scan_hits(store, _first(pages, CANDIDATES))
    return [found.entries[row].id for row in review_order(found.counts, model)]


def next_to_label(
    store: Store, order: Sequence[str], size: int, skip: Collection[str]
) -> list[StoredArticle]:
    """The first of `order` that no editor has dealt with, and after those the least sure."""
    metadata, passed, found = store.metadata, set(skip), list[StoredArticle]()
    for chunk in chunks([each for each in order if each not in passed], max(2 * size, 50)):
        hits = {hit["_id"]: hit for hit in store.find(chunk)}
        articles = (shown(metadata, hits[each]) for each in chunk if each in hits)
        found += [each for each in articles if not (each["category"] or each["corrected_at"])]
        if len(found) >= size:
            return found[:size]
    rest = _least_sure(store, with_ids([*passed, *order])) | {"size": size - len(found)}
    return found + [shown(metadata, hit) for hit in store.ask("_search", rest)["hits"]["hits"]]


def held_out_articles(
    store: Store, category: str, predicted: str, size: int
) -> list[StoredArticle]:
    """Those in a cell of the live model's confusion matrix, less any that were deleted."""
    registry = ModelRegistry(store)
    state = registry.state()
    if not (record := state.live and registry.record(state.live)):
        return []
    names, cell = [*map(state.spellings.of, record.categories), None], state.spellings.of
    wanted = cell(category), cell(predicted)
    ids = [
        each for each, truth, answer in record.held_out if (names[truth], names[answer]) == wanted
    ]
    return [shown(store.metadata, hit) for hit in store.find(ids[:size])]


def _least_sure(store: Store, *left_out: Clause) -> Clause:
    added = store.metadata.fields.added
    settled = [{"exists": {"field": added(name)}} for name in ("corrected_at", "other_language")]
    # With no model, the hash of the story draws a sample.
    order = [
        {added("confidence"): {"order": "asc", "unmapped_type": "float"}},
        {f"{BOOKKEEPING}.story": {"order": "asc", "unmapped_type": "long"}},
    ]
    unwanted = (label_sources(store.metadata)["editor"], *settled, *left_out)
    return {"query": {"bool": {"must_not": list(unwanted)}}, "sort": order}


def _first(pages: Iterator[list[Hit]], count: int) -> Iterator[list[Hit]]:
    for page in pages:
        yield page[:count]
        if (count := count - len(page)) <= 0:
            return
