"""The engine's faults, sorted by what can be done about them."""

import re
from typing import Any

from rootdex.analysis.errors import RootdexError


class ClusterError(RootdexError):
    """`status` is the HTTP status and `kind` the engine's error type, where there was one.

    `repeated` says that an earlier attempt may have been carried out although its reply was
    lost, so a Conflict or NotFound can be the request's own doing.
    """

    def __init__(self, message: str, status: int | None = None, kind: str = "") -> None:
        super().__init__(message)
        self.status = status
        self.kind = kind
        self.repeated = False


class NotFound(ClusterError):  # noqa: N818
    """No such index, document, pipeline or task."""


class Conflict(ClusterError):  # noqa: N818
    """Someone else changed the document, or made the index, first."""


class Unreachable(ClusterError):  # noqa: N818
    """The cluster did not answer, or stayed unable to serve."""


class WriteBlocked(ClusterError):  # noqa: N818
    """A block or a full disk, which no retry cures."""


class Denied(ClusterError):  # noqa: N818
    """The role lacks a right, or a gateway does not let the request through."""


class TooLargeError(ClusterError):
    """The cluster will never take a request of this size."""


class TransientError(ClusterError):
    """A fault that may be gone in a moment."""

    @property
    def may_have_happened(self) -> bool:
        return self.status != 429 and not isinstance(self, NoConnectionError)


class NoConnectionError(TransientError):
    """Nothing was sent, because no connection could be made."""


_TRANSIENT_STATUSES = {429, 502, 503, 504}
# A node that is leaving or arriving reports these under status 500 or 404, or with no status.
_TRANSIENT_KINDS = {
    "already_closed_exception",
    "circuit_breaking_exception",
    "cluster_manager_not_discovered_exception",
    "connect_transport_exception",
    "es_rejected_execution_exception",
    "illegal_index_shard_state_exception",
    "index_shard_closed_exception",
    "master_not_discovered_exception",
    "no_shard_available_action_exception",
    "node_closed_exception",
    "node_disconnected_exception",
    "node_not_connected_exception",
    "rejected_execution_exception",
    "search_context_missing_exception",
    "send_request_transport_exception",
    "shard_not_found_exception",
    "transport_exception",
    "unavailable_shards_exception",
}
_BLOCK_KINDS = {"cluster_block_exception", "index_create_block_exception"}
# OpenSearch names the action. Elasticsearch does too, and then the privileges that grant it.
_RIGHT = re.compile(r"no permissions for \[(.+?)\] and User|action \[(.+?)\] is unauthorized")
_GRANTED_BY = re.compile(r"granted by the (\w+) privileges \[([^,\]]+)")
_PRESSURE = re.compile(r"coordinating_operation_bytes=(\d+), max_coordinating\w*_bytes=(\d+)")


def _causes(error: Any) -> list[dict[str, Any]]:
    if not (isinstance(error, dict) and "type" in error):
        return []
    inner = [error.get("caused_by"), *(s.get("reason") for s in error.get("failed_shards", [])[:1])]
    return [error, *(cause for nested in inner for cause in _causes(nested))]


def reason_of(error: Any) -> str:
    """The engine's words, down to the innermost cause, or a gateway's."""
    if isinstance(error, str):
        return error[:400].rstrip(".;")
    reasons = dict.fromkeys(str(cause.get("reason") or cause["type"]) for cause in _causes(error))
    return ": ".join(reason[:300].rstrip(".;") for reason in reasons)


def error_from(status: int | None, error: Any) -> ClusterError:
    """For the `error` object of a reply, a bulk item, a shard or a task, or a gateway's words."""
    kinds = [cause["type"] for cause in _causes(error)]
    kind = kinds[0] if kinds else ""
    reason = reason_of(error) or f"HTTP status {status}"
    said = f" ({reason})" if reason_of(error) else ""
    pressure = _PRESSURE.search(str(error))
    category: type[ClusterError] = ClusterError
    if status == 401:
        message = (
            f"The cluster refused the credentials, or none were given{said}. Check --user and "
            "ROOTDEX_PASSWORD, or ROOTDEX_API_KEY."
        )
    elif "flood-stage" in reason or "No space left on device" in reason:
        category = WriteBlocked
        message = f"The cluster's disk is full ({reason}). Free some space and run this again."
    elif _BLOCK_KINDS.intersection(kinds) and "SERVICE_UNAVAILABLE" not in reason:
        category = WriteBlocked
        message = (
            f"The cluster blocks this write ({reason}). Wait for any `rootdex rebuild` to end, or "
            "lift the block in the `blocks` settings of the index or cluster, and run this again."
        )
    elif status == 413 or (pressure and int(pressure[1]) > int(pressure[2])):
        category = TooLargeError
        message = (
            f"The request is larger than the cluster accepts{said}. Send less, or raise the "
            "cluster's heap and http.max_content_length."
        )
    elif (
        status in _TRANSIENT_STATUSES
        or _TRANSIENT_KINDS.intersection(kinds)
        or "SERVICE_UNAVAILABLE" in reason
        or "scroll_id references node" in reason
        # Shards that have not started give no cause, and a task's error has no status.
        or kinds == ["search_phase_execution_exception"]
        or (kind == "search_phase_execution_exception" and "missing shards" in reason)
    ):
        category, message = TransientError, reason
    elif status == 403 or "security_exception" in kinds:
        category = Denied
        message = f"The cluster denied access ({reason}). {_missing_right(str(error))}"
    elif status == 409 or kind == "resource_already_exists_exception":
        category = Conflict
        message = f"Another client got there first ({reason}). Run this again."
    elif status == 404 or kind == "index_not_found_exception":
        category = NotFound
        message = f"Not found in the cluster ({reason}). Check the name and the cluster's URL."
    else:
        message = f"The cluster refused the request: {reason}."
    return category(message, status, kind)


def _missing_right(words: str) -> str:
    if not (right := _RIGHT.search(words)):
        return "Check the credentials, their role, and the policy of any gateway on the way."
    grant = _GRANTED_BY.search(words)
    name = f"the {grant[1]} privilege {grant[2]}" if grant else right[1] or right[2]
    return f"Add {name} to the role. docs/clusters.md has the whole role."


def require_whole(reply: dict[str, Any]) -> None:
    """A read answers HTTP 200 even when it covers only some of the shards."""
    shards = reply.get("_shards", {})
    for failure in shards.get("failures", ()):
        raise error_from(None, failure.get("reason"))
    for document in reply.get("docs", ()):
        if "error" in document and isinstance(
            error := error_from(None, document["error"]), TransientError
        ):
            raise error
    if shards.get("failed") or shards.get("successful", 0) < shards.get("total", 0):
        raise TransientError("some shards did not answer", 503, "unavailable_shards_exception")
    if reply.get("timed_out"):
        raise ClusterError("The search ran out of time in the cluster. Narrow it and try again.")
