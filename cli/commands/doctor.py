"""`doctor`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from rootdex.analysis import RootdexError
from rootdex.cli.console import show, show_json
from rootdex.cli.options.cluster import ClusterOptions
from rootdex.cli.options.common import AsJson

if TYPE_CHECKING:
    from rootdex.indexer import Finding

_PATIENCE = 5.0
_NAME = typer.Option(
    "--index", "-i", metavar="NAME", help="The archive that your role is for. It is not touched."
)


def doctor(
    cluster: ClusterOptions, name: Annotated[str, _NAME] = "rootdex", as_json: AsJson = False
) -> None:
    """Try all that rootdex needs of a cluster on a scratch archive, and say how to fix what fails.

    Example: rootdex doctor --index news
    """
    from rootdex.indexer import examine

    findings: list[Finding] = []

    def report(finding: "Finding") -> None:
        findings.append(finding)
        if not as_json:
            detail = f": {finding.detail}" if finding.detail else ""
            show(f"{finding.outcome:8}{finding.check}{detail}")

    examine(cluster.connect(patience=_PATIENCE), name, report)
    if as_json:
        show_json([asdict(finding) for finding in findings])
    if failed := sum(finding.outcome == "failed" for finding in findings):
        raise RootdexError(f"{failed} of {len(findings)} checks failed. Each says what to change.")


COMMANDS = [doctor]
