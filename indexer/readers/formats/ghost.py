"""Ghost's export: one JSON document with a table each for posts, tags and authors."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from rootdex.indexer import exact_json
from rootdex.indexer.readers import limits
from rootdex.indexer.readers.plain import plain_text
from rootdex.indexer.readers.publication import mark_status
from rootdex.indexer.readers.records import BadFileError, Record, mapped
from rootdex.indexer.readers.sources import Source

Row = dict[str, Any]

_NO_HTML = "The post has only the editor's own format. Export the site from Ghost itself."


def read_ghost(source: Source) -> Iterator[Record]:
    """Loaded whole, since the tags come after all the posts."""
    document = source.text.whole(limits.EXPORT_SIZE, "Export the site in parts.")
    try:
        export = exact_json.loads(document)
        data = (export["db"][0] if "db" in export else export)["data"]
        tags = _names(data, "posts_tags", "tags", "tag_id")
        authors = _names(data, "posts_authors", "users", "author_id")
        for number, post in enumerate(data["posts"], 1):
            record = _post(post, tags[post.get("id")], authors[post.get("id")])
            record.line = number
            yield record
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise BadFileError("It is not a whole Ghost export. Export the site again.") from error


def _names(data: Row, links: str, table: str, key: str) -> defaultdict[Any, list[str]]:
    """Each post's, in its own order."""
    names = {row.get("id"): row["name"] for row in data.get(table, ())}
    found = defaultdict(list)
    for link in sorted(data.get(links, ()), key=lambda link: link.get("sort_order") or 0):
        if link[key] in names:
            found[link["post_id"]].append(names[link[key]])
    return found


def _post(post: Row, tags: list[str], authors: list[str]) -> Record:
    public = [tag for tag in tags if not tag.startswith("#")]
    text = plain_text(post.get("html") or "") or post.get("plaintext")
    fields = {
        "id": post.get("id"),
        "title": post.get("title"),
        "text": text,
        "summary": post.get("custom_excerpt"),
        "category": public[:1],  # Ghost's primary tag
        "tags": public[1:],
        "date": post.get("published_at"),
        "updated": post.get("updated_at"),
        "url": post.get("canonical_url"),
        "author": authors[0] if len(authors) == 1 else authors,
        "slug": post.get("slug"),
        "visibility": post.get("visibility"),
    }
    record = mapped(fields, post, post)
    status = post.get("status", "published")
    is_page = post.get("type") == "page" or post.get("page")
    mark_status(record, "page" if is_page else "" if status == "published" else str(status))
    if not (text or "html" in post) and (post.get("lexical") or post.get("mobiledoc")):
        record.fault = _NO_HTML
    return record
