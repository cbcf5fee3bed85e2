"""A strategy's morphology as stock filters: a table of words, then stems and endings."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import islice
from typing import TypeVar, cast

import orjson

from rootdex.analysis.language import Language
from rootdex.analysis.runtime.files import cache_folder, read_cached, source_hash, write_cached
from rootdex.analysis.strategies.patterns import ending_pattern, trie_pattern, unlisted_pattern
from rootdex.analysis.strategies.steps import (
    BASES,
    CUTS,
    WORD_CLASSES,
    Filter,
    replacing,
    without_own_letters,
)
from rootdex.analysis.strategies.strategy import Strategy
from rootdex.analysis.word_lists import WordLists

Part = TypeVar("Part")

# No word holds this, so it can stand for the root of a word that is to go.
_DROPPED = "_"
_NUMBER = "[0-9.,]++"
_RULE_BYTES = len('"=>",\n') + 14  # with its indentation
_LEADING_WORDS = 50_000
_MARKED_WORDS = 5000
# So many of the commonest are listed without the language's own letters too: `ogrenci`.
_PLAINLY_TYPED_WORDS, _PLAINLY_TYPED_STEMS = 20_000, 6000
_MAX_WORDS = 400_000  # more than the rules have room for


def lexicon_filters(
    language: Language, strategy: Strategy, vocabulary: Sequence[str], max_bytes: int
) -> list[Filter]:
    """From a word to its root. `vocabulary` has the commonest word first."""
    fold = _folding(language, strategy)
    irregular = _cached(_irregular_roots, language, strategy)
    # Where folding makes two words one, the earlier wins, and so the commonest lead.
    plain = without_own_letters(language, [*vocabulary[:_PLAINLY_TYPED_WORDS], *irregular])
    words = [
        *vocabulary[:_LEADING_WORDS],
        *irregular,
        *plain,
        *vocabulary[_LEADING_WORDS:_MAX_WORDS],
    ]
    others = [word for word in dict.fromkeys(words) if word not in irregular]
    root_of = irregular | dict(
        zip(others, strategy.roots(language, others, WordLists()), strict=True)
    )
    roots = list(map(root_of.__getitem__, words))
    if language.common_stems and _is_lean(strategy):
        fallback = _fallback(language, strategy, frozenset(roots))
    else:
        fallback = _cached(_fallback, language, strategy)
    room = max_bytes - len(orjson.dumps(fallback, option=orjson.OPT_INDENT_2))
    filters = [CUTS[cut].filter(language, number) for cut, number in strategy.early_cuts]
    table = _within(room - _MARKED_WORDS * _RULE_BYTES, zip(fold(words), fold(roots), strict=True))
    # Nearly half of a text is common words that are their own roots, and a set finds those faster.
    marked = list(islice((word for word, root in table.items() if word == root), _MARKED_WORDS))
    if marked:
        filters.append({"type": "keyword_marker", "keywords": marked})
    for word in marked:
        del table[word]
    filters += overriding(table)
    filters.append(
        {"type": "condition", "script": {"source": "!token.isKeyword()"}, "filter": fallback}
    )
    if strategy.word_classes:
        filters.append({"type": "stop", "stopwords": [_DROPPED]})
    return filters


def overriding(roots: Mapping[str, str]) -> list[Filter]:
    """A filter that gives words their roots and spares them later stemming; none for no words."""
    words_of = defaultdict(list)
    for word, root in roots.items():
        if "," not in word:  # the rule syntax has no escape for it
            words_of[root or _DROPPED].append(word)
    rules = [f"{','.join(words)}=>{root}" for root, words in words_of.items()]
    return [{"type": "stemmer_override", "rules": rules}] if rules else []


def _within(room: int, pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """As many of the first pairs as the rules can hold. A word keeps its first root."""
    table: dict[str, str] = {}
    roots: set[str] = set()
    for word, root in pairs:
        if word in table:
            continue
        room -= len(word.encode()) + 1
        if root not in roots:
            roots.add(root)
            room -= len(root.encode()) + _RULE_BYTES
        if room < 0:
            break
        table[word] = root
    return table


def _is_lean(strategy: Strategy) -> bool:
    """Whether a far smaller regex does as well."""
    return BASES[strategy.base].prefers_common and not strategy.word_classes


def _folding(language: Language, strategy: Strategy) -> Callable[[list[str]], list[str]]:
    return partial(replace(strategy, cuts=strategy.early_cuts).cut, language)


@lru_cache(maxsize=8)
def _cached(
    make: Callable[[Language, Strategy], Part], language: Language, strategy: Strategy
) -> Part:
    """What no archive has a say in is kept on disk, since it can take longer than all the rest."""
    name = f"{language.code}-{strategy.name}{make.__name__}-{source_hash()}"
    path = cache_folder() / "analyzers" / name
    if (data := read_cached(path)) is None:
        write_cached(path, data := orjson.dumps(make(language, strategy)))
    return cast(Part, orjson.loads(data))


def _irregular_roots(language: Language, strategy: Strategy) -> dict[str, str]:
    words = language.morphology().irregular_words()
    return dict(zip(words, strategy.roots(language, words, WordLists()), strict=True))


@lru_cache(maxsize=4)
def _fallback(
    language: Language, strategy: Strategy, used: frozenset[str] = frozenset()
) -> list[Filter]:
    """For words outside the table. A rare stem is listed only if its root is among the `used`."""
    morphology, fold = language.morphology(), _folding(language, strategy)
    kept = WORD_CLASSES[strategy.word_classes] if strategy.word_classes else None
    common = language.common_stems if _is_lean(strategy) else None
    stems = {
        stem: reading.root if kept is None or reading.word_class in kept else ""
        for rank, (stem, reading) in enumerate(morphology.stems().items())
        if common is None or rank < common or reading.root in used
    }
    folded = fold(list(stems))
    root_of = dict(zip(folded[::-1], fold(list(stems.values()))[::-1], strict=True))
    leading = folded[:_PLAINLY_TYPED_STEMS]
    plain = zip(without_own_letters(language, leading), leading, strict=True)
    root_of = {typed: root_of[stem] for typed, stem in reversed(list(plain))} | root_of
    ending = ending_pattern(language, by_start=_is_lean(strategy))

    if own_filters := BASES[strategy.base].filters:
        # The base needs no lexicon, so the stems only say which words to drop.
        dropped = trie_pattern(stem for stem, root in root_of.items() if not root)
        return [_once(f"^(?:{dropped}|{_NUMBER}){ending}$", _DROPPED), *own_filters(language)]
    stem = trie_pattern(root_of, shortest_first=BASES[strategy.base].prefers_short)
    filters = [_once(f"^(?:({stem}|{_NUMBER}){ending}|{unlisted_pattern(language)})$", "$1$2")]
    if kept:
        filters.append(_once(f"^{_NUMBER}$", _DROPPED))
    return filters + overriding({stem: root for stem, root in root_of.items() if stem != root})


def _once(pattern: str, replacement: str) -> Filter:
    return replacing(pattern, replacement) | {"all": False}
