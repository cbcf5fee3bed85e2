"""The date facet's periods: as the engine chose them, or made here from several archives' days."""

from collections import Counter
from datetime import date, timedelta
from typing import Any

from rootdex.indexer.search.results import Period

MOST_PERIODS = 48
_DAY = timedelta(days=1)
_MONTHS = {"M": 1, "y": 12}
_INTERVALS = ("1d", "7d", "1M", "3M", "1y", "5y", "10y", "20y", "50y", "100y", "500y")


def periods_in(histograms: list[dict[str, Any]]) -> list[Period]:
    """From one histogram that names its `interval`, or from any number that count by day."""
    counts: Counter[str] = Counter()
    for histogram in histograms:
        counts.update({each["key_as_string"]: each["doc_count"] for each in histogram["buckets"]})
    if interval := histograms[0].get("interval"):
        return [_period(first, interval, count) for first, count in counts.items()]
    days = {day: count for written, count in counts.items() if (day := _parsed(written))}
    odd = [
        _period(written, "1d", count) for written, count in counts.items() if not _parsed(written)
    ]
    return [*(_grouped(days) if days else ()), *odd]


def _grouped(days: dict[date, int]) -> list[Period]:
    """By the shortest interval that needs no more than `MOST_PERIODS`."""
    for interval in _INTERVALS:
        length, unit = int(interval[:-1]), interval[-1]
        first = _number(min(days), unit)
        if (_number(max(days), unit) - first) // length < MOST_PERIODS:
            break
    counts: Counter[int] = Counter()
    for day, count in days.items():
        counts[(_number(day, unit) - first) // length] += count
    return [
        _period(_start(first + place * length, unit).isoformat(), interval, counts[place])
        for place in range(max(counts) + 1)
    ]


def _period(first: str, interval: str, count: int) -> Period:
    """`interval` is such as 7d, 3M or 1y."""
    length, unit = int(interval[:-1]), interval[-1]
    try:
        last = (_start(_number(date.fromisoformat(first), unit) + length, unit) - _DAY).isoformat()
    except (ValueError, OverflowError):  # another client wrote a year that Python has not
        last = first
    return {"from": first, "to": last, "count": count}


def _number(day: date, unit: str) -> int:
    """Of its day, month or year, in a count that runs through all years."""
    return day.toordinal() if unit == "d" else (day.year * 12 + day.month - 1) // _MONTHS[unit]


def _start(number: int, unit: str) -> date:
    if unit == "d":
        return date.fromordinal(number)
    year, month = divmod(number * _MONTHS[unit], 12)
    return date(year, month + 1, 1)


def _parsed(written: str) -> date | None:
    try:
        return date.fromisoformat(written)
    except ValueError:
        return None
