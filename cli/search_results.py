"""A search's result, for people."""

import html
import sys
import textwrap
from typing import TYPE_CHECKING, Literal

from rootdex.cli.console import printable, show
from rootdex.cli.reports import percent

if TYPE_CHECKING:
    from rootdex.indexer import SearchHit, SearchResult


def show_search(result: "SearchResult") -> None:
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


def _excerpt(hit: "SearchHit", field: Literal["title", "text"]) -> str:
    opening = html.escape(textwrap.shorten(hit[field][:1000], 180, placeholder=" ..."))
    marked = " ... ".join(hit["highlights"].get(field, [opening]))
    start, end = ("\x1b[1;33m", "\x1b[0m") if sys.stdout.isatty() else ("[", "]")
    clean = " ".join(printable(marked).split())
    return html.unescape(clean.replace("<mark>", start).replace("</mark>", end))
