"""Paths to open files, with gzip and zip unpacked."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property, partial
from io import BufferedReader
from pathlib import Path, PurePosixPath
from typing import Any

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.readers import folders, limits, packing
from rootdex.indexer.readers.decoding import Text
from rootdex.indexer.readers.options import ReadOptions
from rootdex.indexer.readers.records import BadFileError

STANDARD_INPUT = "standard input"


@dataclass
class Source:
    """One file, open until the next is asked for."""

    name: str
    """For messages."""
    path: PurePosixPath
    """Below the folder or zip file that the user named."""
    stream: BufferedReader
    options: ReadOptions
    skipped_parts: list[str] = field(default_factory=list)
    """Sheets that hold no articles."""

    @cached_property
    def text(self) -> Text:
        return Text(self.stream, self.options.encoding, self.options.language)


@dataclass
class Unread:
    name: str
    fault: str = ""
    """Empty for a file that is plainly no article, such as a picture in a folder."""


def check_paths(paths: Sequence[str | Path]) -> None:
    if not paths:
        raise RootdexError("No input was given. Name a file or folder, or - for standard input.")
    for path in map(str, paths):
        if path == "-":
            if sys.stdin is None:
                raise RootdexError("Standard input is closed. Name a file in place of -.")
            continue
        if not path or not os.access(path, os.F_OK):
            remedy = "Download it first." if "://" in path else "Check the name."
            raise RootdexError(f"There is no file or folder {folders.spelled(path)!r}. {remedy}")
        if not os.access(path, os.R_OK):
            raise RootdexError(f"Cannot read {folders.spelled(path)}. Check its permissions.")


def open_sources(paths: Sequence[str | Path], options: ReadOptions) -> Iterator[Source | Unread]:
    siblings = folders.are_categories([Path(path) for path in paths if str(path) != "-"])
    for given in paths:
        path = Path(given)
        if str(given) == "-":
            stdin = partial(nullcontext, sys.stdin.buffer)
            yield from _unpacked(STANDARD_INPUT, PurePosixPath(), stdin, options)
            continue
        is_folder = path.is_dir()
        home = path if is_folder else path.parent
        prefix = home.resolve().name if siblings else ""
        for file, inner in folders.walk(path) if is_folder else [(path, path.name)]:
            name = folders.spelled(str(file))
            below = PurePosixPath(folders.spelled(f"{prefix}/{inner}" if prefix else inner))
            if is_folder and folders.is_clutter(below):
                yield Unread(name)
            else:
                yield from _unpacked(name, below, partial(file.open, "rb"), options)


def _unpacked(
    name: str,
    path: PurePosixPath,
    open_file: Callable[[], AbstractContextManager[Any]],
    options: ReadOptions,
    allowance: packing.Allowance | None = None,
    depth: int = 0,
) -> Iterator[Source | Unread]:
    try:
        with open_file() as stream:
            magic = stream.peek(4)[:4]
            if not magic.startswith((packing.GZIP, *packing.ZIP)):
                yield Source(name, path, stream, options)
                return
            if depth == limits.PACKING_DEPTH:
                raise BadFileError(f"It is packed more than {depth} times over. Unpack it first.")
            if magic.startswith(packing.GZIP):
                allowance = allowance or packing.Allowance()
                inside = partial(packing.gunzipped, stream, allowance, outermost=not depth)
                bare = path.with_suffix("") if path.suffix.lower() == ".gz" else path
                yield from _unpacked(name, bare, inside, options, allowance, depth + 1)
                return
            with packing.seekable(stream) as file, packing.open_zip(file) as archive:
                allowance = allowance or packing.Allowance(file.seek(0, os.SEEK_END))
                allowance.spend(sum(member.file_size for member in archive.infolist()))
                if packing.is_document(archive):
                    file.seek(0)
                    yield Source(name, path, file, options)
                    return
                for full_name, inner, member in packing.members(archive):
                    member_name, below = f"{name}/{full_name}", path.parent / inner
                    if folders.is_clutter(below):
                        yield Unread(member_name)
                        continue
                    opener = partial(packing.open_member, archive, member)
                    yield from _unpacked(member_name, below, opener, options, allowance, depth + 1)
    except packing.FILE_FAULTS as error:
        yield Unread(name, packing.explain(error))
