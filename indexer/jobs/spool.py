"""Keeps a stream in a temporary file, so that a job can go through a pipe's content twice."""

import pickle
from collections.abc import Iterator, Sequence
from tempfile import SpooledTemporaryFile
from typing import Generic, TypeVar

Item = TypeVar("Item")

_IN_MEMORY = 128 * 2**20


class Spool(Generic[Item]):
    """Add every batch, and then read them as often as needed, one reader at a time."""

    def __init__(self) -> None:
        # The file has no name, so nothing but this process can write what is unpickled from it.
        self._file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        self._batches = self.size = 0

    def add(self, batch: Sequence[Item]) -> None:
        pickle.dump(batch, self._file)
        self._batches += 1
        self.size += len(batch)

    def batches(self) -> Iterator[Sequence[Item]]:
        self._file.seek(0)
        for _ in range(self._batches):
            yield pickle.load(self._file)

    def __iter__(self) -> Iterator[Item]:
        return (item for batch in self.batches() for item in batch)

    def close(self) -> None:
        self._file.close()
