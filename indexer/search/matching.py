"""Decides which articles a query's words match, and what to do when none has them all."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rootdex.analysis.text.forms import Word, folded
from rootdex.indexer.schema.fields import text_at
from rootdex.indexer.search.clauses import Clauses
from rootdex.indexer.search.meaning import Meaning
from rootdex.indexer.search.query import EVERYTHING, NOTHING, Clause, Query, all_of, any_of
from rootdex.indexer.search.readings import Reading
from rootdex.indexer.search.recent_writes import RecentWrites
from rootdex.indexer.search.searchable import Searchable
from rootdex.indexer.search.syntax import Node, Typed, Words, leaves, members_of

# The nearest articles have as many of the words as the one in this place has.
_NEAREST = 30
_MOST_PROBED = 100  # words, each of which is several clauses
# How many articles to read for unknown forms, in each round while they go on turning up.
_ROUNDS = (10, 100, 500, 500, 500)


class Nearness(NamedTuple):
    missing: list[int]
    """How many of the words each of the nearest articles lacks."""
    unmatched: list[str]


class Matcher:
    """For one search of one archive."""

    def __init__(
        self,
        searchable: Searchable,
        query: Query,
        recent_writes: Callable[[], RecentWrites],
    ) -> None:
        store = self._store = searchable.store
        self._searchable, self._query = searchable, query
        recent = recent_writes() if query.has_words else None
        self.meaning = Meaning(query.text, searchable.lookup(recent), searchable.synonyms)
        self.clauses = Clauses(store.metadata, self.meaning, searchable.by_forms)
        if searchable.by_forms and self.meaning.tree and recent and recent.articles:
            self._learn_new_forms(recent.articles)
        members = members_of("all", self.meaning.tree)
        self._wanted = [each for each in members if any(wanted for _, wanted in leaves(each))]
        self._excluded = [self.clauses.matching(m) for m in members if m not in self._wanted]

    def clause(self, missing: int = 0) -> Clause:
        """The articles that match, or that lack no more than `missing` of the words."""
        if not self._query.has_words:
            return EVERYTHING
        if self.meaning.tree is None:
            return NOTHING
        wanted = list(map(self.clauses.matching, self._wanted))
        if missing:
            least = max(len(wanted) - missing, 1)
            wanted = [{"bool": {"should": wanted, "minimum_should_match": least}}]
        elif self._query.match == "any" and wanted:
            pairs = zip(self._wanted, wanted, strict=True)
            wanted = [clause for node, clause in pairs if _is_phrase(node)] or [any_of(wanted)]
        return {"bool": {"filter": [*wanted, *self._excluded]}}

    def nearness(self) -> Nearness:
        if not self._wanted:
            return Nearness([], [])
        wanted = list(map(self.clauses.matching, self._wanted))
        scored = [{"constant_score": {"filter": each}} for each in wanted]
        body = {
            "query": any_of(scored),
            "post_filter": {"bool": {"filter": self._excluded}},
            "aggs": {"each": {"filters": {"filters": wanted}}},
            "size": _NEAREST,
            "_source": False,
        }
        reply = self._store.ask("_search", body)
        counts = (bucket["doc_count"] for bucket in reply["aggregations"]["each"]["buckets"])
        unmatched = [_text_of(node) for node, n in zip(self._wanted, counts, strict=True) if not n]
        missing = [len(wanted) - round(hit["_score"]) for hit in reply["hits"]["hits"]]
        return Nearness(missing, unmatched)

    def better_spelling(self, typed: Typed) -> tuple[int, str] | None:
        """With its number of articles. The vocabulary also has the words of deleted ones."""
        meaning = self.meaning
        if self.clauses.by_forms and typed not in meaning.ignored:
            for spelling in meaning.better_spellings(typed):
                if count := self._count(Typed(spelling)):
                    return count, spelling
        return None

    def knows(self, typed: Typed) -> bool:
        return typed in self.meaning.ignored or self._count(typed) > 0

    def _count(self, typed: Typed) -> int:
        return self._store.count(self.clauses.matching(Words((typed,))))

    def _learn_new_forms(self, recent: Clause) -> None:
        """What other clients wrote since the last refresh may have forms that are not filed yet."""
        fields, lookup = self._store.metadata.fields, self.meaning.lookup
        paths = [path for path in (fields.title, fields.text) if path]
        for size in _ROUNDS:
            readings = self.meaning.all_readings()[:_MOST_PROBED]
            body = {
                "query": all_of(recent, any_of(list(map(self._with_other_forms, readings)))),
                "sort": [{"_seq_no": {"order": "desc", "unmapped_type": "long"}}],
                "size": size,
                "_source": paths,
                "track_total_hits": False,
            }
            hits = self._store.ask("_search", body)["hits"]["hits"]
            texts = [text_at(hit["_source"], path) for hit in hits for path in paths]
            starts = {
                folded(lookup.language, w)[:2] for r in readings for w in (r.spelling, r.label)
            }
            if not (hits and self.meaning.learn(texts, tuple(starts))) or len(hits) < size:
                return

    def _with_other_forms(self, reading: Reading) -> Clause:
        lookup = self.meaning.lookup
        (roots,) = lookup.analyzer.roots_of([Word(reading.spelling)])
        related = (entry.form for root in roots for entry in lookup.with_root(root))
        return self.clauses.with_other_forms(reading.spelling, {*reading.forms, *related})


def relaxation(archives: Sequence[Nearness]) -> tuple[int, list[str]]:
    """How many words the nearest articles of all may lack, and the words that none has.

    Missing words are counted, since a word that one language needs is a stop word in another.
    """
    unmatched = [w for w in archives[0].unmatched if all(w in each.unmatched for each in archives)]
    missing = sorted(count for each in archives for count in each.missing)[:_NEAREST]
    if not missing or not missing[0]:
        return 0, unmatched
    return missing[0 if missing[0] == len(unmatched) else -1], unmatched


def suggestion(matchers: Sequence[Matcher]) -> str | None:
    """A word is no slip if any archive has it and does not doubt it."""
    meaning, better = matchers[0].meaning, {}
    for typed in meaning.typed:
        offers = {each: each.better_spelling(typed) for each in matchers}
        best = max(filter(None, offers.values()), default=None)
        if best and not any(each.knows(typed) for each, offer in offers.items() if not offer):
            better[typed] = best[1]
    return meaning.with_words(better) if better else None


def _is_phrase(node: Node) -> bool:
    return next(leaves(node))[0].is_quoted


def _text_of(node: Node) -> str:
    typed = (word.text for leaf, _ in leaves(node) for word in leaf.words if word.span)
    return " ".join(dict.fromkeys(typed))
