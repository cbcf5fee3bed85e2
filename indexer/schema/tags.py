"""The editors' tags of an article."""

import re
from typing import Any

from rootdex.indexer.article import Article
from rootdex.indexer.schema.fields import as_text, values_at

TAGS, PREDICTED_TAGS = "tags", "predicted_tags"

_JOINER = re.compile(r"[;|]|(?<!\d),|,(?!\d)")


def tags_of(article: Article) -> tuple[str, ...]:
    return tags_in(article.extra)


def tags_in(source: dict[str, Any]) -> tuple[str, ...]:
    """Of a stored document. It has some exactly where the ingest script predicts none.

    A single text is a table's cell, such as `seçim, meclis`. The items of a list are never split.
    """
    cell = source.get(TAGS)
    parts = _JOINER.split(cell) if isinstance(cell, str) else []
    values = parts if any(map(str.strip, parts)) else values_at(source, TAGS)
    return tuple(dict.fromkeys(filter(None, (as_text(value).strip() for value in values))))
