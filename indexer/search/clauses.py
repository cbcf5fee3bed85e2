"""A query's meaning as engine clauses: which articles match, and in what order."""

from itertools import pairwise
from typing import Any

from rootdex.analysis.strategies.token_filters import CHOICES_ANALYZER
from rootdex.analysis.text.forms import lower
from rootdex.indexer.schema.fields import AS_WRITTEN
from rootdex.indexer.schema.metadata import Metadata
from rootdex.indexer.search.meaning import Meaning, Places
from rootdex.indexer.search.query import NOTHING, Clause, any_of
from rootdex.indexer.search.readings import Reading
from rootdex.indexer.search.syntax import Node, Words
from rootdex.indexer.threads import chunks

_TITLE_WEIGHT = 0.75
_AS_WRITTEN_WEIGHT = 0.5
_RELATED_WEIGHT = 1.2
_PAIR_WEIGHT, _PAIR_DISTANCE = 0.2, 12
_CLOSELY_RANKED = 20
_ALL_WORDS_AS_TYPED = 100.0
_TERMS_A_QUERY = 60_000  # the engine takes 65,536


class Clauses:
    """Without `by_forms`, the index has no vocabulary, and its own analyzer reads the words."""

    def __init__(self, metadata: Metadata, meaning: Meaning, by_forms: bool) -> None:
        self._fields, self._meaning, self.by_forms = metadata.fields, meaning, by_forms

    def matching(self, node: Node) -> Clause:
        if isinstance(node, Words):
            paths = [self._fields.title] if node.in_title else self._paths
            if not self.by_forms:
                return _any([self._analysed(path, node) for path in paths if path])
            ways = self._meaning.ways(node)
            return _any([self._written(path, way) for path in paths if path for way in ways])
        members = list(map(self.matching, node.members))
        if node.operator == "any":
            return any_of(members)
        return {"bool": {"filter" if node.operator == "all" else "must_not": members}}

    def ranking(self) -> list[Clause]:
        meaning, text = self._meaning, self._fields.text
        wanted = list(map(meaning.ranked, meaning.wanted_words()))
        telling = [each for each in wanted if not each.is_function_word] or wanted
        words = [each.as_written for each in telling]
        clauses = [self._in(text, "match", query=" ".join(words))]
        if title := self._fields.title:
            clauses.append(self._in(title, "match", query=" ".join(words), boost=_TITLE_WEIGHT))
        for pair in map(" ".join, pairwise(words[:_CLOSELY_RANKED])):
            clauses.append(
                self._in(text, "match_phrase", query=pair, slop=_PAIR_DISTANCE, boost=_PAIR_WEIGHT)
            )
        if not self.by_forms:
            return clauses
        written = f"{text}.{AS_WRITTEN}"
        clauses.append(self._in(written, "match", query=" ".join(words), boost=_AS_WRITTEN_WEIGHT))
        for related in (each.related for each in telling[:_CLOSELY_RANKED] if each.related.terms):
            # Terms in one place are scored as one.
            clauses.append(
                self._in(
                    written if related.are_forms else text,
                    "match",
                    query="|".join(related.terms),
                    analyzer=CHOICES_ANALYZER,
                    boost=_RELATED_WEIGHT,
                )
            )
        whole = " ".join(each.as_written for each in wanted)
        each = [
            self._in(f"{p}.{AS_WRITTEN}", "match", query=whole, operator="and") for p in self._paths
        ]
        return [
            *clauses,
            {"constant_score": {"filter": any_of(each), "boost": _ALL_WORDS_AS_TYPED}},
        ]

    def with_other_forms(self, word: str, known: set[str]) -> Clause:
        """Articles in which the index's analyzer finds the word, but in none of the known forms."""
        rooted = any_of(
            [self._in(path, "match", query=word, operator="and") for path in self._paths]
        )
        listed = [clause for path in self._paths for clause in self._terms(path, known)]
        return {"bool": {"filter": rooted, "must_not": listed}}

    @property
    def _paths(self) -> list[str]:
        return [path for path in (self._fields.text, self._fields.title) if path]

    def _written(self, path: str, way: Places) -> Clause:
        field = f"{path}.{AS_WRITTEN}"
        if len(way.readings) == 1:
            return _any(
                [*self._terms(path, way.readings[0].forms), *self._prefixed(field, way.readings[0])]
            )
        if not all(reading.forms for reading in way.readings):
            return NOTHING
        choices = " ".join("|".join(sorted(reading.forms)) for reading in way.readings)
        return self._in(
            field, "match_phrase", query=choices, analyzer=CHOICES_ANALYZER, slop=way.distance
        )

    def _terms(self, path: str, forms: frozenset[str] | set[str]) -> list[Clause]:
        field = f"{path}.{AS_WRITTEN}"
        return [
            self._fields.within(field, {"terms": {field: some}})
            for some in chunks(sorted(forms), _TERMS_A_QUERY)
        ]

    def _prefixed(self, field: str, reading: Reading) -> list[Clause]:
        return (
            [self._in(field, "regexp", value=reading.pattern, flags="NONE")]
            if reading.pattern
            else []
        )

    def _analysed(self, path: str, leaf: Words) -> Clause:
        if leaf.words[0].mode == "prefix":
            return self._in(
                path, "prefix", value=lower(self._meaning.lookup.language, leaf.words[0].text)
            )
        typed = " ".join(word.text for word in leaf.words)
        return self._in(path, "match_phrase", query=typed, slop=leaf.distance)

    def _in(self, field: str, kind: str, **options: Any) -> Clause:
        return self._fields.within(field, {kind: {field: options}})


def _any(clauses: list[Clause]) -> Clause:
    """An empty `bool` would match everything."""
    possible = [clause for clause in clauses if clause != NOTHING]
    return any_of(possible) if possible else NOTHING
