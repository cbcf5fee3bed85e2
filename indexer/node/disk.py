"""The free space that the node needs."""

import shutil
from pathlib import Path

LEAST_FREE_MB = 200


def disk_shortage(folder: Path) -> str | None:
    """Cause and remedy, if the disk of `folder` is too full to write to."""
    try:
        free = shutil.disk_usage(folder).free // 2**20
    except OSError:
        return None
    if free >= LEAST_FREE_MB:
        return None
    return (
        f"The embedded node's disk is full: {folder} has {free} MB free, and writing needs "
        f"{LEAST_FREE_MB} MB. Free some space and run this again."
    )
