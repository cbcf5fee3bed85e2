"""Which documents a rebuild has copied, and at which sequence number."""

from collections import Counter
from collections.abc import Iterable

from rootdex.indexer.scratch import ScratchTable
from rootdex.indexer.storage.store import Hit

Key = tuple[str, str]
"""An id, and its routing or an empty string."""


def key_of(hit: Hit) -> Key:
    return hit["_id"], hit.get("_routing", "")


class Ledger:
    def __init__(self) -> None:
        columns = "id TEXT, routing TEXT, number INTEGER, term INTEGER, PRIMARY KEY (id, routing)"
        self._table = ScratchTable(columns, "number")

    def __len__(self) -> int:
        return int(*next(self._table.rows("SELECT count(*) FROM kept")))

    def add(self, hits: Iterable[Hit]) -> None:
        self._table.run_for_each("REPLACE INTO kept VALUES (?, ?, ?, ?)", map(_row, hits))

    def has(self, hit: Hit) -> bool:
        """Just as it is now."""
        query = "SELECT 1 FROM kept WHERE id = ? AND routing = ? AND number = ? AND term = ?"
        return bool(list(self._table.rows(query, *_row(hit))))

    def remove(self, keys: Iterable[Key]) -> None:
        self._table.run_for_each("DELETE FROM kept WHERE id = ? AND routing = ?", keys)

    def with_id(self, identifier: str) -> list[Key]:
        return list(self._table.rows("SELECT id, routing FROM kept WHERE id = ?", identifier))

    def highest_number(self) -> int:
        return int(*next(self._table.rows("SELECT coalesce(max(number), 0) FROM kept")))

    def stretch_sizes(self, width: int) -> Counter[int]:
        """A stretch is so many sequence numbers in a row."""
        query = "SELECT number / ? AS stretch, count(*) FROM kept GROUP BY stretch"
        return Counter(dict(self._table.rows(query, width)))

    def in_stretch(self, stretch: int, width: int) -> list[Key]:
        query = "SELECT id, routing FROM kept WHERE number >= ? AND number < ?"
        return list(self._table.rows(query, stretch * width, (stretch + 1) * width))


def _row(hit: Hit) -> tuple[str, str, int, int]:
    return *key_of(hit), hit["_seq_no"], hit["_primary_term"]
