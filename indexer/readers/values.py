"""Values as files hold them, to values that the cluster accepts."""

import ast
import math
import re
import unicodedata
import warnings
from collections.abc import Mapping
from datetime import date, time
from decimal import Decimal
from typing import Any

from rootdex.indexer.exact_json import exact_float
from rootdex.indexer.readers import limits
from rootdex.indexer.readers.records import TOO_DEEP, BadRecordError
from rootdex.indexer.schema.tags import TAGS, tags_in

# What databases, pandas and spreadsheets write for no value.
_NOTHING = {"", "-", "nan", "NaN", "NaT", "null", "NULL", "None", "\\N", "n/a", "N/A", "#N/A"}
# Where MongoDB, WordPress and others put a value that they wrap in an object.
_WRAPPERS = ("$oid", "$date", "$numberLong", "rendered", "name", "term", "label", "title")
_LONGEST_INTEGER = 10**900  # the engine's parser stops at 1,000 digits
_WHOLE_NUMBER = re.compile(r"-?\d+\.0")


def json_value(value: Any, depth: int = 1) -> Any:
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, int):
        return value if abs(value) < _LONGEST_INTEGER else str(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict | list | tuple):
        if depth >= limits.NESTING:
            raise BadRecordError(TOO_DEEP)
        if isinstance(value, dict):
            return {str(key): json_value(item, depth + 1) for key, item in value.items()}
        return [json_value(item, depth + 1) for item in value]
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, Decimal):
        if value == value.to_integral() and abs(value) < _LONGEST_INTEGER:
            return int(value)
        # The engine would round it the first time that it updates the article.
        return (
            json_value(float(value)) if isinstance(exact_float(str(value)), float) else str(value)
        )
    return json_value(value.tolist(), depth) if hasattr(value, "tolist") else str(value)


def at_path(fields: Mapping[str, Any], path: str) -> Any:
    """The value at a dotted path. Through a list, it is the list of each item's."""
    if path in fields:
        return fields[path]
    name, _, rest = path.partition(".")
    inner = fields.get(name)
    if isinstance(inner, list):
        found = (at_path(each, rest) for each in inner if isinstance(each, dict))
        return [value for value in found if value is not None]
    return at_path(inner, rest) if isinstance(inner, dict) else None


def as_text(value: Any, role: str) -> str:
    if isinstance(value, str):
        return value
    value = json_value(value)
    if isinstance(value, list) and (role in ("text", "title") or len(value) < 2):
        return "\n".join(as_text(part, role) for part in value)
    if isinstance(value, dict) and (key := next(filter(value.__contains__, _WRAPPERS), None)):
        return as_text(value[key], role)
    if isinstance(value, list | dict):
        raise BadRecordError(
            f"The {role} is a list or an object. Make it one value, or give --{role}-column."
        )
    if isinstance(value, float) and value.is_integer():
        if role == "id" and abs(value) > 2**53:
            raise BadRecordError(
                "The id is a number too long to keep its digits. Put it in quotes."
            )
        value = int(value)
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def as_label(value: Any, role: str) -> str:
    """A short value, such as an id. Empty if there is none."""
    label = (value if type(value) is str else as_text(value, role)).strip()
    if label in _NOTHING:
        return ""
    # A column of whole numbers that has gaps is saved by pandas as 1.0, 2.0.
    return label[:-2] if label.endswith(".0") and _WHOLE_NUMBER.fullmatch(label) else label


def as_categories(value: Any) -> tuple[str, ...]:
    value = _written_list(value.strip()) if isinstance(value, str) else json_value(value)
    items = value if isinstance(value, list | tuple) else [value]
    labels = (unicodedata.normalize("NFC", as_label(item, "category")) for item in items)
    categories = tuple(dict.fromkeys(filter(None, labels)))
    if len(categories) > limits.CATEGORIES:
        raise BadRecordError(f"It has over {limits.CATEGORIES} categories. Keep the main ones.")
    if any(len(category) > limits.CATEGORY_CHARACTERS for category in categories):
        raise BadRecordError(
            f"The category is over {limits.CATEGORY_CHARACTERS} characters. "
            "Shorten it, or name the right column with --category-column."
        )
    return categories


def as_tags(value: Any) -> list[str]:
    value = _written_list(value.strip()) if isinstance(value, str) else json_value(value)
    if isinstance(value, list):
        return list(tags_in({TAGS: [as_label(item, "tags") for item in value]}))
    return list(tags_in({TAGS: as_label(value, "tags")}))


def _written_list(cell: str) -> Any:
    """A table holds a list as `["a", "b"]` or `['a', 'b']`."""
    if cell.startswith("[") and len(cell) <= limits.CATEGORIES * limits.CATEGORY_CHARACTERS:
        try:
            with warnings.catch_warnings(action="ignore"):
                items = ast.literal_eval(cell)
            return [str(item).encode(errors="replace").decode() for item in items]
        except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            pass
    return cell
