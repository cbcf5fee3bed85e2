"""A query's words, understood: one set of forms for each, which hits, phrases and marks all use."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import TypeVar

from rootdex.analysis.text.forms import Word, lower, words_in
from rootdex.indexer.search.lookup import Lookup
from rootdex.indexer.search.names import Place
from rootdex.indexer.search.ranking import Ranked, as_written, related_terms
from rootdex.indexer.search.readings import Reader, Reading
from rootdex.indexer.search.results import WordReading
from rootdex.indexer.search.suggestions import better_spellings
from rootdex.indexer.search.synonyms import Synonyms
from rootdex.indexer.search.syntax import Node, Typed, Words, joined, leaves, members_of, parse

_MOST_COMPOUNDS = 3

Found = TypeVar("Found")


@dataclass(frozen=True)
class Places:
    """Forms that must follow each other, or with a distance be near each other."""

    readings: tuple[Reading, ...]
    distance: int = 0


class Meaning:
    def __init__(self, text: str, lookup: Lookup, synonyms: Synonyms) -> None:
        self.text, self.lookup, self._synonyms = text, lookup, synonyms
        self._parsed = parse(text)
        self.typed = [word for leaf, _ in leaves(self._parsed) for word in leaf.words]
        words = [word for typed in self.typed for word in self._words(typed)]
        roots = (root for each in lookup.analyzer.roots_of(words) for root in each)
        lookup.fetch([*(word.spelling for word in words), *roots])
        self._update()

    def learn(self, texts: Sequence[str], starts: tuple[str, ...] = ("",)) -> bool:
        """Read the words again if the texts have new forms with such a start, and say whether."""
        if self.lookup.is_sharing:
            # It learns only for the buckets that it has, and a shared reading fetched none.
            self.lookup.is_sharing = False
            self._update()
            self.all_readings()
        if is_new := self.lookup.learn(texts, starts):
            self._update()
        return is_new

    def _update(self) -> None:
        self._reader = Reader(self.lookup)
        self._readings: dict[Typed, Reading] = {}
        tree = self._parsed and self._synonyms.expand(self._parsed, self._is_same)
        members = members_of("all", tree)
        idle = [each for each in members if self._is_stop_word(each)]
        # Stop words count where nothing else is asked for.
        if not any(wanted for each in members if each not in idle for _, wanted in leaves(each)):
            idle = []
        self.ignored = {word for each in idle for leaf, _ in leaves(each) for word in leaf.words}
        self.tree = joined("all", (each for each in members if each not in idle))

    def reading(self, typed: Typed) -> Reading:
        """Of a compound, as a whole."""
        if (found := self._readings.get(typed)) is None:
            found = self._readings[typed] = self._remembered(self._read, typed)
        return found

    def ways(self, leaf: Words) -> list[Places]:
        """The ways in which a text may write a word or phrase: `F16` and `F-16`, or `F 16`."""
        whole = tuple(map(self.reading, leaf.words))
        parts = tuple(each for typed in leaf.words for each in self._parts(typed))
        ways = [whole, parts, *list(_with_a_compound(parts))[:_MOST_COMPOUNDS]]
        if leaf.distance and len(whole) == 2:
            ways.append(whole[::-1])
        return [Places(each, leaf.distance) for each in dict.fromkeys(ways)]

    def all_readings(self) -> list[Reading]:
        ways = (way for leaf, _ in leaves(self.tree) for way in self.ways(leaf))
        return list(dict.fromkeys(reading for way in ways for reading in way.readings))

    def wanted_words(self) -> list[Typed]:
        """Those that are not excluded, in their order, and then their synonyms' words."""
        typed = [word for leaf, wanted in leaves(self.tree) if wanted for word in leaf.words]
        return sorted(
            {*typed, *self.ignored}, key=lambda word: (not word.span, word.span, word.text)
        )

    def described(self) -> list[WordReading]:
        return [
            {
                "word": typed.text,
                "kind": "stop word" if typed in self.ignored else reading.kind,
                "taken_as": reading.label,
                "synonyms": self._synonyms_of(typed),
                "others": [
                    {
                        "kind": each.kind,
                        "taken_as": each.label,
                        "query": self.with_words({typed: text}),
                    }
                    for each, text in reading.others
                ],
            }
            for typed in self.typed
            for reading in [self.reading(typed)]
        ]

    def with_words(self, replacements: dict[Typed, str]) -> str:
        """The query with some of its words replaced."""
        text = self.text
        spans = ((typed.span, new) for typed, new in replacements.items() if typed.span)
        for (start, end), new in sorted(spans, reverse=True):
            text = text[:start] + new + text[end:]
        return text

    def ranked(self, typed: Typed) -> Ranked:
        return self._remembered(self._ranked, typed)

    def better_spellings(self, typed: Typed) -> list[str]:
        return self._remembered(self._better_spellings, typed)

    def _better_spellings(self, typed: Typed) -> list[str]:
        return better_spellings(self.lookup, typed.text, self.reading(typed))

    def _ranked(self, typed: Typed) -> Ranked:
        reading, lookup = self.reading(typed), self.lookup
        is_idle = self._reader.is_function_word(reading)
        return Ranked(
            as_written(lookup, typed.text, reading), related_terms(lookup, reading), is_idle
        )

    def _remembered(self, work: Callable[[Typed], Found], typed: Typed) -> Found:
        key = work.__name__, typed.text, typed.mode, self._place(typed)
        return self.lookup.remembered(key, partial(work, typed))

    def _read(self, typed: Typed) -> Reading:
        if not (words := self._words(typed)):
            return Reading("exact", typed.text, typed.text)
        if typed.mode == "exact":
            return self._reader.exact(typed.text)
        if typed.mode == "prefix":
            return self._reader.prefix(typed.text)
        return self._reader.read(words[-1], typed.mode, self._place(typed))

    def _place(self, typed: Typed) -> Place:
        if len(self.typed) == 1:
            return "alone"
        is_mixed = any(each.text.islower() for each in self.typed)
        return "inside" if is_mixed and typed in self.typed[1:] else "other"

    def _synonyms_of(self, typed: Typed) -> list[str]:
        found = self._synonyms.matches(self.typed, self.typed.index(typed), self._is_same)
        return [" ".join(word.text for word in other) for _, other in found]

    def _words(self, typed: Typed) -> list[Word]:
        return words_in(self.lookup.language, typed.text)

    def _parts(self, typed: Typed) -> list[Reading]:
        parts = self._words(typed)[:-1] if typed.mode == "auto" else []
        return [self.reading(Typed(part.spelling)) for part in parts] or [self.reading(typed)]

    def _is_same(self, typed: Typed, listed: Typed) -> bool:
        one, other = self.reading(typed), self.reading(listed)
        language = self.lookup.language
        return one.kind in ("root", "name") and (
            lower(language, one.label) == lower(language, other.label)
            or (bool(one.entries) and one.entries == other.entries)
        )

    def _is_stop_word(self, node: Node) -> bool:
        if not isinstance(node, Words) or node.is_quoted or node.in_title:
            return False
        return node.words[0].mode == "auto" and self._reader.is_stop_word(
            self.reading(node.words[0])
        )


def _with_a_compound(readings: tuple[Reading, ...]) -> Iterator[tuple[Reading, ...]]:
    """`hizkuntza politika` is one form where an article joins it with a hyphen."""
    for at, (left, right) in enumerate(pairwise(readings)):
        shared = left.forms & right.forms if left != right else ()
        if entries := frozenset(entry for entry in left.entries if entry.form in shared):
            both = replace(left, entries=entries, spelling=f"{left.spelling} {right.spelling}")
            yield (*readings[:at], both, *readings[at + 2 :])
