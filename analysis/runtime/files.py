"""The cache folder, and safe writing of files."""

import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import IO
from uuid import uuid4

import platformdirs
from xxhash import xxh3_64_digest, xxh3_64_hexdigest

from rootdex.analysis.errors import RootdexError

_CHECKSUM = 8


def cache_folder() -> Path:
    """For files that can always be made again. It may not exist yet."""
    return Path(os.environ.get("ROOTDEX_CACHE") or platformdirs.user_cache_dir("rootdex"))


@cache
def source_hash() -> str:
    """Of this package's code and word lists, for naming what is made from them."""
    package = Path(__file__).parents[1]
    files = sorted([*package.rglob("*.py"), *package.glob("*/data/*.gz")])
    return xxh3_64_hexdigest(b"".join(map(Path.read_bytes, files)))


def read_cached(path: Path) -> bytes | None:
    """None if the file is missing or damaged."""
    with suppress(OSError):
        data = path.read_bytes()
        if data[:_CHECKSUM] == xxh3_64_digest(memoryview(data)[_CHECKSUM:]):
            return data[_CHECKSUM:]
    return None


def write_cached(path: Path, data: bytes) -> bool:
    """False where it cannot be written, which is no fault."""
    with suppress(RootdexError):
        with replacing(path) as stream:
            stream.write(xxh3_64_digest(data) + data)
        return True
    return False


@cache
def announce_build(what: str) -> None:
    """Says, once, what a first run is waiting for."""
    logging.getLogger("rootdex").info("%s. Later runs will find the result cached.", what)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write `path` whole or not at all, so that a failure leaves the old file as it was.

    A link is followed, a pipe or device is written to, and a file keeps its owner and permissions.
    One with several names keeps them, so the finished draft is copied into it.
    """
    try:
        if path.exists() and not path.is_file():
            with path.open("wb") as stream:
                yield stream
        else:
            with _through_draft(Path(os.path.realpath(path))) as stream:
                yield stream
    except OSError as error:
        raise RootdexError(
            f"Cannot write {path}: {error.strerror}. Choose a writable file with room on its disk."
        ) from error


@contextmanager
def _through_draft(path: Path) -> Iterator[IO[bytes]]:
    draft = path.with_name(f".{path.name}.{uuid4().hex}")
    old = path.stat() if path.exists() else None
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with open(draft, "wb", opener=partial(os.open, mode=0o600 if old else 0o666)) as stream:
            yield stream
        if old and old.st_nlink > 1:  # renaming would part it from its other names
            shutil.copyfile(draft, path)
            return
        if old:
            with suppress(PermissionError, AttributeError):  # only root gives files away, on Unix
                os.chown(draft, old.st_uid, old.st_gid)
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
