"""The part of an archive's vocabulary that one search needs, fetched as it is asked for."""

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from string import ascii_lowercase
from threading import Lock
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

from rootdex.analysis.analyzer import Analyzer
from rootdex.analysis.form_counts import count_forms
from rootdex.analysis.text.forms import folded, lower_cases
from rootdex.indexer.storage.filing import PREFIX_LENGTH, bucket_of, filed
from rootdex.indexer.storage.vocabulary import Entries, Entry, StoredVocabulary, parsed

Found = TypeVar("Found")

# For all archives together, since a common word's reading holds thousands of forms.
_MOST_REMEMBERED = 5000
_remembered: OrderedDict[Hashable, Any] = OrderedDict()
_remembering = Lock()


class Shared:
    """What searches have learned of a vocabulary, for as long as it does not change."""

    def __init__(self) -> None:
        self.buckets: WeakValueDictionary[int, Entries] = WeakValueDictionary()
        self._token = object()

    def remembered(self, key: Hashable, make: Callable[[], Found]) -> Found:
        key = self._token, key
        with _remembering:
            if key in _remembered:
                _remembered.move_to_end(key)
                return cast(Found, _remembered[key])
        found = make()
        with _remembering:
            _remembered[key] = found
            if len(_remembered) > _MOST_REMEMBERED:
                _remembered.popitem(last=False)
        return found


class Lookup:
    """For one thread. With nothing `stored`, it knows only what it is given to `learn`."""

    def __init__(self, analyzer: Analyzer, stored: StoredVocabulary | None, shared: Shared) -> None:
        self.analyzer, self.language = analyzer, analyzer.language
        self._stored, self._shared = stored, shared
        self.is_sharing = stored is not None
        """To be turned off before it learns anything."""
        self._fetched: dict[int, Entries] = {}
        self._learned: dict[int, list[Entries]] = defaultdict(list)
        self._spelled: dict[str, list[Entry]] = {}

    def remembered(self, key: Hashable, make: Callable[[], Found]) -> Found:
        """For what depends on the vocabulary alone, which other searches may have worked out."""
        return self._shared.remembered(key, make) if self.is_sharing else make()

    def fetch(self, words: Iterable[str]) -> None:
        """One request for what would otherwise be one each."""
        self._fetch({bucket_of(folded(self.language, word)) for word in words})

    def spelled_like(self, word: str) -> list[Entry]:
        """The same but for case and the language's own letters."""
        plain = folded(self.language, word)
        return [entry for each in self._buckets([plain]) for entry in each.spelled(plain)]

    def spelled(self, word: str) -> list[Entry]:
        """The same but for case."""
        if word not in self._spelled:
            cases, alike = lower_cases(self.language, word), self.spelled_like(word)
            self._spelled[word] = [
                e for e in alike if cases & lower_cases(self.language, e.spelling)
            ]
        return list(self._spelled[word])

    def with_root(self, root: str) -> list[Entry]:
        buckets = self._buckets([folded(self.language, root)])
        return [entry for each in buckets for entry in each.with_root(root)]

    def starting_with(self, start: str) -> list[Entry]:
        """Regardless of case and own letters. A start of two letters finds only itself."""
        plain = folded(self.language, start)
        starts = [plain]
        if len(plain) == PREFIX_LENGTH - 1:
            starts += [plain + letter for letter in ascii_lowercase]
        return list(
            {entry for each in self._buckets(starts) for entry in each.starting_with(plain)}
        )

    def words_near(self, starts: Sequence[str]) -> set[str]:
        """The folded words in the buckets of some folded starts."""
        return {word for each in self._buckets(starts) for word in each.words()}

    def learn(self, texts: Sequence[str], starts: tuple[str, ...] = ("",)) -> bool:
        """Take in the texts' forms that have such a start, and say whether any was new."""
        counted = {
            form: counts
            for form, counts in count_forms(texts).items()
            if any(part.startswith(starts) for part in folded(self.language, form).split("-"))
        }
        is_new = False
        for number, bucket in filed(self.analyzer, counted).items():
            if self._stored is None or number in self._fetched:
                known = [self._fetched.get(number, ()), *self._learned[number]]
                if new := {row: n for row, n in bucket.items() if not any(row in k for k in known)}:
                    self._learned[number].append(Entries(new))
                    self._spelled.clear()
                    is_new = True
        return is_new

    def _buckets(self, folded_words: Sequence[str]) -> list[Entries]:
        numbers = set(map(bucket_of, folded_words))
        self._fetch(numbers)
        return [each for n in numbers for each in (self._fetched[n], *self._learned.get(n, ()))]

    def _fetch(self, numbers: set[int]) -> None:
        for number in numbers.difference(self._fetched):
            if (entries := self._shared.buckets.get(number)) is not None:
                self._fetched[number] = entries
        if missing := numbers.difference(self._fetched):
            found = self._stored.read(missing) if self._stored else dict.fromkeys(missing, "{}")
            for number, rows in found.items():
                self._fetched[number] = self._shared.buckets[number] = parsed(rows)
