"""Completes the word that is being typed, from the archives' vocabularies."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from rootdex.analysis.language import Language
from rootdex.analysis.text.forms import folded, lower, stands_for
from rootdex.indexer.schema.fields import AS_WRITTEN
from rootdex.indexer.search.arguments import BadQuery, as_size
from rootdex.indexer.search.names import is_capitalised
from rootdex.indexer.search.query import Query, any_of
from rootdex.indexer.search.searchable import Searchable
from rootdex.indexer.storage.vocabulary import PREFIX_LENGTH, Entry

MAX_COMPLETIONS = 50
# Fewer letters would need hundreds of the vocabulary's buckets.
_LAST_WORD = re.compile(rf"(?<![\w'’])[^\W_]{{{PREFIX_LENGTH - 1},}}+\Z")
_FAR_RARER = 20
_OPERATORS = ("AND", "NOT")


def completions(archives: Sequence[Searchable], text: str, size: int) -> list[str]:
    """Whole queries. A word comes once, in its commonest form, since all forms find the same."""
    if as_size("size", size) > MAX_COMPLETIONS:
        raise BadQuery(f"There are up to {MAX_COMPLETIONS} completions. Ask for fewer.")
    text = Query(text).text
    if not (last := _LAST_WORD.search(text)) or last[0] in _OPERATORS:
        return []
    counts: Counter[str] = Counter()
    for searchable in archives:
        counts.update(_words(searchable, last[0], size) if searchable.by_forms else {})
    commonest = sorted(counts, key=lambda word: (-counts[word], word))
    return [text[: last.start()] + word for word in commonest[:size]]


def _words(searchable: Searchable, start: str, size: int) -> dict[str, int]:
    """With their numbers of articles. The vocabulary also has the words of deleted ones."""
    lookup, store = searchable.lookup(), searchable.store
    language, fields = lookup.language, store.metadata.fields
    typed = lower(language, start.replace("I", "i"))
    by_root: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
    for entry in lookup.starting_with(start):
        key = lower(language, entry.spelling)
        if key not in language.stop_words and stands_for(language, typed, key[: len(typed)]):
            by_root[entry.roots[:1] or (folded(language, key),)].append(entry)
    words = sorted(by_root.values(), key=lambda each: (-sum(e.total for e in each), min(each)))
    del words[2 * size :]
    if not words:
        return {}
    paths = [f"{path}.{AS_WRITTEN}" for path in (fields.title, fields.text) if path]
    each = [
        any_of([fields.within(p, {"terms": {p: sorted({e.form for e in word})}}) for p in paths])
        for word in words
    ]
    body = {"query": any_of(each), "size": 0, "aggs": {"each": {"filters": {"filters": each}}}}
    buckets = store.ask("_search", body)["aggregations"]["each"]["buckets"]
    pairs = zip(words, buckets, strict=True)
    return {
        _usual(language, word): found["doc_count"] for word, found in pairs if found["doc_count"]
    }


def _usual(language: Language, entries: list[Entry]) -> str:
    """Its shortest spelling that is not a rarity, in the case that it has in mid-sentence."""
    counts: Counter[str] = Counter()
    cases: dict[str, Counter[str]] = defaultdict(Counter)
    for entry in entries:
        key = lower(language, entry.spelling)
        counts[key] += entry.total
        cases[key][entry.spelling] += entry.mid_sentence if is_capitalised(entry) else entry.total
    usual = [word for word in counts if counts[word] * _FAR_RARER >= max(counts.values())]
    ways = cases[min(usual, key=lambda word: (len(word), -counts[word], word))]
    return max(ways, key=lambda spelling: (ways[spelling], spelling))
