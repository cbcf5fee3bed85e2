"""Brings stored articles in line with a model, touching only those that differ."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from rootdex.indexer.cluster import Action, run_task
from rootdex.indexer.documents import Answer, article_of, label_fields, one_or_many
from rootdex.indexer.fields import change_at
from rootdex.indexer.labelling import Labeller
from rootdex.indexer.store import Hit, Store, require_accepted
from rootdex.indexer.survey import Entry, entry_of

CONFIDENCE_TOLERANCE = 0.05
_CONFLICT_ROUNDS = 5

Item = TypeVar("Item")


@dataclass
class Plan:
    relabel: list[tuple[Entry, Answer]] = field(default_factory=list)
    repair: list[Entry] = field(default_factory=list)
    """These need their text again."""
    moves: list[tuple[str, str | None, str | None]] = field(default_factory=list)
    """Id, old and new predicted category."""

    def __len__(self) -> int:
        return len(self.relabel) + len(self.repair)


def plan_writes(labeller: Labeller, entries: Sequence[Entry], answers: Sequence[Answer]) -> Plan:
    plan = Plan()
    for entry, answer in zip(entries, answers, strict=True):
        predicted = answer.category and labeller.spellings.of(answer.category)
        if predicted != entry.answer.category:
            plan.moves.append((entry.id, entry.answer.category, predicted))
        if entry.outdated:
            plan.repair.append(entry)
        elif _differs(labeller, entry, answer):
            plan.relabel.append((entry, answer))
    return plan


def carry_out(store: Store, labeller: Labeller, plan: Plan, archive_size: int) -> None:
    with store.progress.task("Writing categories", len(plan)) as advance:
        if labeller.model and 2 * len(plan.relabel) > archive_size and _only_our_pipelines(store):
            unsettled = _relabel_on_data_nodes(store, [entry for entry, _ in plan.relabel], advance)
        else:
            unsettled = _relabel(store, labeller, plan.relabel, advance)
        mend(store, labeller, unsettled)
        mend(store, labeller, plan.repair, advance)
    store.make_searchable()


def mend(
    store: Store,
    labeller: Labeller,
    entries: Sequence[Entry],
    on_done: Callable[[int], None] | None = None,
    rename_labels: bool = False,
) -> None:
    """Read the articles afresh and write what differs. An edit made meanwhile always stands."""
    for chunk in chunks(entries, 500):
        addresses = [_address(entry) for entry in chunk]
        for _ in range(_CONFLICT_ROUNDS):
            actions = list(_mending(store, labeller, store.fetch(addresses), rename_labels))
            conflicts = set(require_accepted(store.write(actions)).conflicts)
            addresses = [address for address in addresses if address["_id"] in conflicts]
        if on_done:
            on_done(len(chunk))


def chunks(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def _address(entry: Entry) -> dict[str, str]:
    routing = entry.condition.get("routing")
    return {"_id": entry.id} | ({"routing": routing} if routing else {})


def _differs(labeller: Labeller, entry: Entry, answer: Answer) -> bool:
    wanted = label_fields(labeller.layout, labeller.spellings, entry.categories, answer)
    predicted, confidence, _, topic = wanted.values()
    shift = abs((confidence or 0) - (entry.answer.confidence or 0))
    return (predicted, topic) != (
        entry.answer.category,
        entry.topic,
    ) or shift > CONFIDENCE_TOLERANCE


def _mending(
    store: Store, labeller: Labeller, hits: Sequence[Hit], rename_labels: bool
) -> Iterator[Action]:
    articles = [article_of(store.layout, hit) for hit in hits]
    answers = labeller.answers(articles)
    added = labeller.added_fields(articles, [hit["_source"] for hit in hits], answers)
    for hit, article, answer, fields in zip(hits, articles, answers, added, strict=True):
        entry = entry_of(store, hit, article)
        renamed = labeller.spellings.renamed(article.categories)
        if rename_labels and renamed != article.categories:
            fields |= change_at(hit["_source"], store.layout.fields.category, one_or_many(renamed))
        elif not (entry.outdated or _differs(labeller, entry, answer)):
            continue
        yield Action("update", entry.id, {"doc": fields}, entry.condition)


def _relabel(
    store: Store,
    labeller: Labeller,
    changes: Sequence[tuple[Entry, Answer]],
    on_done: Callable[[int], None],
) -> list[Entry]:
    """Gives the entries that someone else wrote first."""

    def update(entry: Entry, answer: Answer) -> Action:
        fields = label_fields(store.layout, labeller.spellings, entry.categories, answer)
        return Action("update", entry.id, {"doc": fields}, entry.condition)

    conflicts: set[str] = set()
    for chunk in chunks(changes, 50_000):
        result = store.write((update(*change) for change in chunk), on_done)
        conflicts.update(require_accepted(result).conflicts)
    return [entry for entry, _ in changes if entry.id in conflicts]


def _only_our_pipelines(store: Store) -> bool:
    """`_update_by_query` always runs a final pipeline, which must not see old documents again."""
    return store.settings("index.final_pipeline").get("index.final_pipeline", "_none") == "_none"


def _relabel_on_data_nodes(
    store: Store, entries: Sequence[Entry], on_done: Callable[[int], None]
) -> list[Entry]:
    """Runs the live model where the articles lie. Gives the entries that it may have skipped."""
    unsettled: list[Entry] = []
    for chunk in chunks(entries, 20_000):
        body: dict[str, Any] = {"query": {"ids": {"values": [entry.id for entry in chunk]}}}
        report = run_task(
            store.cluster,
            store.layout.name,
            "_update_by_query",
            body=body,
            on_done=on_done,
            pipeline=store.layout.labelling_pipeline,
            conflicts="proceed",
            slices="auto",
        )
        if report["version_conflicts"]:
            unsettled += chunk
    return unsettled
