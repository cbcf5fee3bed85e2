"""Writes stored documents into another index with new roots, and changes nothing else of them."""

from collections.abc import Sequence
from dataclasses import replace

from rootdex.indexer import exact_json
from rootdex.indexer.cluster import Action
from rootdex.indexer.schema.answers import Answer
from rootdex.indexer.schema.documents import article_of
from rootdex.indexer.schema.fields import BOOKKEEPING
from rootdex.indexer.schema.labelling import Labeller
from rootdex.indexer.storage.model_registry import State
from rootdex.indexer.storage.store import Hit, Store, at_version, require_accepted
from rootdex.indexer.storage.vocabulary import StoredVocabulary


class Reanalysis:
    """`write` may run on other threads, and the rest on one."""

    def __init__(self, target: Store, archive_name: str) -> None:
        self._target = target
        self._labeller = Labeller.of(target.metadata, State(), None)
        # The target goes by an alias of its own until it is whole, but shares the side index.
        named = replace(target, metadata=replace(target.metadata, name=archive_name))
        self.vocabulary = StoredVocabulary(named)
        self.vocabulary.create()

    def actions(self, hits: Sequence[Hit]) -> list[Action]:
        """For hits of `Store.fetch` with `exact`."""
        metadata = self._target.metadata
        articles = [article_of(metadata, hit) for hit in hits]
        self.vocabulary.count(articles)
        sources = [hit["_source"] for hit in hits]
        added = self._labeller.added_fields(articles, sources, [Answer()] * len(hits))
        # Labels are copied as they are, since a refresh or a rename may be changing them.
        anew = (metadata.fields.added("roots"), BOOKKEEPING)
        return [
            Action(
                "index",
                hit["_id"],
                exact_json.members(hit["_bytes"]) | {n: fields[n] for n in anew if n in fields},
                at_version(hit),
            )
            for hit, fields in zip(hits, added, strict=True)
        ]

    def write(self, actions: list[Action]) -> int:
        # A document that was deleted and made again may have a lower version than its copy.
        lower = set(require_accepted(self._target.write(actions)).conflicts)
        again = [each._replace(meta=_unversioned(each)) for each in actions if each.id in lower]
        require_accepted(self._target.write(again))
        return len(actions)


def _unversioned(action: Action) -> dict[str, str]:
    return {name: value for name, value in (action.meta or {}).items() if name == "routing"}
