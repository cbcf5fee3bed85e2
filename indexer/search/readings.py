"""What a typed word is taken as, and which of the archive's forms that means."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Literal

from rootdex.analysis.language import Language
from rootdex.analysis.text.alphabet import alphabet_of, has_dotless_i
from rootdex.analysis.text.forms import (
    Word,
    as_typed,
    folded,
    lower,
    lower_cases,
    stands_for,
    words_in,
)
from rootdex.indexer.search.lookup import Lookup
from rootdex.indexer.search.names import Names, Place, Usage, is_acronym, is_capitalised
from rootdex.indexer.search.syntax import Mode
from rootdex.indexer.storage.vocabulary import Entry

Kind = Literal["root", "name", "exact", "prefix", "stop word"]

# A spelling that is this much rarer than another is taken as a careless way to write it.
_CARELESS = 5
_FAR_RARER = 20


@dataclass(frozen=True)
class Reading:
    kind: Kind
    label: str
    spelling: str
    """The word with the letters that it was taken to have."""
    entries: frozenset[Entry] = frozenset()
    pattern: str | None = None
    """For a prefix: a regex of further forms, which Python and the engine read alike."""
    others: tuple[tuple["Reading", str], ...] = field(default=(), compare=False)
    """What else it could be, each with what to type for that."""

    @cached_property
    def forms(self) -> frozenset[str]:
        return frozenset(entry.form for entry in self.entries)

    @cached_property
    def visible_forms(self) -> frozenset[str]:
        return frozenset(map(as_typed, self.forms))

    @property
    def occurrences(self) -> int:
        return Usage.of(self.entries).total


class Reader:
    def __init__(self, lookup: Lookup) -> None:
        self._lookup, self._language = lookup, lookup.language
        self._analyzer = lookup.analyzer
        self._fixed = self._analyzer.word_lists.roots()
        self._names = Names(lookup)
        self._roots, self._rooted = cache(self._roots_of), cache(self._entries_of)
        self._root = cache(self._as_root)

    def read(self, word: Word, mode: Mode, place: Place = "other") -> Reading:
        if mode == "name":
            return self._name(word, self._any_name(word))
        if mode == "root":
            return self._root(word)
        spellings = self._spellings(word)
        meant, *choices = (self._either(each, place) for each in spellings)
        others = [*meant.others, *((each, each.spelling) for each in choices)]
        others += self._accent_twin(spellings[0])
        distinct = {(each.kind, each.label): (each, typed) for each, typed in reversed(others)}
        distinct.pop((meant.kind, meant.label), None)
        offered = [
            pair
            for pair in reversed(distinct.values())
            if pair[0].entries not in (meant.entries, frozenset())
        ]
        return replace(meant, others=tuple(offered))

    def exact(self, form: str) -> Reading:
        spelling, typed = words_in(self._language, form)[-1].spelling, as_typed(form)
        entries = (
            entry
            for entry in self._lookup.spelled_like(spelling)
            if typed in (as_typed(entry.form), *as_typed(entry.form).split("-"))
        )
        return Reading("exact", form, form, frozenset(entries))

    def prefix(self, form: str) -> Reading:
        """Forms that start so, and those whose root does: `kitap*` finds `kitabı`."""
        start = lower(self._language, words_in(self._language, form)[-1].spelling)
        entries = (
            entry
            for root in {r for each in self._lookup.starting_with(start) for r in each.roots}
            | {start}
            if stands_for(self._language, start, root[: len(start)])
            for entry in self._lookup.with_root(root)
        )
        dotted = lower(self._language, as_typed(form).replace("I", "i"))
        pattern = "".join(_ways_to_write(self._language, letter) for letter in dotted) + ".*"
        return Reading("prefix", f"{form}*", start, frozenset(entries), pattern)

    def is_stop_word(self, reading: Reading) -> bool:
        language, key = self._language, lower(self._language, reading.spelling)
        is_dropped = not any(terms[0] for terms in self._analyzer.word_terms([key]))
        is_listed = (
            key in language.stop_words
            and key not in language.number_words | language.question_words
        )
        return reading.kind == "root" and (is_listed or is_dropped)

    def is_function_word(self, reading: Reading) -> bool:
        key = lower(self._language, reading.spelling)
        is_listed = not self._language.stop_words.isdisjoint({key, self._names.closed_root(key)})
        return reading.kind == "root" and is_listed and key not in self._language.number_words

    def _either(self, word: Word, place: Place) -> Reading:
        """As a common word or as a name, with the other on offer."""
        key, root = lower(self._language, word.spelling), self._root(word)
        if key in self._fixed:
            return root
        common = self._rooted(word)
        if word.head or (not word.is_coined and self._names.is_only_a_name(key, common)):
            # No common word is spelled so, and so case tells nothing apart.
            entries = root.entries | {*self._any_name(word), *self._careless_twins(word)}
            capitalised = Usage.of(filter(is_capitalised, entries)).total
            is_name = capitalised * 2 > Usage.of(entries).total if entries else is_capitalised(word)
            return self._name(word, entries) if is_name else replace(root, entries=entries)
        if (forms := self._names.meant(word, common, place)) is not None:
            # Typed without a capital, it still finds the very word that was typed.
            typed = [] if is_capitalised(word) else self._lookup.spelled(word.spelling)
            name = self._name(word, [*forms, *typed])
            return replace(name, others=((root, f"root:{key}"),))
        name = self._name(word, self._any_name(word))
        usage = Usage.of(name.entries)
        if usage.alone * 10 > max(usage.total, root.occurrences / 5):
            return replace(root, others=((name, f"name:{name.label}"),))
        return root

    def _any_name(self, word: Word) -> list[Entry]:
        return (
            self._names.acronyms(word)
            if is_acronym(word) and self._is_common(word)
            else self._names.family(word)
        )

    def _is_common(self, word: Word) -> bool:
        key = lower(self._language, word.spelling)
        return not self._names.is_only_a_name(key, self._rooted(word))

    def _entries_of(self, word: Word) -> list[Entry]:
        """The circumflex is often left out, so `hakim` finds `hâkim`, though not the other way."""
        roots = self._roots(word)
        if not word.is_accented:
            roots = tuple({*roots, *self._roots(word._replace(is_accented=True))})
        return [entry for root in roots for entry in self._lookup.with_root(root)]

    def _roots_of(self, word: Word) -> tuple[str, ...]:
        """An accent counts only where the archive writes it."""
        (roots,) = self._analyzer.roots_of([word])
        if word.is_accented and not any(map(self._lookup.with_root, roots)):
            (roots,) = self._analyzer.roots_of([word._replace(is_accented=False)])
        return roots

    def _as_root(self, word: Word) -> Reading:
        roots, found = self._roots(word), self._rooted(word)
        strays = (
            self._names.strays(found) if self._is_common(word) and not word.is_coined else set()
        )
        kept = (
            e for e in found if e not in strays or lower(self._language, e.spelling) in self._fixed
        )
        return Reading("root", ", ".join(roots), word.spelling, frozenset(kept))

    def _name(self, word: Word, entries: Iterable[Entry]) -> Reading:
        """Its label is its shortest spelling that is not a rarity."""
        found = frozenset(entries)
        counts: Counter[str] = Counter()
        for entry in filter(is_capitalised, found):
            counts[entry.form if entry.is_coined and not entry.has_ending else entry.spelling] += (
                entry.total
            )
        usual = [name for name in counts if counts[name] * _FAR_RARER >= max(counts.values())]
        label = min(usual, key=lambda name: (len(name), -counts[name], name), default=word.spelling)
        return Reading("name", label, word.spelling, found)

    def _spellings(self, word: Word) -> list[Word]:
        """The word with each set of letters that it may stand for, the one that is meant first."""
        language, cases = self._language, lower_cases(self._language, word.spelling)
        key = lower(language, word.spelling)
        counts: Counter[str] = Counter()
        for entry in self._lookup.spelled_like(word.spelling):
            written = lower(language, entry.spelling)
            if cases & lower_cases(language, entry.spelling) and "I" not in word.spelling:
                counts[key] += entry.total
            elif any(stands_for(language, case, written) for case in cases):
                counts[written] += entry.total
        others = [
            each
            for each, _ in sorted(counts.most_common(), key=lambda p: (-p[1], p[0]))
            if each != key
        ]
        is_other = bool(others) and self._stands_for_other(key, counts[key], counts[others[0]])
        ordered = [others[0], key, *others[1:]] if is_other else [key, *others]
        return [
            word._replace(spelling=_cased_like(language, word.spelling, each)) for each in ordered
        ]

    def _stands_for_other(self, key: str, own: int, other: int) -> bool:
        root = self._names.common_root(key)
        if root is None or _restores_letters(self._language, key, root):
            return other > own * _CARELESS  # it is no common word as it was typed
        # The grammar can read nearly any letters as a root with endings: `sise` as sis-e.
        return root != key and other > (
            own * _FAR_RARER if own else bool(self._lookup.with_root(root))
        )

    def _careless_twins(self, word: Word) -> list[Entry]:
        """`Erdogan` in an article, for Erdoğan."""
        key = lower(self._language, word.spelling)
        twins = [
            entry
            for entry in self._lookup.spelled_like(key)
            if (written := lower(self._language, entry.spelling)) != key
            and stands_for(self._language, written, key)
        ]
        is_rare = Usage.of(twins).total * _CARELESS < Usage.of(self._lookup.spelled(key)).total
        return [*self._lookup.spelled(word.spelling), *(twins if is_rare else ())]

    def _accent_twin(self, word: Word) -> list[tuple[Reading, str]]:
        other = word._replace(is_accented=not word.is_accented)
        is_twin = self._roots(other) != self._roots(word)
        return [(self._root(other), self._root(other).label)] if is_twin else []


def _restores_letters(language: Language, word: str, root: str) -> bool:
    """Whether the grammar found the root by taking a typed letter for another."""
    pairs = zip(word, root, strict=False)
    return any(a != b and folded(language, a) == folded(language, b) for a, b in pairs)


def _cased_like(language: Language, typed: str, letters: str) -> str:
    """`letters` is in lower case."""
    capital = {"i": "İ"} if has_dotless_i(language) else {}
    pairs = zip(typed, letters, strict=False)
    return "".join(capital.get(new, new.upper()) if old.isupper() else new for old, new in pairs)


@cache
def _ways_to_write(language: Language, letter: str) -> str:
    """A class of a regex, so that no typed character is ever syntax."""
    rewrites = alphabet_of(language).rewrites
    known = {letter, letter.upper()[0], *language.own_letters, *language.own_letters.upper(), "İ"}
    ways = (
        each
        for each in known.union(old for old in rewrites if len(old) == 1)
        if each == letter
        or any(
            stands_for(language, letter, case)
            for case in lower_cases(language, rewrites.get(each, each))
        )
    )
    return f"[{''.join(sorted(each if each.isalnum() else re.escape(each) for each in ways))}]"
