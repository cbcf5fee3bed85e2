"""Writes articles from files without undoing what editors have done to stored ones."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from rootdex.indexer.article import Article
from rootdex.indexer.cluster import Action, BulkResult
from rootdex.indexer.schema.documents import (
    Answer,
    answer_in,
    article_of,
    bookkeeping,
    bookkeeping_in,
    is_outdated,
    label_fields,
    one_or_many,
    record_of,
)
from rootdex.indexer.schema.fields import BOOKKEEPING, Source
from rootdex.indexer.schema.labelling import Labeller
from rootdex.indexer.storage.conflicts import retry_conflicts
from rootdex.indexer.storage.store import Hit, Store, unless_changed


class Prepared(NamedTuple):
    article: Article
    answer: Answer
    source: Source


@dataclass
class Written:
    written: int = 0
    unchanged: int = 0
    """Already stored just as given."""
    rejected: list[tuple[str, str]] = field(default_factory=list)
    """Id and reason."""


def with_new_text(store: Store, articles: Sequence[Article]) -> list[Article]:
    """Those whose title and text are not stored just so."""
    wanted = {"_source": [f"{BOOKKEEPING}.fingerprint"]}
    stored = {
        hit["_id"]: bookkeeping_in(hit["_source"]).get("fingerprint")
        for hit in store.fetch([{"_id": each.id, **wanted} for each in articles])  # type: ignore[dict-item]
    }
    return [
        a for a in articles if stored.get(a.id) != bookkeeping(store.metadata, a)["fingerprint"]
    ]


def write_batch(
    store: Store, labeller: Labeller, batch: Sequence[Prepared], maybe_stored: bool
) -> Written:
    """Every write is conditional, so a correction made at any moment is seen and kept."""
    # Of two with one id the later wins. Sent together, they would keep conflicting.
    latest = {each.article.id: each for each in batch}
    actions_made: list[int] = []

    def attempt(ids: list[str]) -> BulkResult:
        addresses = [{"_id": each} for each in ids] if maybe_stored or actions_made else []
        stored = {hit["_id"]: hit for hit in store.fetch(addresses)}
        actions = list(filter(None, (_action(labeller, latest[i], stored.get(i)) for i in ids)))
        actions_made.append(len(actions))
        return store.write(actions)

    rejected = retry_conflicts(latest, attempt).rejected
    # By the first attempt: a later one finds an article unchanged if only the reply was lost.
    unchanged = len(latest) - actions_made[0]
    return Written(len(batch) - unchanged - len(rejected), unchanged, rejected)


def _action(labeller: Labeller, prepared: Prepared, hit: Hit | None) -> Action | None:
    article, answer, source = prepared
    if hit is None:
        return Action("create", article.id, source)
    metadata = labeller.metadata
    stored = article_of(metadata, hit)
    record = record_of(article)
    corrected_later = stored.corrected_at and _moment(stored) >= _moment(article)
    if corrected_later or not (article.categories or article.corrected_at):
        kept = {"category": one_or_many(stored.categories), "corrected_at": stored.corrected_at}
        record |= kept
        source = (
            source | kept | label_fields(metadata, labeller.spellings, stored.categories, answer)
        )
        undo = bookkeeping_in(hit["_source"]).get("undo")
        source[BOOKKEEPING] = source[BOOKKEEPING] | {
            "undo": undo,
            "labelled": bool(stored.categories),
        }
    if (
        _given(record) == _given(record_of(stored))
        and not is_outdated(metadata, hit["_source"], stored)
        and answer_in(metadata, hit["_source"]).category == source["predicted_category"]
        and hit["_source"].get("topic") == source["topic"]
    ):
        return None
    return Action("index", article.id, source, unless_changed(hit))


def _moment(article: Article) -> datetime:
    """Of its correction. The same moment can be written with any offset and precision."""
    try:
        moment = datetime.fromisoformat(article.corrected_at or "")
    except ValueError:
        moment = datetime.min
    return moment.replace(tzinfo=moment.tzinfo or UTC)


def _given(record: Source) -> Source:
    return {name: value for name, value in record.items() if value is not None}
