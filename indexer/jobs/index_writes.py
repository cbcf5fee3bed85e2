"""Writes articles from files without undoing what editors have done to stored ones."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from rootdex.indexer.cluster import Action, BulkResult
from rootdex.indexer.jobs.admission import Admitted
from rootdex.indexer.jobs.versions import is_later
from rootdex.indexer.schema.answers import Answer
from rootdex.indexer.schema.bookkeeping import bookkeeping_in, is_outdated
from rootdex.indexer.schema.documents import article_of, record_of
from rootdex.indexer.schema.fields import BOOKKEEPING, Source, one_or_many
from rootdex.indexer.schema.labelling import Labeller
from rootdex.indexer.storage.conflicts import retry_conflicts
from rootdex.indexer.storage.history import History, version_of
from rootdex.indexer.storage.store import Hit, Store, unless_changed


class Prepared(NamedTuple):
    admitted: Admitted
    answer: Answer
    source: Source


@dataclass
class Written:
    new: int = 0
    updated: int = 0
    unchanged: int = 0
    """Already stored just as given."""
    rejected: list[tuple[str, str]] = field(default_factory=list)
    """Id and reason."""


def write_batch(
    store: Store, history: History, labeller: Labeller, batch: Sequence[Prepared]
) -> Written:
    """Every write is conditional, so a correction made at any moment is seen and kept."""
    by_id = {each.admitted.article.id: each for each in batch}
    # As the first attempt found them: a later one may meet a write whose reply was lost.
    outcomes: dict[str, str] = {}

    def attempt(ids: list[str]) -> BulkResult:
        known = [{"_id": each} for each in ids if outcomes or by_id[each].admitted.is_stored]
        stored, actions = {hit["_id"]: hit for hit in store.fetch(known)}, []
        for each in ids:
            outcome, action = _action(labeller, by_id[each], stored.get(each))
            outcomes.setdefault(each, outcome)
            actions += [action] if action else []
        return store.write(actions)

    rejected = retry_conflicts(by_id, attempt).rejected
    refused = dict(rejected)
    counts = Counter(outcome for each, outcome in outcomes.items() if each not in refused)
    stored = [each.admitted for key, each in by_id.items() if key not in refused]
    history.add_versions([version_of(each.article) for each in stored if each.has_new_text])
    return Written(counts["new"], counts["updated"], counts["unchanged"], rejected)


def _action(labeller: Labeller, prepared: Prepared, hit: Hit | None) -> tuple[str, Action | None]:
    (article, was_stored, _, is_other_story), answer, source = prepared
    if hit is None:
        return (
            ("deleted meanwhile", None)
            if was_stored
            else ("new", Action("create", article.id, source))
        )
    metadata = labeller.metadata
    stored = article_of(metadata, hit)
    record = record_of(article)
    corrected_later = stored.corrected_at and not is_later(
        article.corrected_at, stored.corrected_at
    )
    if not is_other_story and (corrected_later or not (article.categories or article.corrected_at)):
        kept = {"category": one_or_many(stored.categories), "corrected_at": stored.corrected_at}
        record |= kept
        source = (
            source
            | kept
            | labeller.label_fields(replace(article, categories=stored.categories), answer)
        )
        undo = bookkeeping_in(hit["_source"]).get("undo")
        source[BOOKKEEPING] = source[BOOKKEEPING] | {
            "undo": undo,
            "labelled": bool(stored.categories),
        }
    action = Action("index", article.id, source, unless_changed(hit))
    if _given(record) != _given(record_of(stored)):
        return "updated", action
    is_current = not is_outdated(metadata, hit["_source"], stored) and labeller.agrees(
        hit["_source"], source
    )
    return "unchanged", None if is_current else action


def _given(record: Source) -> Source:
    return {name: value for name, value in record.items() if value is not None}
