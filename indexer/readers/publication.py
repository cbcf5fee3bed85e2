"""Whether a record was published, by the status that its system gives it."""

import re
from datetime import UTC, datetime
from typing import Any

from rootdex.indexer.readers import dates
from rootdex.indexer.readers.columns import fold, listed_words
from rootdex.indexer.readers.records import Record, mapped

_UNPUBLISHED = listed_words("unpublished")
_WORDPRESS_TYPES = re.compile(
    "page|attachment|revision|nav_menu_item|custom_css|customize_changeset|oembed_cache"
    "|user_request|wp_.*"
)
_TAKEN_DOWN = ("draft", "pending", "private", "trash", "password-protected")
_JOOMLA_STATES = {"0": "unpublished", "-2": "trash"}
_JOOMLA_REGISTERED = 2
"""The last access level that is for readers."""


def unpublished_status(value: Any) -> str:
    """The value of a table's status column, if it says that. Empty otherwise."""
    return value.strip().lower() if type(value) is str and fold(value[:40]) in _UNPUBLISHED else ""


def wordpress_status(status: str, kind: str, password: str, url: str) -> str:
    """Why a post is no published article. A site's own type is one if it has an address."""
    if _WORDPRESS_TYPES.fullmatch(kind) or (kind not in ("", "post") and "post_type=" in url):
        return kind
    if status not in ("", "publish"):
        return status
    return "password-protected" if password else ""


def mark_status(record: Record, reason: str) -> Record:
    """For a system that notes the time of every change of status, but for a scheduled one."""
    record.unpublished = reason
    is_dated = bool(dates.readings(str(record.fields.get("updated")), None).get(""))
    record.may_be_taken_down = is_dated and reason in _TAKEN_DOWN
    return record


def joomla_status(state: str, access: str, starts: str) -> str:
    if access.isdecimal() and int(access[:9]) > _JOOMLA_REGISTERED:
        return "private"
    return _JOOMLA_STATES.get(state) or ("scheduled" if _is_ahead(starts) else "")


def wire_record(fields: dict[str, Any], status: str, kind: str, embargo: str | bool) -> Record:
    """`status` and `kind` are the IPTC's codes. An embargo is its end, or True with none set."""
    record = mapped(fields, {}, ())
    record.is_revision = record.guessed_category = True
    status, kind = (re.split("[:/]", code)[-1].lower() for code in (status, kind))
    if status in ("canceled", "cancelled", "killed", "withheld"):
        record.withdrawal = "for now" if status == "withheld" else "final"
    elif kind not in ("", "text", "composite"):
        record.unpublished = kind
    elif embargo is True or _is_ahead(embargo or ""):
        record.unpublished = "embargoed"
    return record


def _is_ahead(written: str) -> bool:
    if not (found := dates.readings(written, None).get("")):
        return False
    moment = datetime.fromisoformat(found)
    return (moment if moment.tzinfo else moment.astimezone()) > datetime.now(UTC)
