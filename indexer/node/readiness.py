"""Waits until a starting node can serve its indexes, or says why it never will."""

import re
import time
from collections.abc import Callable
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import orjson

from rootdex.analysis.errors import RootdexError

_START_SECONDS = 300
_CAUSE = re.compile(r"Exception|Error|ERROR|Unrecognized|Invalid|Could not|Too small|denied")


def wait_until_ready(is_alive: Callable[[], bool], ports_file: Path, log: Path) -> int:
    """The node's HTTP port. The node itself writes it, so it is never another server's."""
    deadline = time.monotonic() + _START_SECONDS
    while is_alive():
        if ports_file.exists():
            port = int(ports_file.read_text().split()[0].rpartition(":")[2])
            if _has_recovered(port):
                return port
        if time.monotonic() > deadline:
            raise RootdexError(
                f"The embedded node is not ready after {_START_SECONDS} s. See {log}, then "
                "wait and try again, or run `rootdex node stop`."
            )
        time.sleep(0.05)
    lines = log.read_text(errors="replace").splitlines()
    causes = [line for line in lines if _CAUSE.search(line) and not line.startswith("\t")]
    # The first is Java's own complaint, and the last is the root of OpenSearch's.
    cause = " ".join(dict.fromkeys(causes[:1] + causes[-1:]))[:600].rstrip(".")
    raise RootdexError(
        f"The embedded node stopped while starting: {cause or 'it was killed'}. See {log}, or "
        "give another cluster with --url."
    )


def _has_recovered(port: int) -> bool:
    connection = HTTPConnection("127.0.0.1", port, timeout=10)
    try:
        connection.request("GET", "/_cluster/health?wait_for_status=yellow&timeout=2s")
        health = orjson.loads(connection.getresponse().read())
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()
    if "error" in health:
        return False
    if health["status"] != "red":
        return True
    # One damaged index must not lock the user out of the others.
    work = ("initializing_shards", "number_of_pending_tasks", "number_of_in_flight_fetch")
    return bool(health["unassigned_shards"]) and not any(health[count] for count in work)
