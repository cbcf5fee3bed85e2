"""The node's log: kept over restarts, and read for why the node ended."""

import re
from contextlib import suppress
from pathlib import Path

_KEPT = 5
_CAUSE = re.compile(r"Exception|Error|ERROR|Unrecognized|Invalid|Could not|Too small|denied")
_TAIL_BYTES = 100_000


def set_aside(log: Path) -> Path:
    """Makes room for a new log. Gives where the last one is now."""
    names = [log, *(log.with_name(f"{log.name}.{number}") for number in range(1, _KEPT + 1))]
    for number in reversed(range(_KEPT)):
        with suppress(FileNotFoundError):
            names[number].replace(names[number + 1])
    return names[1]


def heap_failure(log: Path) -> str | None:
    """Cause and remedy, if the node that wrote `log` ran out of memory."""
    if "java.lang.OutOfMemoryError" not in _tail(log):
        return None
    return (
        f"The embedded node ran out of heap and stopped (see {log}). Give it more, as with "
        "ROOTDEX_JAVA_OPTS=-Xmx4g, or remove archives that you do not need."
    )


def start_failure(log: Path) -> str:
    lines = _tail(log).splitlines()
    causes = [line for line in lines if _CAUSE.search(line) and not line.startswith("\t")]
    # The first is Java's own complaint, and the last is the root of OpenSearch's.
    cause = " ".join(dict.fromkeys(causes[:1] + causes[-1:]))[:600].rstrip(".")
    return heap_failure(log) or (
        f"The embedded node stopped while starting: {cause or 'it was killed'}. See {log}, or "
        "give another cluster with --url."
    )


def _tail(log: Path) -> str:
    try:
        with log.open("rb") as stream:
            stream.seek(max(log.stat().st_size - _TAIL_BYTES, 0))
            return stream.read().decode(errors="replace")
    except OSError:
        return ""
