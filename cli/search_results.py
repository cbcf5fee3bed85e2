"""A search's result, for people."""

import html
import sys
import textwrap
from typing import TYPE_CHECKING, Literal

from rootdex.analysis import language_name
from rootdex.cli.console import printable, show
from rootdex.cli.reports import percent

if TYPE_CHECKING:
    from rootdex.indexer import SearchHit, SearchResult


def show_search(result: "SearchResult") -> None:
    if result["relaxed"]:
        show("No article has every word. These are the nearest.")
    shares = " | ".join(f"{name} {count:,}" for name, count in result.get("archives", {}).items())
    total = f"{result['total']:,} article{'' if result['total'] == 1 else 's'}"
    show(f"{total}: {shares}" if shares else total)
    if result["unmatched"]:
        show(f"In no article: {', '.join(result['unmatched'])}")
    if result["suggestion"]:
        show(f"Did you mean: {result['suggestion'].strip()}")
    for each in result["readings"]:
        synonyms = "".join(f", or {synonym}" for synonym in each["synonyms"])
        others = "".join(
            f"; for the {other['kind']} {other['taken_as']}, search {other['query'].strip()}"
            for other in each["others"]
        )
        taken = "" if each["kind"] == "stop word" else f" {each['taken_as']}"
        place = f" in {each['archive']}" if shares else ""
        show(f"{each['word']}{place}: {each['kind']}{taken}{synonyms}{others}")
    counts = [f"{name} {count:,}" for name, count in result["facets"]["topic"].items()]
    if result["uncategorised"]:
        counts.append(f"(no category) {result['uncategorised']:,}")
    if counts:
        show(f"Categories: {' | '.join(counts)}")
    for number, hit in enumerate(result["hits"], 1):
        topic = ", ".join(hit["topic"]) if isinstance(hit["topic"], list) else hit["topic"]
        if topic and not hit["category"]:
            topic += f" (predicted, {percent(hit['confidence'])})"
        origin = shares and f"{hit.get('archive')} ({hit.get('language')})"
        day, other = (hit["date"] or "")[:10], hit["other_language"]
        details = " | ".join(
            filter(
                None,
                [
                    topic,
                    other and f"in {language_name(str(other))}",
                    day,
                    origin,
                    f"id {hit['id']}",
                ],
            )
        )
        print(f"\n{number}. {_excerpt(hit, 'title') or '(no title)'}")
        show(f"   {details}")
        print(f"   {_excerpt(hit, 'text')}")


def _excerpt(hit: "SearchHit", field: Literal["title", "text"]) -> str:
    opening = html.escape(textwrap.shorten(hit[field][:1000], 180, placeholder=" ..."))
    marked = " ... ".join(hit["highlights"].get(field, [opening]))
    start, end = ("\x1b[1;33m", "\x1b[0m") if sys.stdout.isatty() else ("[", "]")
    clean = " ".join(printable(marked).split())
    return html.unescape(clean.replace("<mark>", start).replace("</mark>", end))
