"""What the reader of a format gives: records, whose columns have no meaning yet."""

from dataclasses import dataclass
from typing import Any

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.readers import limits

# Marks a saved row whose cells may be under the wrong columns, until someone removes it.
UNCHECKED = "rootdex_unchecked"
REJECTS_HEADING = "# rootdex"
TOO_LARGE = f"The record is over {limits.RECORD_SIZE // limits.MEGABYTE} MB. Shorten or split it."
TOO_WIDE = f"The record has over {limits.COLUMNS:,} columns. Keep those that matter."
TOO_DEEP = f"The record is nested more than {limits.NESTING} levels deep. Flatten it."


@dataclass(slots=True)
class Record:
    line: int | None
    fields: dict[str, Any]
    fault: str = ""
    """Why it cannot be an article."""
    raw: str | None = None
    """The text of a record that has a fault and no fields."""
    sheet: str = ""


class BadRecordError(RootdexError):
    """One record is unusable. The others are not affected."""


class BadFileError(RootdexError):
    """Nothing more can be read from one file."""
