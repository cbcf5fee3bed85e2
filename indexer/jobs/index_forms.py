"""Files the input's forms ahead of its articles, so that a killed run leaves none unfindable."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import pairwise

from rootdex.indexer.jobs.admission import Admitted
from rootdex.indexer.jobs.spool import Spool
from rootdex.indexer.storage.store import Store
from rootdex.indexer.storage.vocabulary import StoredVocabulary

# Each flush rewrites most of the vocabulary. The first is small, to give the cluster work early.
_FIRST_BYTES, _BYTES_A_FLUSH = 12_000_000, 100_000_000


class FormsAhead:
    """Starts on the first batches at once, even while the archive is yet to be made."""

    def __init__(self, store: Store, spool: Spool[Admitted]) -> None:
        self._planned, self._spool = store.metadata, spool
        self._parts = spool.parts(_FIRST_BYTES, _BYTES_A_FLUSH)
        self._background = ThreadPoolExecutor(1)
        self._started = self._background.submit(self._start, store)
        self._begun: Future[StoredVocabulary] | None = None

    @property
    def is_large(self) -> bool:
        return len(self._parts) > 1

    def begin(self, store: Store) -> Future[StoredVocabulary]:
        """Store the first batches' forms, now that the archive is there."""
        self._begun = self._begun or self._background.submit(self._flush_first, store)
        return self._begun

    def batches(self, store: Store) -> Iterator[Sequence[Admitted]]:
        """Each once the vocabulary has its forms."""
        vocabulary = self.begin(store).result()

        def learn(part: slice) -> None:
            self._count(vocabulary, part)
            vocabulary.flush()

        for part, following in pairwise(self._parts):
            learned = self._background.submit(learn, following)
            yield from self._spool.batches(part)
            learned.result()
        yield from self._spool.batches(self._parts[-1])

    def close(self) -> None:
        self._background.shutdown()

    def _start(self, store: Store) -> StoredVocabulary:
        vocabulary = StoredVocabulary(store)
        self._count(vocabulary, self._parts[0])
        vocabulary.prepare()
        return vocabulary

    def _flush_first(self, store: Store) -> StoredVocabulary:
        vocabulary = self._started.result()
        if store.metadata.uid != self._planned.uid:  # another run made the archive first
            vocabulary = self._start(store)
        vocabulary.flush()
        return vocabulary

    def _count(self, vocabulary: StoredVocabulary, part: slice) -> None:
        for batch in self._spool.batches(part):
            vocabulary.count([each.article for each in batch if each.has_new_text])
