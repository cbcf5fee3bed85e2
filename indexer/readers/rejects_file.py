"""Saves rejected records as JSON Lines that can be fixed and read again."""

import json
import tempfile
from itertools import count
from pathlib import Path
from typing import IO

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.readers.options import Rejection
from rootdex.indexer.readers.records import REJECTS_HEADING

DEFAULT_NAME = "rootdex-rejects.jsonl"


class RejectsFile:
    """Made at the first rejection, under a name that no file has yet."""

    def __init__(self, wanted: Path | None) -> None:
        self.path: Path | None = None
        self._wanted = wanted or Path(DEFAULT_NAME)
        self._stream: IO[str] | None = None

    def add(self, rejection: Rejection) -> None:
        record = rejection.record
        if isinstance(record, dict):
            record = json.dumps(record, ensure_ascii=False, default=_as_text)
        lines = [f"# {rejection}", record] if record else [f"# {rejection}"]
        try:
            self._stream = self._stream or self._create()
            self._stream.writelines(f"{_one_line(line)}\n" for line in lines)
            self._stream.flush()
        except OSError as error:
            raise RootdexError(
                f"Cannot save bad records: {error.strerror}. Give --rejects a writable file."
            ) from error

    def close(self) -> None:
        if self._stream:
            self._stream.close()

    def _create(self) -> IO[str]:
        try:
            stream = self._create_beside(self._wanted)
        except OSError:
            # A read-only folder is no reason to give up a long run.
            stream = self._create_beside(Path(tempfile.mkdtemp(prefix="rootdex-"), DEFAULT_NAME))
        stream.write(f"{REJECTS_HEADING} rejected these records. Fix them, and read this file.\n")
        return stream

    def _create_beside(self, wanted: Path) -> IO[str]:
        wanted.parent.mkdir(parents=True, exist_ok=True)
        numbered = (wanted.parent / f"{wanted.stem}-{n}{wanted.suffix}" for n in count(2))
        path = wanted
        while True:
            try:
                stream = path.open("x", encoding="utf-8", errors="replace")
            except FileExistsError:
                path = next(numbered)
            else:
                self.path = path
                return stream


def _one_line(text: str) -> str:
    return text.replace("\r", " ").replace("\n", " ")


def _as_text(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
