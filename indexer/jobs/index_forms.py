"""Files the input's forms ahead of its articles, so that a killed run leaves none unfindable."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from rootdex.indexer.jobs.admission import Admitted
from rootdex.indexer.jobs.spool import Spool
from rootdex.indexer.storage.store import Store
from rootdex.indexer.storage.vocabulary import StoredVocabulary
from rootdex.indexer.threads import map_ahead

# Each flush rewrites most of the vocabulary. The first is small, to give the cluster work early.
_FIRST_BYTES, _BYTES_A_FLUSH = 12_000_000, 100_000_000


class FormsAhead:
    """Starts on the first batches at once, even while the archive is yet to be made."""

    def __init__(self, store: Store, spool: Spool[Admitted]) -> None:
        self._planned, self._spool = store.metadata, spool
        self._parts = spool.parts(_FIRST_BYTES, _BYTES_A_FLUSH)
        self._background = ThreadPoolExecutor(1)
        self._started = self._background.submit(self._start, store)

    @property
    def is_large(self) -> bool:
        return len(self._parts) > 1

    def batches(self, store: Store) -> Iterator[Sequence[Admitted]]:
        """Each once the vocabulary has its forms."""
        vocabulary = self._started.result()
        if store.metadata.uid != self._planned.uid:  # another run made the archive first
            vocabulary = self._start(store)

        def learn(part: slice) -> slice:
            if part.start:
                self._count(vocabulary, part)
            vocabulary.flush()
            return part

        for part in map_ahead(learn, self._parts, threads=1):
            yield from self._spool.batches(part)

    def close(self) -> None:
        self._background.shutdown()

    def _start(self, store: Store) -> StoredVocabulary:
        vocabulary = StoredVocabulary(store)
        self._count(vocabulary, self._parts[0])
        vocabulary.prepare()
        return vocabulary

    def _count(self, vocabulary: StoredVocabulary, part: slice) -> None:
        for batch in self._spool.batches(part):
            vocabulary.count([each.article for each in batch if each.has_new_text])
