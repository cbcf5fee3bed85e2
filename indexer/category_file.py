"""Reads the file that `--categories` names."""

from pathlib import Path

from rootdex.analysis.errors import RootdexError
from rootdex.classifier.category_list import checked_lines, parse_line
from rootdex.indexer.readers.word_list_files import read_lines


def read_categories(path: str | Path, language: str | None = None) -> tuple[str, ...]:
    """One a line, with any hint words after a colon. A line that starts with # is a comment."""
    lines = []
    for number, written in enumerate(read_lines(path, language), 1):
        # A spreadsheet quotes a line that has a comma, and pads the others.
        line = written.strip().rstrip(",;").replace('"', "").strip()
        if line and not line.startswith("#"):
            try:
                parse_line(line)
            except RootdexError as error:
                raise RootdexError(f"{path}, line {number}: {error}") from error
            lines.append(line)
    try:
        return checked_lines(lines)
    except RootdexError as error:
        raise RootdexError(f"{path}: {error}") from error
