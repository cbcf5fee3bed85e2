"""Long jobs that run inside the cluster: _update_by_query, _reindex and _delete_by_query."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from uuid import uuid4

from rootdex.indexer.cluster.client import Cluster
from rootdex.indexer.cluster.errors import (
    ClusterError,
    NotFound,
    TransientError,
    Unreachable,
    error_from,
)

# The cluster copies this header to a task and its slices, which is how a job knows its own.
_LABEL = "X-Opaque-Id"
_OUTCOMES = ("created", "updated", "deleted", "noops", "version_conflicts")
_LONGEST_POLL = 1.0
_MOST_SETBACKS = 10


def run_task(
    cluster: Cluster,
    *path: str,
    body: dict[str, Any],
    on_done: Callable[[int], None] | None = None,
    **query: Any,
) -> dict[str, Any]:
    """The finished job's report. A job that is lost or meets a passing fault is submitted again,
    so it must be safe to repeat; the report then counts the last run alone."""
    job = _Job(cluster, on_done)
    backoff = cluster.backoff()
    setbacks = 0
    try:
        while True:
            try:
                return job.run(path, body, query)
            except TransientError as error:
                if job.got_under_way:
                    # Patience is for a cluster that cannot begin; a run may take hours.
                    backoff.reset()
                    setbacks += 1
                if setbacks == _MOST_SETBACKS:
                    raise ClusterError(
                        f"The cluster broke off the job {setbacks} times: {error}. Check its "
                        "health and free disk space, and run this again."
                    ) from error
                cluster.pause(backoff, error)
                job.wait_for_strays()
    except Unreachable:
        raise
    except BaseException:
        job.cancel()
        raise


class _Job:
    def __init__(self, cluster: Cluster, on_done: Callable[[int], None] | None) -> None:
        self.got_under_way = False
        self._reported = 0
        self._cluster = cluster
        self._on_done = on_done
        self._label = f"rootdex-{uuid4().hex}"

    def run(
        self, path: tuple[str, ...], body: dict[str, Any], query: dict[str, Any]
    ) -> dict[str, Any]:
        self.got_under_way = False
        query = query | {"wait_for_completion": False, "headers": {_LABEL: self._label}}
        task = self._cluster.attempt("POST", *path, body=body, **query)["task"]
        pause = 0.02
        while not (state := self._poll(task))["completed"]:
            status = state["task"].get("status", {})
            self._report(_done(status) + self._done_in_open_slices(task, status))
            time.sleep(pause)
            pause = min(pause * 1.3, _LONGEST_POLL)
        if "error" in state:
            raise error_from(None, state["error"])
        report: dict[str, Any] = state["response"]
        self._report(_done(report))
        for failure in report["failures"]:
            raise error_from(failure.get("status"), failure.get("cause") or failure.get("reason"))
        if report.get("canceled"):
            raise ClusterError("The job was cancelled in the cluster. Run this again.")
        if report["timed_out"] or _done(report) < report["total"]:
            raise TransientError("the job ended before its last document")
        return report

    def wait_for_strays(self) -> None:
        """A run whose reply was lost may be under way, and must not outlast this job."""
        while self._running(self._cluster.request):
            time.sleep(0.2)

    def cancel(self) -> None:
        with suppress(ClusterError):
            for task in self._running(self._cluster.attempt):
                self._cluster.attempt("POST", "_tasks", task, "_cancel")

    def _poll(self, task: str) -> Any:
        with suppress(NotFound):
            state = self._cluster.request("GET", "_tasks", task)
            # A restarted node counts its tasks from one again.
            if self._is_mine(state["task"]):
                return state
        self.got_under_way = True
        raise TransientError("it has no record of the job")

    def _done_in_open_slices(self, task: str, status: dict[str, Any]) -> int:
        """A sliced task counts the work of a slice only when that has ended."""
        ended = status.get("slices")
        if not ended:
            return 0
        slices = self._running(self._cluster.request, parent_task_id=task, detailed=True)
        statuses = [
            each["status"] for each in slices.values() if "slice_id" in each.get("status", {})
        ]
        return sum(_done(each) for each in statuses if ended[each["slice_id"]] is None)

    def _running(self, send: Callable[..., Any], **query: Any) -> dict[str, Any]:
        nodes = send("GET", "_tasks", actions="*reindex,*byquery", **query).get("nodes", {})
        return {
            name: task
            for node in nodes.values()
            for name, task in node["tasks"].items()
            if self._is_mine(task)
        }

    def _is_mine(self, task: dict[str, Any]) -> bool:
        return bool(task.get("headers", {}).get(_LABEL) == self._label)

    def _report(self, done: int) -> None:
        self.got_under_way |= done > 0
        further = done - self._reported
        if further > 0:
            self._reported += further
            if self._on_done:
                self._on_done(further)


def _done(status: dict[str, Any]) -> int:
    return sum(status.get(outcome, 0) for outcome in _OUTCOMES)
