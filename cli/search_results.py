"""A search's result, for people."""

import html
import sys
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, cast

from rootdex.analysis import language_name
from rootdex.cli.console import printable, show
from rootdex.cli.reports import percent

if TYPE_CHECKING:
    from rootdex.indexer import ColumnSummary, SearchHit, SearchResult, StoredArticle


def show_search(result: "SearchResult") -> None:
    from rootdex.indexer import describe_unknown

    if result["relaxed"]:
        show("No article has every word. These are the nearest.")
    shares = " | ".join(f"{name} {count:,}" for name, count in result.get("archives", {}).items())
    total = f"{result['total']:,} article{'' if result['total'] == 1 else 's'}"
    if (stories := result.get("stories")) is not None:
        total = f"{stories:,} {'story' if stories == 1 else 'stories'} in {total}"
    show(f"{total}: {shares}" if shares else total)
    show_lines(list(map(describe_unknown, result["unknown"])))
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
    _show_categories(result)
    for name, counts in cast(dict[str, Any], result["facets"]).items():
        if isinstance(counts, list):  # of periods
            counts = {each["from"]: each["count"] for each in counts if each["count"]}
        if name != "topic":
            more = [f"and {n:,} more"] if (n := result["more"].get(name)) else []
            values = [*map(_counted, counts, counts.values()), *more]
            show(f"{name}: {' | '.join(values) or 'none'}")
    show_articles(result["hits"], bool(shares))


def show_columns(columns: "list[ColumnSummary]") -> None:
    show_lines(
        [each["name"] + (" (a likely facet)" if each["is_facet"] else "") for each in columns]
    )


def show_lines(lines: list[str]) -> None:
    for line in lines:
        show(line)


def show_articles(articles: "Sequence[StoredArticle]", has_origins: bool = False) -> None:
    for number, hit in enumerate(cast("Sequence[SearchHit]", articles), 1):
        topic = ", ".join(hit["topic"]) if isinstance(hit["topic"], list) else hit["topic"]
        if topic and not hit["category"]:
            topic += f" (predicted, {percent(hit['confidence'])})"
        origin = f"{hit.get('archive')} ({hit.get('language')})" if has_origins else None
        copies = hit.get("_copies", 1)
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
                    f"{copies:,} copies" if copies > 1 else None,
                ],
            )
        )
        print(f"\n{number}. {_excerpt(hit, 'title') or '(no title)'}")
        show(f"   {details}")
        print(f"   {_excerpt(hit, 'text')}")


def _show_categories(result: "SearchResult") -> None:
    """On one line, or on one each where some are sub-sections."""
    from rootdex.indexer import category_tree

    rows = category_tree(result["facets"]["topic"])
    if result["uncategorised"]:
        rows.append(("(no category)", 0, result["uncategorised"]))
    if any(depth for _, depth, _ in rows):
        lines = ["  " * (depth + 1) + _counted(name, count) for name, depth, count in rows]
        show_lines(["Categories:", *lines])
    elif rows:
        show(f"Categories: {' | '.join(_counted(name, count) for name, _, count in rows)}")


def _counted(name: str, count: int) -> str:
    return f"{name} {count:,}"


def _excerpt(hit: "SearchHit", field: Literal["title", "text"]) -> str:
    opening = html.escape(textwrap.shorten(hit[field][:1000], 180, placeholder=" ..."))
    marked = " ... ".join(hit.get("highlights", {}).get(field, [opening]))
    start, end = ("\x1b[1;33m", "\x1b[0m") if sys.stdout.isatty() else ("[", "]")
    clean = " ".join(printable(marked).split())
    return html.unescape(clean.replace("<mark>", start).replace("</mark>", end))
