"""WordPress's own export (WXR): RSS with each post's status, type and taxonomies."""

from collections import defaultdict
from collections.abc import Iterator

from rootdex.indexer.readers import limits
from rootdex.indexer.readers.formats.xml_items import Element, first, read_items, text_of, values
from rootdex.indexer.readers.publication import mark_status, wordpress_status
from rootdex.indexer.readers.records import Record, mapped
from rootdex.indexer.readers.sources import Source

_DEEPEST = 10


def read_wordpress(source: Source) -> Iterator[Record]:
    names: dict[str, str] = {}
    parents: dict[str, str] = {}

    def path_of(category: Element) -> str:
        slug, path = category.get("nicename"), [text_of(category)]
        while (slug := parents.get(slug)) and len(path) < _DEEPEST:
            path.insert(0, names.get(slug, slug))
        return "/".join(path)

    def record(item: Element) -> Record | None:
        if item.tag == "item":
            found = item.xpath("category[@domain='category' or not(@domain)]")
            return _post(item, list(map(path_of, found[: limits.CATEGORIES + 1])))
        slug = first(item, "category_nicename")
        names[slug], parents[slug] = first(item, "cat_name"), first(item, "category_parent")
        return None

    return read_items(source, "item|wp:category", record)


def _post(item: Element, paths: list[str]) -> Record:
    """Comments and custom fields are left out, since they hold readers' addresses."""
    url = first(item, "link")
    fields = {
        "id": first(item, "guid") or url,
        "title": first(item, "title"),
        "text": first(item, "content_encoded"),
        "summary": first(item, "excerpt_encoded", "description"),
        "category": [p for p in paths if not any(other.startswith(f"{p}/") for other in paths)],
        "tags": values(item, "category[@domain='post_tag' or @domain='tag']"),
        "date": first(item, "pubDate[not(contains(., '-0001'))]", "wp_post_date"),
        "updated": first(item, "wp_post_modified"),
        "url": url,
        "author": first(item, "dc_creator"),
    }
    taxonomies = defaultdict(list)
    for term in item.xpath("category[@domain and not(@domain='post_tag' or @domain='tag')]"):
        taxonomies[term.get("domain")].append(text_of(term))
    columns = {each.tag: each.text for each in item.iterchildren("*") if not len(each)}
    record = mapped(taxonomies | fields, columns, columns)
    status, kind = first(item, "wp_status"), first(item, "wp_post_type")
    return mark_status(record, wordpress_status(status, kind, first(item, "wp_post_password"), url))
