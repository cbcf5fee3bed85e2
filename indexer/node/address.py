"""The loopback address that the node's HTTP port is on.

OpenSearch cannot check a request's Host. So a web page whose name has been rebound to 127.0.0.1
could search the ports there and pass for the node's own site. It cannot search the ports of 16
million addresses.
"""

import os
import secrets
import socket
from ipaddress import IPv4Address

from rootdex.analysis.errors import RootdexError

USUAL_ADDRESS = "127.0.0.1"


def choose_address(last: str) -> str:
    if chosen := os.environ.get("ROOTDEX_NODE_ADDRESS"):
        if not _is_usable(chosen):
            raise RootdexError(
                f"ROOTDEX_NODE_ADDRESS is {chosen!r}, which is no loopback address of this "
                f"machine. Unset it, or give one such as {USUAL_ADDRESS}."
            )
        return chosen
    new = ".".join(["127", *(str(1 + secrets.randbelow(254)) for _ in range(3))])
    # macOS has only the usual one.
    wanted = (each for each in (last, new) if each != USUAL_ADDRESS and _is_usable(each))
    return next(wanted, USUAL_ADDRESS)


def _is_usable(address: str) -> bool:
    try:
        if not IPv4Address(address).is_loopback:
            return False
        with socket.socket() as probe:
            probe.bind((address, 0))
    except (OSError, ValueError):
        return False
    return True
