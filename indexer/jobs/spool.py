"""Keeps a stream in a temporary file, so that a job can go through a pipe's content twice."""

import pickle
import weakref
from collections.abc import Iterator, Sequence
from tempfile import SpooledTemporaryFile
from threading import Lock
from typing import Generic, TypeVar

Item = TypeVar("Item")

_IN_MEMORY = 32 * 2**20


class Spool(Generic[Item]):
    """Add every batch, and then read them as often as needed, from any thread."""

    def __init__(self) -> None:
        # The file has no name, so nothing but this process can write what is unpickled from it.
        self._file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._starts: list[int] = []
        self._reading = Lock()
        self.size = 0

    def add(self, batch: Sequence[Item]) -> None:
        if batch:
            self._starts.append(self._file.tell())
            pickle.dump(batch, self._file)
            self.size += len(batch)

    def parts(self, first_bytes: int, later_bytes: int) -> list[slice]:
        """For `batches`. There is at least one."""
        numbers = [max((start - first_bytes) // later_bytes, -1) for start in self._starts]
        edges = [at for at in range(1, len(numbers)) if numbers[at] != numbers[at - 1]]
        return list(map(slice, [0, *edges], [*edges, None]))

    def batches(self, part: slice = slice(None)) -> Iterator[Sequence[Item]]:
        for start in self._starts[part]:
            with self._reading:
                self._file.seek(start)
                batch = pickle.load(self._file)
            yield batch

    def __iter__(self) -> Iterator[Item]:
        return (item for batch in self.batches() for item in batch)

    def close(self) -> None:
        """Frees its room now, and not only once nothing refers to it."""
        self._file.close()
