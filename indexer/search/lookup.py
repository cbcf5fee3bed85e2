"""The part of an archive's vocabulary that one search needs, fetched as it is asked for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from string import ascii_lowercase

import orjson

from rootdex.analysis.analyzer import Analyzer
from rootdex.analysis.form_counts import count_forms
from rootdex.analysis.text.forms import folded, lower_cases
from rootdex.indexer.storage.vocabulary import (
    PREFIX_LENGTH,
    Entry,
    StoredVocabulary,
    bucket_of,
    entries_of,
    filed,
    parsed,
)


class Lookup:
    """For one thread. With nothing `stored`, it knows only what it is given to `learn`."""

    def __init__(self, analyzer: Analyzer, stored: StoredVocabulary | None) -> None:
        self.analyzer, self.language = analyzer, analyzer.language
        self._stored = stored
        self._rows: dict[int, str] = {}
        self._learned: dict[int, list[Entry]] = defaultdict(list)
        self._known: set[str] = set()

    def fetch(self, words: Iterable[str]) -> None:
        """One request for what would otherwise be one each."""
        missing = {bucket_of(folded(self.language, word)) for word in words} - self._rows.keys()
        self._rows |= self._stored.read(missing) if self._stored else dict.fromkeys(missing, "{}")

    def spelled_like(self, word: str) -> list[Entry]:
        """The same but for case and the language's own letters."""
        plain = folded(self.language, word)
        return [entry for entry in self._bucket(word) if entry.folded == plain]

    def spelled(self, word: str) -> list[Entry]:
        """The same but for case."""
        cases = lower_cases(self.language, word)
        alike = self.spelled_like(word)
        return [each for each in alike if cases & lower_cases(self.language, each.spelling)]

    def with_root(self, root: str) -> list[Entry]:
        return [entry for entry in self._bucket(root) if root in entry.roots]

    def starting_with(self, start: str) -> list[Entry]:
        """Regardless of case and own letters. A start of two letters finds only itself."""
        plain = folded(self.language, start)
        starts = [plain]
        if len(plain) == PREFIX_LENGTH - 1:
            starts += [plain + letter for letter in ascii_lowercase]
        self.fetch(starts)
        found = (e for each in starts for e in self._bucket(each) if e.folded.startswith(plain))
        return list(dict.fromkeys(found))

    def near(self, starts: Sequence[str], length: int, slack: int) -> Iterator[str]:
        """The folded words of about that length in the buckets of `starts`."""
        self.fetch(starts)
        for number in {bucket_of(start) for start in starts}:
            words = (row.partition("\t")[0] for row in orjson.loads(self._rows[number]))
            learned = (entry.folded for entry in self._learned[number])
            yield from (word for word in chain(words, learned) if abs(len(word) - length) <= slack)

    def learn(self, texts: Sequence[str], starts: tuple[str, ...] = ("",)) -> bool:
        """Take in the texts' forms that have such a start, and say whether any was new."""
        counted = {
            form: counts
            for form, counts in count_forms(texts).items()
            if form not in self._known
            and any(part.startswith(starts) for part in folded(self.language, form).split("-"))
        }
        self._known.update(counted)
        is_new = False
        for number, bucket in filed(self.analyzer, counted).items():
            if self._stored is None or number in self._rows:
                stored = {entry.form for entry in parsed(self._rows.get(number, "{}"))}
                new = [entry for entry in entries_of(bucket) if entry.form not in stored]
                self._learned[number] += new
                is_new |= bool(new)
        return is_new

    def _bucket(self, word: str) -> Iterable[Entry]:
        self.fetch([word])
        number = bucket_of(folded(self.language, word))
        return chain(parsed(self._rows[number]), self._learned[number])
