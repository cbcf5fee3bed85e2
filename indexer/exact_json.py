"""JSON in which numbers keep their digits. orjson alone makes a float of a long integer."""

from decimal import Decimal
from typing import Any

import msgspec
import orjson

Members = dict[str, msgspec.Raw]
"""An object's members, each as the very bytes that it was written with."""


def exact_float(written: str) -> float | Decimal:
    """A float, unless that would be another number."""
    if len(written) < _SAFE_DIGITS or Decimal(repr(float(written))) == Decimal(written):
        return float(written)
    return Decimal(written)


_SAFE_DIGITS = 16
_DECODER = msgspec.json.Decoder(float_hook=exact_float)
_MEMBERS = msgspec.json.Decoder(Members)
_ENCODER = msgspec.json.Encoder(
    enc_hook=lambda value: msgspec.Raw(orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)),
    decimal_format="number",
)


def loads(data: bytes | str) -> Any:
    """Raises ValueError."""
    try:
        return _DECODER.decode(data)
    except RecursionError as error:
        raise ValueError("it is nested too deeply") from error


def dumps(value: object) -> bytes:
    """Raises TypeError or ValueError."""
    return _ENCODER.encode(value)


def members(data: bytes | msgspec.Raw) -> Members:
    return _MEMBERS.decode(data)


def items(data: bytes | msgspec.Raw) -> list[msgspec.Raw]:
    return msgspec.json.decode(data, type=list[msgspec.Raw])


def merged(data: bytes | msgspec.Raw, change: dict[str, Any]) -> dict[str, Any]:
    """An object with a change laid over it as a partial update would, and the rest untouched."""
    kept: dict[str, Any] = members(data)
    for name, value in change.items():
        is_inside = isinstance(value, dict) and name in kept and bytes(kept[name])[:1] == b"{"
        kept[name] = merged(kept[name], value) if is_inside else value
    return kept
