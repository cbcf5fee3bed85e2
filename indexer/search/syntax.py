"""A typed query as a tree. No text is a syntax error: what makes no sense is passed over."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from rootdex.analysis.text.forms import FORM
from rootdex.indexer.search.query import BadQuery

MAX_WORDS = 120  # the engine allows 1,024 clauses, and a word is several
MAX_DEPTH = 10
MAX_DISTANCE = 100
SHORTEST_PREFIX = 2

Mode = Literal["auto", "exact", "prefix", "name", "root"]


@dataclass(frozen=True)
class Typed:
    """One form as it was typed."""

    text: str
    mode: Mode = "auto"
    span: tuple[int, int] | None = None
    """Its place in the query, with what gives its mode. None for a synonym's word."""


@dataclass(frozen=True)
class Words:
    """A word, or a phrase."""

    words: tuple[Typed, ...]
    is_quoted: bool = False
    distance: int = 0
    in_title: bool = False


@dataclass(frozen=True)
class Group:
    operator: Literal["all", "any", "not"]
    members: tuple["Node", ...]


Node: TypeAlias = Words | Group

_OPERATORS = ("OR", "AND", "NOT")
# Addresses, times and fractions are phrases: aa.com.tr, 12:30.
_CHAIN = rf"{FORM.pattern}(?:(?:[.@_]|(?<=\d)[:/](?=\d)){FORM.pattern})*+"
_TOKEN = re.compile(
    r"(?P<minus>(?<![^\s(])[-−](?=[\w\"“„«(=]))"
    r"|(?P<title>(?i:title):(?=\S))"
    r"|(?P<open>\()|(?P<close>\))"
    r"|(?<!\w)[\"“„«](?P<phrase>[^\"“”„«»]*+)[\"”“»](?:~(?P<distance>[0-9]{1,9})|[a-zçğıöşüñ]+)?"
    rf"|(?P<mode>name:|root:|(?<![^\s(:\-−])=)?(?P<word>{_CHAIN})(?P<star>\*(?!\w))?"
)
_IN_PHRASE = re.compile(rf"(?P<mode>name:|root:|(?<![^\s\"“„«])=)?(?P<word>{FORM.pattern})")
_MODES: dict[str | None, Mode] = {None: "auto", "=": "exact", "name:": "name", "root:": "root"}


def parse(text: str) -> Node | None:
    """None where there is no word. `a b OR c` is `a (b OR c)`, and AND binds closer than OR."""
    tree = _Parser(text).sequence(0, False) or _plain_words(text)
    if sum(len(leaf.words) for leaf, _ in leaves(tree)) > MAX_WORDS:
        raise BadQuery(f"A query can have {MAX_WORDS} words. Shorten it.")
    return tree


def members_of(operator: str, node: Node | None) -> tuple[Node, ...]:
    """Any other node is taken as a group of one."""
    if isinstance(node, Group) and node.operator == operator:
        return node.members
    return (node,) if node else ()


def joined(operator: Literal["all", "any"], members: Iterable[Node | None]) -> Node | None:
    flat = [each for member in members for each in members_of(operator, member)]
    return Group(operator, tuple(flat)) if len(flat) > 1 else flat[0] if flat else None


def leaves(node: Node | None, wanted: bool = True) -> Iterator[tuple[Words, bool]]:
    """Each word or phrase, and whether it is wanted rather than excluded."""
    if isinstance(node, Words):
        yield node, wanted
    elif node:
        for member in node.members:
            yield from leaves(member, wanted != (node.operator == "not"))


def _plain_words(text: str) -> Node | None:
    """For a query of nothing but operators, such as the Turkish word NOT."""
    found = FORM.finditer(text)
    return joined("all", [Words((Typed(word[0], span=word.span()),)) for word in found])


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = list(_TOKEN.finditer(text))[::-1]

    def sequence(self, depth: int, in_title: bool) -> Node | None:
        if depth > MAX_DEPTH:
            raise BadQuery(f"Brackets can be nested {MAX_DEPTH} deep. Take some away.")
        members: list[Node | None] = []
        while self._tokens:
            if self._take("close"):
                if depth:
                    break
            elif not (self._take_word("OR") or self._take_word("AND")):
                choices = [self._conjunction(depth, in_title)]
                while self._take_word("OR"):
                    choices.append(self._conjunction(depth, in_title))
                members.append(joined("any", choices))
        return joined("all", members)

    def _conjunction(self, depth: int, in_title: bool) -> Node | None:
        members = [self._operand(depth, in_title)]
        while self._take_word("AND"):
            members.append(self._operand(depth, in_title))
        return joined("all", members)

    def _operand(self, depth: int, in_title: bool) -> Node | None:
        is_excluded = False
        while (title := self._take("title")) or self._take("minus") or self._take_word("NOT"):
            in_title, is_excluded = in_title or bool(title), is_excluded != (not title)
        node: Node | None = None
        if self._take("open"):
            node = self.sequence(depth + 1, in_title)
        elif token := self._take("phrase"):
            node = self._phrase(token, in_title)
        elif (
            self._tokens and self._tokens[-1][0] not in _OPERATORS and (token := self._take("word"))
        ):
            node = self._word(token, in_title)
        return Group("not", (node,)) if node and is_excluded else node

    def _phrase(self, token: re.Match[str], in_title: bool) -> Node | None:
        found = _IN_PHRASE.finditer(self._text, *token.span("phrase"))
        words = tuple(Typed(each["word"], _MODES[each["mode"]], each.span()) for each in found)
        if (distance := int(token["distance"] or 0)) > MAX_DISTANCE:
            raise BadQuery(f"Words can be asked to be up to {MAX_DISTANCE} apart. Give fewer.")
        return Words(words, True, distance, in_title) if words else None

    def _word(self, token: re.Match[str], in_title: bool) -> Node:
        mode, forms = _MODES[token["mode"]], list(FORM.finditer(self._text, *token.span("word")))
        if len(forms) > 1:
            return Words(tuple(Typed(f[0], mode, f.span()) for f in forms), True, 0, in_title)
        if token["star"] and len(token["word"]) < SHORTEST_PREFIX:
            raise BadQuery(f"{token[0]} would match too many words. Give two letters or more.")
        typed = Typed(token["word"], "prefix" if token["star"] else mode, token.span())
        return Words((typed,), in_title=in_title)

    def _take(self, kind: str) -> re.Match[str] | None:
        return self._tokens.pop() if self._tokens and self._tokens[-1][kind] is not None else None

    def _take_word(self, operator: str) -> bool:
        return bool(self._tokens and self._tokens[-1][0] == operator and self._tokens.pop())
