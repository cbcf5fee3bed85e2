"""What Python users hold, as the plain values that a query keeps."""

from collections.abc import Iterable, Mapping
from datetime import date
from numbers import Integral, Real
from typing import Any, NoReturn

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.schema.fields import as_text


class BadQuery(RootdexError):  # noqa: N818
    """The search itself is at fault, not the archive."""


def as_string(name: str, value: object) -> str:
    return value if isinstance(value, str) else "" if value is None else _refuse(name, value)


def as_choice(name: str, value: object, allowed: tuple[str, ...]) -> str:
    if not (isinstance(value, str) and value in allowed):
        raise BadQuery(f"Unknown {name} {value!r}. Use one of: {', '.join(allowed)}.")
    return value


def as_flag(name: str, value: object) -> bool:
    return value if isinstance(value, bool) else _refuse(name, value, "True or False")


def as_size(name: str, value: object) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or value < 0:
        raise BadQuery(f"The {name} cannot be {value!r}. Give a whole number, 0 or more.")
    return int(value)


def as_strings(name: str, given: object) -> tuple[str, ...]:
    return () if _is_blank(given) else tuple(_scalar(name, each) for each in _members(given))


def as_date(name: str, value: object) -> str | None:
    if isinstance(value, date):
        return value.isoformat()[:10]
    if isinstance(value, Integral) and len(str(value)) == len("2025") and int(value) > 0:
        return str(value)
    if isinstance(value, str | None):
        return value or None
    return _refuse(name, value, 'a date, a year such as 2025, or a string such as "2025-07"')


def as_conditions(given: object) -> tuple[tuple[str, str], ...]:
    if _is_blank(given):
        return ()
    members = list(given.items()) if isinstance(given, Mapping) else _members(given)
    if len(members) == 2 and isinstance(members[0], str) and "=" not in members[0]:
        members = [members]  # one bare pair
    return tuple(pair for each in members for pair in _conditions(each))


def parse_where(condition: str) -> tuple[str, str]:
    name, equals, value = condition.partition("=")
    if not (equals and name.strip()):
        raise BadQuery(f"Write the filter {condition!r} as FIELD=VALUE, such as author=Ajans.")
    return name.strip(), value.strip()


def _conditions(given: object) -> list[tuple[str, str]]:
    if isinstance(given, str):
        return [parse_where(given)]
    match given:
        case [str(name), values] if name.strip():
            # With no alternatives the filter would vanish, and everything would pass.
            alternatives = _members(values) or _refuse(f"where[{name!r}]", values, "some value")
            return [(name, _scalar(f"where[{name!r}]", each)) for each in alternatives]
    return _refuse("where", given, 'a dict such as {"author": "Ajans"}')


def _members(given: object) -> list[Any]:
    """A dict or a frame would give its keys, so it counts as one value."""
    is_flat = getattr(given, "ndim", 1) == 1 and not isinstance(given, str | bytes | Mapping)
    return list(given) if is_flat and isinstance(given, Iterable) else [given]


def _scalar(name: str, value: Any) -> str:
    if getattr(value, "ndim", None) == 0:  # NumPy's
        value = value.item()
    is_missing = isinstance(value, Real | date) and value != value  # NaN or NaT
    if is_missing or not isinstance(value, str | Real | date):
        _refuse(name, value, "a string or a number, or a list of them")
    return value.isoformat() if isinstance(value, date) else as_text(value)


def _is_blank(given: object) -> bool:
    return given is None or (isinstance(given, str) and not given)


def _refuse(name: str, value: object, wanted: str = "a string") -> NoReturn:
    shown = " ".join(repr(value).split())[:60]
    raise BadQuery(f"A query's {name} cannot be {shown}. Give {wanted}.")
