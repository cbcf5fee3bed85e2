"""Reads the user's word lists, and other files of plain lines."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rootdex.analysis.word_lists import WordLists


def read_lines(path: str | Path, language: str | None = None) -> Iterator[str]:
    """The lines of a file or of `-`, without their line ends."""
    with sys.stdin.buffer if path == "-" else Path(path).open("rb") as stream:
        for line in stream:
            yield line.decode("utf-8-sig", "replace").rstrip("\r\n")


def read_word_lists(
    language: str, stop_file: Path | None, protected_file: Path | None, overrides_file: Path | None
) -> "WordLists":
    from rootdex.analysis.word_lists import WordLists

    def entries(path: Path | None) -> list[str]:
        lines = read_lines(path, language) if path else ()
        return [entry for line in lines if (entry := line.partition("#")[0].strip())]

    pairs = (entry.partition("=>") for entry in entries(overrides_file))
    overrides = {word.strip(): root.strip() for word, _, root in pairs}
    return WordLists.of(language, entries(stop_file), entries(protected_file), overrides)
