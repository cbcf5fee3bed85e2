"""The archive commands' results, for people."""

import html
import sys
import textwrap
from typing import TYPE_CHECKING, Any

from rootdex.cli.console import printable, show

if TYPE_CHECKING:
    from rootdex.indexer.indexing import IndexReport
    from rootdex.indexer.refreshing import RefreshReport, WriteBack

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


def show_search(result: dict[str, Any]) -> None:
    show(f"{result['total']:,} article{'' if result['total'] == 1 else 's'}")
    counts = [f"{name} {count:,}" for name, count in result["facets"]["topic"].items()]
    if result["uncategorised"]:
        counts.append(f"(no category) {result['uncategorised']:,}")
    if counts:
        show(f"Categories: {' | '.join(counts)}")
    for number, hit in enumerate(result["hits"], 1):
        topic = ", ".join(hit["topic"]) if isinstance(hit["topic"], list) else hit["topic"]
        if topic and not hit["category"]:
            topic += f" (predicted, {percent(hit['confidence'])})"
        details = " | ".join(filter(None, [topic, (hit["date"] or "")[:10], f"id {hit['id']}"]))
        print(f"\n{number}. {_excerpt(hit, 'title') or '(no title)'}")
        show(f"   {details}")
        print(f"   {_excerpt(hit, 'text')}")


def _excerpt(hit: dict[str, Any], field: str) -> str:
    opening = html.escape(textwrap.shorten(hit[field][:1000], 180, placeholder=" ..."))
    marked = " ... ".join(hit["highlights"].get(field, [opening]))
    start, end = ("\x1b[1;33m", "\x1b[0m") if sys.stdout.isatty() else ("[", "]")
    clean = " ".join(printable(marked).split())
    return html.unescape(clean.replace("<mark>", start).replace("</mark>", end))
