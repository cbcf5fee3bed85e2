"""Decides which articles a query's words match, and what to do when none has them all."""

from dataclasses import dataclass

from rootdex.analysis.analyzer import Analyzer
from rootdex.analysis.text.forms import Word, folded
from rootdex.indexer.schema.fields import text_at
from rootdex.indexer.search.clauses import NOTHING, Clauses
from rootdex.indexer.search.lookup import Lookup
from rootdex.indexer.search.meaning import Meaning
from rootdex.indexer.search.query import Clause, Query, any_of
from rootdex.indexer.search.readings import Reading
from rootdex.indexer.search.suggestions import better_spellings
from rootdex.indexer.search.synonyms import Synonyms
from rootdex.indexer.search.syntax import Node, Typed, Words, leaves, members_of
from rootdex.indexer.storage.notes import read_note
from rootdex.indexer.storage.side_index import SideIndex
from rootdex.indexer.storage.store import Store
from rootdex.indexer.storage.vocabulary import StoredVocabulary, has_vocabulary

SYNONYMS_NOTE = "synonyms"
# The nearest articles have as many of the words as the one in this place has.
_NEAREST = 30
# How many articles to read for unknown forms, in each round while they go on turning up.
_MOST_PROBED = 100  # words, each of which is several clauses
_ROUNDS = (10, 100, 500, 500, 500)


@dataclass(frozen=True)
class Searchable:
    """What searches need to know of an archive, and may keep for a moment."""

    store: Store
    analyzer: Analyzer
    synonyms: Synonyms
    by_forms: bool

    @classmethod
    def of(cls, store: Store) -> "Searchable":
        metadata = store.metadata
        analyzer = metadata.analyzer or Analyzer(metadata.language, None, metadata.word_lists)
        rules = tuple(read_note(SideIndex(store), SYNONYMS_NOTE))
        return cls(store, analyzer, Synonyms(analyzer, rules), has_vocabulary(store))


class Matcher:
    """For one search."""

    def __init__(self, searchable: Searchable, query: Query) -> None:
        store = self._store = searchable.store
        self._searchable, self._query = searchable, query
        stored = StoredVocabulary(store) if searchable.by_forms else None
        self.meaning = Meaning(query.text, Lookup(searchable.analyzer, stored), searchable.synonyms)
        self.clauses = Clauses(store.metadata, self.meaning, searchable.by_forms)
        if stored and self.meaning.tree:
            self._learn_new_forms()
        members = members_of("all", self.meaning.tree)
        self._wanted = [each for each in members if any(wanted for _, wanted in leaves(each))]
        self._excluded = [self.clauses.matching(m) for m in members if m not in self._wanted]

    def clause(self, least: int | None = None) -> Clause:
        """The articles that match. With `least`, those that have so many of the words."""
        if not self._query.has_words:
            return {"match_all": {}}
        if self.meaning.tree is None:
            return NOTHING
        wanted = list(map(self.clauses.matching, self._wanted))
        if least:
            wanted = [{"bool": {"should": wanted, "minimum_should_match": least}}]
        elif self._query.match == "any" and wanted:
            pairs = zip(self._wanted, wanted, strict=True)
            wanted = [clause for node, clause in pairs if _is_phrase(node)] or [any_of(wanted)]
        return {"bool": {"filter": [*wanted, *self._excluded]}}

    def nearest(self) -> tuple[int | None, list[str]]:
        """Where no article has every word: how many the nearest have, and the words in none."""
        if not self._wanted:
            return None, []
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
        scores = [round(hit["_score"]) for hit in reply["hits"]["hits"]]
        if not scores or scores[0] == len(wanted) or self._query.match == "any":
            return None, unmatched
        has_all_others = unmatched and scores[0] == len(wanted) - len(unmatched)
        return scores[0 if has_all_others else -1], unmatched

    def suggestion(self) -> str | None:
        meaning = self.meaning
        better = {
            typed: found
            for typed in meaning.typed
            if self.clauses.by_forms
            and typed not in meaning.ignored
            and (found := self._better(typed))
        }
        return meaning.with_words(better) if better else None

    def _better(self, typed: Typed) -> str | None:
        """The vocabulary also has the words of deleted articles, so each is tried."""
        for spelling in better_spellings(
            self.meaning.lookup, typed.text, self.meaning.reading(typed)
        ):
            if self._store.count(self.clauses.matching(Words((Typed(spelling),)))):
                return spelling
        return None

    def _learn_new_forms(self) -> None:
        """What other clients wrote since the last refresh may have forms that are not filed yet."""
        fields, lookup = self._store.metadata.fields, self.meaning.lookup
        paths = [path for path in (fields.title, fields.text) if path]
        for size in _ROUNDS:
            readings = self.meaning.all_readings()[:_MOST_PROBED]
            body = {
                "query": {"bool": {"filter": any_of(list(map(self._with_other_forms, readings)))}},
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
            if not (hits and lookup.learn(texts, tuple(starts))):
                return
            self.meaning.update()
            if len(hits) < size:
                return

    def _with_other_forms(self, reading: Reading) -> Clause:
        lookup = self.meaning.lookup
        (roots,) = lookup.analyzer.roots_of([Word(reading.spelling)])
        related = (entry.form for root in roots for entry in lookup.with_root(root))
        return self.clauses.with_other_forms(reading.spelling, {*reading.forms, *related})


def _is_phrase(node: Node) -> bool:
    return next(leaves(node))[0].is_quoted


def _text_of(node: Node) -> str:
    typed = (word.text for leaf, _ in leaves(node) for word in leaf.words if word.span)
    return " ".join(dict.fromkeys(typed))
