"""What a caller can say about its files, and what it hears of a bad record."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is left as None is worked out from each file."""

    language: str | None = None
    """Its Windows code page serves for files that are not Unicode."""
    encoding: str | None = None
    format: str | None = None
    text_column: str | None = None
    title_column: str | None = None
    category_column: str | None = None
    date_column: str | None = None
    id_column: str | None = None
    url_column: str | None = None
    date_order: str | None = None
    """`dmy` or `mdy`, for dates such as 01/02/2024."""
    keep_repeats: bool = False
    """Give every record, with no check of ids, even one that is unpublished or has no text."""
    id_prefix: str | None = None
    """Put before each id that a file gives, to keep it apart from another file's."""
    summary_column: str | None = None
    tags_column: str | None = None
    unpublished: bool = False
    """Give drafts, private posts and the like too."""
    take_downs: bool = False
    """Give a `Withdrawal` for each post that may have been published and then taken down."""


@dataclass(frozen=True)
class Rejection:
    file: str
    line: int | None
    """The line, row or item where the record starts. None where it is the whole file."""
    reason: str
    record: dict[str, Any] | str | None = None
    """Its fields, or its text where they could not be told apart. None if it could not be read."""

    def __str__(self) -> str:
        place = f"{self.file}, line {self.line}" if self.line else self.file
        return f"{place}: {self.reason}"
