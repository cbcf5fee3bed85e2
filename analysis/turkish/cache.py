"""Keeps the compiled tables on disk between commands."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from rootdex.analysis.errors import RootdexError
from rootdex.analysis.runtime.files import announce_build, cache_folder, replacing
from rootdex.analysis.turkish.automaton import Tables, from_bytes

# Raise it with the pinned version of zeyrek or simplemma. Changes to our own code show by hash.
_VERSION = 1
_SOURCES = (
    "automaton",
    "build",
    "corrections",
    "costs",
    "derived",
    "evidence",
    "grammar",
    "listing",
    "sounds",
    "spellings",
    "stems",
)
_KEEP_OTHERS_SECONDS = 30 * 24 * 3600


def cache_path() -> Path:
    sources = b"".join(Path(__file__).with_name(f"{name}.py").read_bytes() for name in _SOURCES)
    return cache_folder() / f"turkish-{_VERSION}-{xxh3_64_hexdigest(sources)}.{sys.byteorder}"


def load_tables() -> Tables:
    """From the cache if it is whole, else compiled afresh and cached where that is possible."""
    path = cache_path()
    with suppress(OSError):
        if tables := from_bytes(path.read_bytes()):
            return tables
    announce_build("Building the Turkish lexicon")
    data = compile_tables()
    with suppress(RootdexError, OSError):
        with replacing(path) as stream:
            stream.write(data)
        for other in path.parent.glob("turkish-*"):
            if other.stat().st_mtime < time.time() - _KEEP_OTHERS_SECONDS:
                other.unlink()
    tables = from_bytes(data)
    assert tables is not None
    return tables


def compile_tables() -> bytes:
    """In a child process, since zeyrek's graph is global state that our repairs change."""
    import subprocess

    child = subprocess.run(
        [sys.executable, "-P", "-m", f"{__package__}.builder"],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
    )
    if child.returncode or from_bytes(child.stdout) is None:
        lines = child.stderr.decode(errors="replace").strip().splitlines()
        cause = lines[-1] if lines else f"exit status {child.returncode}"
        raise RootdexError(
            f"Cannot compile the Turkish lexicon: {cause}. Check that 1 GB of memory is free, "
            "and reinstall rootdex to get the zeyrek and simplemma versions that it needs."
        )
    return child.stdout
