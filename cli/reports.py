"""The archive commands' results, for people."""

from typing import TYPE_CHECKING

from rootdex.cli.console import show

if TYPE_CHECKING:
    from rootdex.indexer import IndexReport, RefreshReport, WriteBack

_MOVES_SHOWN = 8
_OUTCOMES = {
    "published": "Published model {version}.",
    "unchanged": "Model {version} is up to date.",
    "rejected": "Kept model {version}: the new one is clearly worse. Check the latest labels, or "
    "publish it with --force.",
    "withdrawn": "Kept model {version}: the new one is the one that was rolled back. --force "
    "publishes it again.",
    "superseded": "Another refresh published model {version} first, and it stays.",
}


def percent(share: float | None) -> str:
    return "unknown" if share is None else f"{share:.1%}"


def show_index_report(name: str, report: "IndexReport") -> None:
    already = f" {report.unchanged:,} more were there already." if report.unchanged else ""
    show(f"Indexed {report.written:,} articles into {name}.{already}")
    if report.trained:
        show(
            f"Trained model {report.model_version}. Held-out accuracy: {percent(report.accuracy)}."
        )
    elif report.model_version is None:
        show(f"There is no model yet. Add categories and run `rootdex refresh --index {name}`.")


def show_refresh_report(report: "RefreshReport") -> None:
    previous = report.previous_accuracy
    was = f" (the live model had {percent(previous)})" if previous is not None else ""
    show(
        f"Trained on {report.labelled:,} of {report.articles:,} articles. "
        f"Held-out accuracy: {percent(report.accuracy)} on {report.holdout:,}{was}."
    )
    if report.dry_run and report.outcome == "published":
        show(f"Would publish model {report.model_version}.")
    else:
        show(_OUTCOMES[report.outcome].format(version=report.model_version))
    show_write_back(report, report.dry_run)


def show_write_back(report: "WriteBack", dry_run: bool = False) -> None:
    moved, written = ("would move", "would be written") if dry_run else ("moved", "written")
    repaired = f", {report.repaired:,} of them from other clients" if report.repaired else ""
    show(
        f"{report.moved:,} articles {moved} to another predicted category; "
        f"{report.written:,} {written}{repaired}."
    )
    for move in report.moves[:_MOVES_SHOWN]:
        show(f"  {move['articles']:>7,}  {move['from'] or '(none)'} -> {move['to'] or '(none)'}")
