"""The engines' bulk files, in which a line that names an action goes before each document."""

from collections.abc import Iterator
from typing import Any

from rootdex.indexer.readers.records import Record

_ACTIONS = ("index", "create", "update", "delete")
_NO_DOCUMENT = "The action has no document after it, so the file may be cut short. Check its end."


def without_actions(records: Iterator[Record]) -> Iterator[Record]:
    """Other JSON records pass as they are."""
    for record in records:
        if len(record.fields) != 1 or not _is_action(record.fields):
            yield record
            continue
        ((action, details),) = record.fields.items()
        identity = {"id": details["_id"]} if "_id" in details else {}
        if action == "delete":
            yield Record(record.line, identity, withdrawal="for now")
        elif (document := next(records, None)) is None:
            yield Record(record.line, record.fields, _NO_DOCUMENT)
        else:
            if not document.fault:
                given = document.fields.get("doc") if action == "update" else document.fields
                document.fields = (given if type(given) is dict else document.fields) | identity
            document.is_revision, document.is_partial = True, action == "update"
            yield document


def _is_action(fields: dict[str, Any]) -> bool:
    return any(type(fields.get(action)) is dict for action in _ACTIONS)
