"""A record of rootdex's own export is taken as it is, since another client may have stored what no
reader would: no text, or a date that is none."""

from typing import Any

from rootdex.indexer.article import Article
from rootdex.indexer.readers.values import json_value

_COLUMNS = {
    "id", "title", "text", "date", "url", "category", "corrected_at", "predicted_category", "topic",
}  # fmt: skip


def is_export(fields: dict[str, Any]) -> bool:
    return "topic" in fields and fields.keys() >= _COLUMNS


def exported(fields: dict[str, Any], others: list[str], id_prefix: str | None) -> Article | None:
    """None if a program has reshaped it."""
    labels = fields["category"]
    labels = [] if labels is None else labels if isinstance(labels, list) else [labels]
    texts = [fields["id"], fields["title"], fields["text"], *labels]
    date, url, corrected_at = optional = [fields[name] for name in ("date", "url", "corrected_at")]
    texts += [value for value in optional if value is not None]
    if not (fields["id"] and all(isinstance(each, str) for each in texts)) or "" in optional:
        return None
    extra = {name: json_value(fields[name]) for name in others}
    identifier = (id_prefix or "") + fields["id"]
    return Article(
        identifier, fields["text"], fields["title"], tuple(labels), date, url, corrected_at, extra
    )
