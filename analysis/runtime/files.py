"""The cache folder, and safe writing of files."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from uuid import uuid4

import platformdirs

from rootdex.analysis.errors import RootdexError


def cache_folder() -> Path:
    """For files that can always be made again. It may not exist yet."""
    return Path(os.environ.get("ROOTDEX_CACHE") or platformdirs.user_cache_dir("rootdex"))


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write `path` whole or not at all, so that a failure leaves the old file as it was."""
    draft = path.with_name(f".{path.name}.{uuid4().hex}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as stream:
            yield stream
        draft.replace(path)
    except OSError as error:
        raise RootdexError(
            f"Cannot write {path}: {error.strerror}. Choose a writable file with room on its disk."
        ) from error
    finally:
        if draft.exists():
            draft.unlink()
