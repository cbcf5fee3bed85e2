"""`doctor`: try all that rootdex needs of a cluster on a scratch archive, and remove that."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal
from uuid import uuid4

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.archive import Archive
from rootdex.indexer.cluster import Cluster, Denied, Unreachable
from rootdex.indexer.ingest.pipelines import remove_pipelines
from rootdex.indexer.jobs.doctor_checks import CHECKS, LANGUAGE, Check, Trial
from rootdex.indexer.schema.metadata import Metadata, check_name
from rootdex.indexer.storage.store import Store

_LONGEST_PREFIX = 150


@dataclass(frozen=True)
class Finding:
    check: str
    outcome: Literal["ok", "failed", "skipped"]
    detail: str = ""


def examine(cluster: Cluster, name: str, report: Callable[[Finding], None]) -> None:
    """The scratch archive's name starts with `name`, so that a role for that archive covers it."""
    scratch = f"{check_name(name)[:_LONGEST_PREFIX]}-doctor-{uuid4().hex[:8]}"
    report(Finding("Connect", "ok", _engine(cluster)))
    try:
        for finding in _findings(cluster, scratch):
            report(finding)
    finally:
        report(_clean_up(cluster, scratch))


def _engine(cluster: Cluster) -> str:
    """Raises if there is no way in, since nothing else can be tried then."""
    place = ", ".join(cluster.urls)
    with suppress(Denied, KeyError, TypeError):  # no job needs to know
        version = cluster.request("GET")["version"]
        engine = "OpenSearch" if version.get("distribution") == "opensearch" else "Elasticsearch"
        return f"{engine} {version['number']} at {place}"
    return place


def _findings(cluster: Cluster, scratch: str) -> Iterator[Finding]:
    passed: set[Check | None] = {None}
    for check in CHECKS:
        if check.after not in passed:
            yield Finding(check.name, "skipped")
            continue
        trial = Trial()
        try:
            check.run(Archive(scratch, cluster.reporting_to(trial)), trial)
        except Unreachable:
            raise
        except RootdexError as error:
            # A denial names its own remedy.
            hint = "" if "denied access" in str(error) else check.hint
            yield Finding(check.name, "failed", f"{error} {hint}".strip())
        else:
            passed.add(check)
            yield Finding(check.name, "ok")


def _clean_up(cluster: Cluster, scratch: str) -> Finding:
    try:
        for index in cluster.request("GET", f"{scratch}*", "_alias", expand_wildcards="all"):
            cluster.request("DELETE", index)
        remove_pipelines(Store(cluster, Metadata(scratch, scratch, LANGUAGE, None), Trial()))
    except RootdexError as error:
        remedy = f"Delete the indexes and pipelines whose names start with {scratch}."
        return Finding("Clean up", "failed", f"{error} {remedy}")
    return Finding("Clean up", "ok")
