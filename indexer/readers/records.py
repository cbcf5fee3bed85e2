"""What the reader of a format gives: records, whose columns have no meaning yet."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.readers import limits

# Marks a saved row whose cells may be under the wrong columns, until someone removes it.
UNCHECKED = "rootdex_unchecked"
REJECTS_HEADING = "# rootdex"
TOO_LARGE = f"The record is over {limits.RECORD_SIZE // limits.MEGABYTE} MB. Shorten or split it."
TOO_WIDE = f"The record has over {limits.COLUMNS:,} columns. Keep those that matter."
TOO_DEEP = f"The record is nested more than {limits.NESTING} levels deep. Flatten it."


@dataclass(slots=True)
class Layout:
    """What the columns of some records mean."""

    roles: dict[str, str]
    others: list[str]
    dates: Sequence[str]
    statuses: list[str]
    is_export: bool


@dataclass(slots=True)
class Record:
    line: int | None
    fields: dict[str, Any]
    fault: str = ""
    """Why it cannot be an article."""
    raw: str | None = None
    """The text of a record that has a fault and no fields."""
    sheet: str = ""
    spent: Mapping[str, Any] | None = None
    """The columns that a format's mapping made `fields` from. An option may still name one."""
    unpublished: str = ""
    """Why it is left out, such as `draft` or `attachment`."""
    withdrawal: Literal["", "for now", "final"] = ""
    """Set where it is only a notice that its story is withdrawn."""
    may_be_taken_down: bool = False
    """It is unpublished, but may have been published before its time of `updated`."""
    is_revision: bool = False
    """It may follow an earlier version in its own file."""
    is_partial: bool = False
    guessed_category: bool = False
    layout: Layout | None = None
    """Once conversion has looked it up."""


def mapped(fields: dict[str, Any], columns: Mapping[str, Any], spent: Container[str]) -> Record:
    """The fields that have a value, and the columns that did not go into them."""
    kept = {name: value for name, value in columns.items() if name not in spent}
    given = {name: value for name, value in fields.items() if value or name == "text"}
    return Record(None, kept | given, spent=columns)


class BadRecordError(RootdexError):
    """One record is unusable. The others are not affected."""


class BadFileError(RootdexError):
    """Nothing more can be read from one file."""
