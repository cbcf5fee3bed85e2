"""Reads the user's word lists, and other files of plain lines."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.readers import limits, packing
from rootdex.indexer.readers.options import ReadOptions
from rootdex.indexer.readers.sources import Unread, check_paths, open_sources

if TYPE_CHECKING:
    from rootdex.analysis.word_lists import WordLists

Entries = Iterable[tuple[str, str]]
"""Each as it was typed, after where that was."""

_SEPARATOR = re.compile(r"[,;\t]")


def read_lines(path: str | Path, language: str | None = None) -> Iterator[str]:
    """The lines of a file or of `-`, without their ends. Those of a pipe are given as they come."""
    check_paths([path])
    if str(path) != "-" and Path(path).is_dir():
        raise RootdexError(f"{path} is a folder. Name a file.")
    for source in open_sources([path], ReadOptions(language)):
        if isinstance(source, Unread):
            if source.fault:
                raise RootdexError(f"{source.name}: {source.fault}")
            continue
        try:
            for number, line in enumerate(source.text.lines(), 1):
                if line is None:
                    raise RootdexError(
                        f"{source.name}, line {number}: The line is over "
                        f"{limits.RECORD_SIZE // limits.MEGABYTE} MB. Split it."
                    )
                yield line.removesuffix("\n")
        except packing.FILE_FAULTS as error:
            raise RootdexError(f"{source.name}: {packing.explain(error)}") from error


def read_word_lists(
    language: str, stop_file: Path | None, protected_file: Path | None, overrides_file: Path | None
) -> "WordLists":
    files = (stop_file, protected_file, overrides_file)
    return parse_word_lists(language, *(_entries(path, language) for path in files))


def parse_word_lists(
    language: str, stop: Entries = (), protected: Entries = (), overrides: Entries = ()
) -> "WordLists":
    from rootdex.analysis.word_lists import WordLists

    stop_words, protected_words = (
        [word for place, entry in entries for word in _words(place, entry, language)]
        for entries in (stop, protected)
    )
    roots: dict[str, str] = {}
    for place, entry in overrides:
        left, arrow, right = entry.partition("=>")
        words, targets = _words(place, left, language), _words(place, right, language)
        if not arrow and len(words) == 2:
            targets = [words.pop()]
        if not words or len(targets) != 1:
            raise RootdexError(f"{place}: {entry!r} is not of the form `word => root`. Fix it.")
        for word in words:
            if roots.setdefault(word, targets[0]) != targets[0]:
                raise RootdexError(
                    f"{place}: {word!r} already has the root {roots[word]!r}. Keep one of the two."
                )
    return WordLists.of(language, stop_words, protected_words, roots)


def _entries(path: Path | None, language: str) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(read_lines(path, language) if path else (), 1):
        if entry := line.partition("#")[0].strip():
            if "\0" in entry:
                raise RootdexError(f"{path} is not text. Save it as .txt, with one entry a line.")
            yield f"{path}, line {number}", entry


def _words(place: str, entry: str, language: str) -> list[str]:
    """Normalised one by one, so that a fault is reported with its line."""
    from rootdex.analysis.word_lists import WordLists

    typed = filter(None, (word.strip(' "') for word in _SEPARATOR.split(entry)))
    try:
        return [WordLists.of(language, [word]).stop[0] for word in typed]
    except RootdexError as error:
        raise RootdexError(f"{place}: {error}") from error
