"""An archive's synonyms. They change the query, so they need no rebuild."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from rootdex.analysis.analyzer import Analyzer
from rootdex.analysis.errors import RootdexError
from rootdex.analysis.text.forms import FORM, folded, words_in
from rootdex.indexer.search.syntax import Group, Node, Typed, Words, joined

Phrase = tuple[str, ...]
MAX_WORDS_A_PHRASE = 8
MAX_CHOICES = 20
_MOST_VARIANTS = 20


def parse_rule(rule: str) -> tuple[list[Phrase], list[Phrase]]:
    """What is typed, and what it also finds. In `a, b` each finds the other."""
    sides = [[tuple(FORM.findall(each)) for each in side.split(",")] for side in rule.split("=>")]
    phrases = [phrase for side in sides for phrase in side]
    if len(sides) > 2 or len(phrases) < 2 or not all(phrases):
        raise RootdexError(
            f"{rule[:80]!r} is not a synonym. Write `akp => ak parti` for one way, or "
            "`deprem, zelzele` for both."
        )
    if len(phrases) > MAX_CHOICES or max(map(len, phrases)) > MAX_WORDS_A_PHRASE:
        raise RootdexError(
            f"A synonym can have {MAX_CHOICES} choices of {MAX_WORDS_A_PHRASE} words. "
            f"Shorten {rule[:80]!r}."
        )
    return sides[0], sides[-1]


def tidy_rule(rule: str) -> str:
    """One spelling of a rule, however it was spaced."""
    sides = parse_rule(rule)[: 1 + ("=>" in rule)]
    return " => ".join(", ".join(map(" ".join, side)) for side in sides)


class Synonyms:
    def __init__(self, analyzer: Analyzer, rules: Iterable[str]) -> None:
        self._analyzer = analyzer
        self._by_start: dict[str, list[tuple[Phrase, list[Phrase]]]] = {}
        for typed, found in map(parse_rule, rules):
            for phrase in typed:
                others = [each for each in found if each != phrase]
                for start in self._starts(phrase[0]):
                    self._by_start.setdefault(start, []).append((phrase, others))

    def expand(self, node: Node, is_same: Callable[[Typed, Typed], bool]) -> Node:
        """`is_same` says whether two forms are taken as one word."""
        if not self._by_start:
            return node
        if isinstance(node, Words):
            variants = [
                replace(node, words=(*node.words[:at], *other, *node.words[end:]), is_quoted=True)
                for at in range(len(node.words))
                for end, other in self.matches(node.words, at, is_same)
            ]
            return joined("any", [node, *variants[:_MOST_VARIANTS]]) or node
        members, at = [], 0
        while at < len(node.members):
            run = _loose_words(node.members[at:]) if node.operator == "all" else []
            matches = [m for m in self.matches(run, 0, is_same) if m[0] > 1] if run else []
            length = max((end for end, _ in matches), default=1)
            own = [self.expand(each, is_same) for each in node.members[at : at + length]]
            others = [Words(other, is_quoted=True) for end, other in matches if end == length]
            members.append(joined("any", [joined("all", own), *others]) or own[0])
            at += length
        return Group(node.operator, tuple(members))

    def matches(
        self, words: Sequence[Typed], at: int, is_same: Callable[[Typed, Typed], bool]
    ) -> list[tuple[int, tuple[Typed, ...]]]:
        """Where each rule that starts at a word ends, and what it puts there."""
        rules = (r for start in self._starts(words[at].text) for r in self._by_start.get(start, ()))
        found = (
            (at + len(phrase), tuple(map(Typed, other)))
            for phrase, others in rules
            if len(phrase) <= len(words) - at and all(map(is_same, words[at:], map(Typed, phrase)))
            for other in others
        )
        return list(dict.fromkeys(found))

    def _starts(self, form: str) -> set[str]:
        """Two forms of one word share one of these, and few other words do."""
        words = words_in(self._analyzer.language, form)[-1:]
        spellings = (*(word.spelling for word in words), *sum(self._analyzer.roots_of(words), ()))
        return {folded(self._analyzer.language, each)[:3] for each in spellings}


def _loose_words(members: Sequence[Node]) -> list[Typed]:
    """The unquoted words at the start."""
    words = []
    for member in members:
        if not isinstance(member, Words) or member.is_quoted or member.in_title:
            break
        words.append(member.words[0])
    return words
