"""Earlier releases, taken from this repository's history and run as their users ran them."""

import os
import subprocess
import sys
import tarfile
from io import BytesIO
from pathlib import Path

import pytest

FORMAT_1 = "58fe7ed"
PACKAGES = ("analysis", "classifier", "cli", "indexer", "web")


def release(commit, folder):
    """Gives a function that runs that commit's `rootdex`, and gives its output."""
    command = ["git", "-C", Path(__file__).parents[2], "archive", commit, *PACKAGES]
    packed = subprocess.run(command, capture_output=True, check=False)
    if packed.returncode:
        pytest.skip(f"This checkout's history does not have commit {commit}.")
    with tarfile.open(fileobj=BytesIO(packed.stdout)) as archive:
        archive.extractall(folder / "rootdex", filter="data")

    def run(*words):
        done = subprocess.run(
            [sys.executable, "-m", "rootdex.cli", *map(str, words)],
            env=os.environ | {"PYTHONPATH": str(folder)},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
