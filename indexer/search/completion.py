"""Completes the word that is being typed, from the archives' vocabularies."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from rootdex.analysis.language import Language
from rootdex.analysis.text.forms import as_typed, lower, lower_cases, stands_for, words_in
from rootdex.indexer.schema.fields import AS_WRITTEN
from rootdex.indexer.search.arguments import BadQuery, as_size
from rootdex.indexer.search.lookup import Lookup
from rootdex.indexer.search.matching import Matcher
from rootdex.indexer.search.names import Usage, is_capitalised
from rootdex.indexer.search.query import Query, any_of
from rootdex.indexer.search.searchable import Searchable
from rootdex.indexer.storage.filing import PREFIX_LENGTH
from rootdex.indexer.storage.vocabulary import Entry

MAX_COMPLETIONS = 50
# Fewer letters would need hundreds of the vocabulary's buckets.
_LAST_WORD = re.compile(rf"(?<![\w'’])[^\W_]{{{PREFIX_LENGTH - 1},}}+\Z")
_FAR_RARER = 20
_SPARE = 12  # words, since the order by articles is not the vocabulary's
_BESIDE_SLIPS = 100  # beside a word of this many articles, one of a single article is left out
_OPERATORS = ("AND", "NOT")
_OPEN_OPERATOR = re.compile(r"-?\b(?:(?i:title)|name|root):\Z")


def completions(archives: Sequence[Searchable], text: str, size: int) -> list[str]:
    """Whole queries, those with most articles first. All forms of a word make one."""
    if as_size("size", size) > MAX_COMPLETIONS:
        raise BadQuery(f"There are up to {MAX_COMPLETIONS} completions. Ask for fewer.")
    text = Query(text).text
    if not (last := _LAST_WORD.search(text)) or last[0] in _OPERATORS:
        return []
    before = text[: last.start()]
    together: Counter[str] = Counter()
    alone: Counter[str] = Counter()
    for searchable in (each for each in archives if each.by_forms):
        for word, with_others, in_all in _counted(searchable, before, last[0], size):
            together[word] += with_others
            alone[word] += in_all
    # The vocabulary also has the words of deleted articles, and every slip that was ever printed.
    kept = [word for word, count in alone.items() if count > (max(alone.values()) > _BESIDE_SLIPS)]
    kept.sort(key=lambda word: (-together[word], -alone[word], word))
    return [before + word for word in kept[:size]]


def _counted(
    searchable: Searchable, before: str, start: str, size: int
) -> Iterator[tuple[str, int, int]]:
    """Each word with its number of articles that match what is `before` it, and of all."""
    recent, fields = searchable.recent_writes(), searchable.store.metadata.fields
    lookup = searchable.lookup(recent)
    if not (words := _commonest(lookup, start)[: size + _SPARE]):
        return
    paths = [f"{path}.{AS_WRITTEN}" for path in (fields.title, fields.text) if path]
    each = [
        any_of([fields.within(p, {"terms": {p: sorted({e.form for e in word})}}) for p in paths])
        for word in words
    ]
    others = Matcher(searchable, Query(_OPEN_OPERATOR.sub("", before)), lambda: recent).clause()
    counted = {"filters": {"filters": each}, "aggs": {"together": {"filter": others}}}
    body = {"query": any_of(each), "size": 0, "aggs": {"each": counted}}
    buckets = searchable.store.ask("_search", body)["aggregations"]["each"]["buckets"]
    for word, found in zip(words, buckets, strict=True):
        yield _usual(lookup.language, word), found["together"]["doc_count"], found["doc_count"]


def _commonest(lookup: Lookup, start: str) -> list[list[Entry]]:
    """The forms that start so, by root."""
    language = lookup.language
    by_root: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
    for word in words_in(language, start)[-1:]:
        cases = lower_cases(language, word.spelling)
        for entry in lookup.starting_with(word.spelling):
            key = lower(language, entry.spelling)
            is_meant = any(stands_for(language, case, key[: len(case)]) for case in cases)
            if is_meant and key not in language.stop_words:
                by_root[entry.roots[:1] or (key,)].append(entry)
    return sorted(by_root.values(), key=lambda each: (-Usage.of(each).total, min(each)))


def _usual(language: Language, entries: list[Entry]) -> str:
    """Its shortest spelling that is not a rarity, in the case that it has in mid-sentence."""
    counts: Counter[str] = Counter()
    for entry in entries:
        counts[lower(language, entry.spelling)] += entry.total
    least = max(counts.values()) / _FAR_RARER
    key = min((w for w in counts if counts[w] >= least), key=lambda w: (len(w), -counts[w], w))
    ways: Counter[str] = Counter()
    for entry in (each for each in entries if lower(language, each.spelling) == key):
        ways[_written(language, entry)] += (
            entry.mid_sentence if is_capitalised(entry) else entry.total
        )
    return max(ways, key=lambda spelling: (ways[spelling], spelling))


def _written(language: Language, entry: Entry) -> str:
    """With the accents that its spelling lacks."""
    start = as_typed(entry.form)[: len(entry.spelling)]
    is_whole = [word.spelling for word in words_in(language, start)] == [entry.spelling]
    return start if is_whole else entry.spelling
