"""Writes articles from files without undoing what editors have done to stored ones."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from rootdex.indexer.article import Article
from rootdex.indexer.cluster import Action
from rootdex.indexer.documents import (
    Answer,
    answer_in,
    article_of,
    bookkeeping_in,
    is_outdated,
    label_fields,
    one_or_many,
    record_of,
)
from rootdex.indexer.fields import BOOKKEEPING, Source
from rootdex.indexer.labelling import Labeller
from rootdex.indexer.store import Hit, Store, unless_changed

_CONFLICT_ROUNDS = 20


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


def write_batch(
    store: Store, labeller: Labeller, batch: Sequence[Prepared], maybe_stored: bool
) -> Written:
    """Every write is conditional, so a correction made at any moment is seen and kept."""
    # Of two with one id the later wins. Sent together, they would keep conflicting.
    latest = list({each.article.id: each for each in batch}.values())
    outcome = Written(written=len(batch) - len(latest))
    batch = latest
    for attempt in range(_CONFLICT_ROUNDS):
        addresses = [{"_id": each.article.id} for each in batch] if maybe_stored or attempt else []
        stored = {hit["_id"]: hit for hit in store.fetch(addresses)}
        actions = [
            action
            for each in batch
            if (action := _action(labeller, each, stored.get(each.article.id)))
        ]
        result = store.write(actions)
        outcome.written += result.written
        outcome.rejected += result.rejected
        if attempt:
            outcome.written += len(batch) - len(actions)  # stored, though the reply was lost
        else:
            outcome.unchanged = len(batch) - len(actions)
        conflicts = set(result.conflicts)
        batch = [each for each in batch if each.article.id in conflicts]
        if not batch:
            break
    outcome.rejected += [(each.article.id, "another client kept changing it") for each in batch]
    return outcome


def _action(labeller: Labeller, prepared: Prepared, hit: Hit | None) -> Action | None:
    article, answer, source = prepared
    if hit is None:
        return Action("create", article.id, source)
    layout = labeller.layout
    stored = article_of(layout, hit)
    record = record_of(article)
    corrected_later = stored.corrected_at and _moment(stored) >= _moment(article)
    if corrected_later or not (article.categories or article.corrected_at):
        kept = {"category": one_or_many(stored.categories), "corrected_at": stored.corrected_at}
        record |= kept
        source = source | kept | label_fields(layout, labeller.spellings, stored.categories, answer)
        undo = bookkeeping_in(hit["_source"]).get("undo")
        source[BOOKKEEPING] = source[BOOKKEEPING] | {
            "undo": undo,
            "labelled": bool(stored.categories),
        }
    if (
        _given(record) == _given(record_of(stored))
        and not is_outdated(layout, hit["_source"], stored)
        and answer_in(layout, hit["_source"]).category == source["predicted_category"]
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
