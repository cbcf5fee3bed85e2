"""Remembers every id that was read, in 16 bytes each."""

from collections import defaultdict

from xxhash import xxh3_128_digest

_KEY_SIZE, _MARK_SIZE = 10, 6


class SeenIds:
    def __init__(self) -> None:
        # A set of Python objects would take eight times the memory.
        self._buckets: defaultdict[bytes, bytearray] = defaultdict(bytearray)

    def add(self, article_id: str, content_hash: int) -> bool | None:
        """None for a new id. Otherwise, whether it first came with the same content."""
        digest = xxh3_128_digest(article_id.encode())
        bucket, key = self._buckets[digest[-2:]], digest[:_KEY_SIZE]
        mark = (content_hash % 256**_MARK_SIZE).to_bytes(_MARK_SIZE)
        if (at := bucket.find(key)) < 0:
            bucket += key + mark
            return None
        return bucket.startswith(mark, at + _KEY_SIZE)
