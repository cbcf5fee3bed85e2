"""Waits until a starting node can serve its indexes, or says why it never will."""

import time
from collections.abc import Callable
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import orjson

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.node.logs import start_failure

_START_SECONDS = 300


def wait_until_ready(is_alive: Callable[[], bool], ports_file: Path, log: Path) -> tuple[str, int]:
    """The node's HTTP address and port. It writes them itself, so they are never another's."""
    deadline = time.monotonic() + _START_SECONDS
    while is_alive():
        if ports_file.exists():
            address, _, port = ports_file.read_text().split()[0].rpartition(":")
            if _has_recovered(address, int(port)):
                return address, int(port)
        if time.monotonic() > deadline:
            raise RootdexError(
                f"The embedded node is not ready after {_START_SECONDS} s. See {log}, then "
                "wait and try again, or run `rootdex node stop`."
            )
        time.sleep(0.05)
    raise RootdexError(start_failure(log))


def _has_recovered(address: str, port: int) -> bool:
    connection = HTTPConnection(address, port, timeout=10)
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
