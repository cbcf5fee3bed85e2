"""A set of strings that takes 12 bytes for each, and a bounded amount of memory."""

from collections import defaultdict
from functools import cached_property
from typing import TYPE_CHECKING

from xxhash import xxh3_128_digest

if TYPE_CHECKING:
    from rootdex.indexer.scratch import ScratchTable

_KEY_SIZE = 12
_IN_MEMORY = 2_000_000


class SeenKeys:
    def __init__(self, in_memory: int = _IN_MEMORY) -> None:
        # A set of Python objects would take eight times the memory.
        self._buckets: defaultdict[bytes, bytearray] = defaultdict(bytearray)
        self._room = in_memory

    def add(self, key: str) -> bool:
        """Whether it was there already."""
        digest = xxh3_128_digest(key.encode(errors="surrogatepass"))
        bucket, digest = self._buckets[digest[-2:]], digest[:_KEY_SIZE]
        if digest in bucket:
            return True
        if not self._room:
            return not self._on_disk.run("INSERT OR IGNORE INTO kept VALUES (?)", digest)
        bucket += digest
        self._room -= 1
        return False

    @cached_property
    def _on_disk(self) -> "ScratchTable":
        from rootdex.indexer.scratch import ScratchTable

        return ScratchTable("digest BLOB PRIMARY KEY")
