"""A set of strings that takes 12 bytes for each."""

from collections import defaultdict

from xxhash import xxh3_128_digest

_KEY_SIZE = 12


class SeenKeys:
    def __init__(self) -> None:
        # A set of Python objects would take eight times the memory.
        self._buckets: defaultdict[bytes, bytearray] = defaultdict(bytearray)

    def add(self, key: str) -> bool:
        """Whether it was there already."""
        digest = xxh3_128_digest(key.encode(errors="surrogatepass"))
        bucket = self._buckets[digest[-2:]]
        if digest[:_KEY_SIZE] in bucket:
            return True
        bucket += digest[:_KEY_SIZE]
        return False
