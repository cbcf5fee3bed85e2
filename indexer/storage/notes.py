"""Small named JSON objects that an archive keeps in its side index, such as its synonyms."""

from collections.abc import Callable
from typing import Any

import orjson

from rootdex.indexer.cluster import BulkResult
from rootdex.indexer.storage.conflicts import retry_conflicts
from rootdex.indexer.storage.side_index import SideIndex, replacing_action
from rootdex.indexer.storage.store import Hit, require_accepted

Note = dict[str, Any]


def read_note(side: SideIndex, name: str) -> Note:
    """Empty where there is none."""
    return _content(side.get([identifier := f"{side.uid}-{name}"]).get(identifier))


def change_note(side: SideIndex, name: str, edit: Callable[[Note], Note]) -> None:
    """Apply `edit` to the latest note, again if another writer gets in between."""

    def attempt(ids: list[str]) -> BulkResult:
        read = side.get(ids).get(ids[0])
        if (edited := edit(_content(read))) == _content(read):
            return BulkResult()
        # As a string, so that no key of it can be taken for a field's path.
        return side.write([replacing_action(ids[0], {"note": orjson.dumps(edited).decode()}, read)])

    require_accepted(retry_conflicts([f"{side.uid}-{name}"], attempt))


def _content(hit: Hit | None) -> Note:
    note: Note = orjson.loads(hit["_source"]["note"]) if hit else {}
    return note
