"""Dates as people and programs write them, to ISO 8601."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
from functools import lru_cache

from rootdex.analysis.language import LANGUAGES, get_language
from rootdex.indexer.readers.columns import fold

ORDERS = ("dmy", "mdy", "ymd")
_YEARS = range(1500, 2200)
_ENGLISH_MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
_MONTHS = list(zip(_ENGLISH_MONTHS, *(get_language(c).months for c in LANGUAGES), strict=True))
_ZONES = {"z": 0, "ut": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "trt": 3}
_ZONES |= {"tsi": 3, "est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6}
_ZONES |= {"pst": -8, "pdt": -7}
_CLOCK = re.compile(
    r"(?<!\d)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r"\s*(?P<half>[AP]\.?\s?M\b\.?|Ö[ÖS]\b)?\s*(?P<zone>[^\W\d]{1,4}\b)?"
    r"\s*(?:(?P<sign>[+-])(?P<hours>[01]?\d):?(?P<minutes>[0-5]\d)?(?![\d./-]))?",
    re.IGNORECASE,
)
# Turkish also writes the time of day as 21.06, after the date.
_DOTTED_CLOCK = re.compile(r"(?<=\s)(\d\d?)\.(\d\d)(?:\.(\d\d))?$")
# Spanish Tuesday, also cut short before a month's name, and English "1 hour 20 minutes ago".
_LIKE_A_MONTH = re.compile(r"\bmartes\b|^mar\b(?=\W*\d+\W*(?:de )?[a-z]{3})|\bago$", re.IGNORECASE)
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_NO_DATE = re.compile(r"0000-00-00|0001-01-01")


def readings(written: str, language: str | None) -> dict[str, str | None]:
    """What a date may mean, by the order of its parts. Empty if it is no date.

    The only key is "" where the way it is written leaves no doubt.
    """
    if _NO_DATE.match(written):
        return {"": None}
    try:
        if len(written) > 100:
            return {}
        if _NUMBER.fullmatch(written):
            return {"": _iso(_from_number(written))}
        with suppress(ValueError):
            exact = date if len(written) == 10 else datetime
            return {"": _iso(exact.fromisoformat(written))}
        return _from_words(written, language)
    except (ValueError, OverflowError):
        return {}


def _iso(moment: date) -> str:
    offset = moment.utcoffset() if isinstance(moment, datetime) else None
    if moment.year not in _YEARS or (
        offset and (abs(offset).seconds > 64800 or offset.seconds % 60)
    ):
        raise ValueError("out of range")
    # Spreadsheets and databases write a bare day as its midnight.
    return moment.isoformat().removesuffix("T00:00:00")


def _from_number(written: str) -> date:
    number, digits = float(written), len(written.partition(".")[0])
    if len(written) == 4:
        return date(int(written), 1, 1)
    if digits == 5:
        # A spreadsheet's count of days.
        return datetime(1899, 12, 30) + timedelta(seconds=round(number * 86400))
    if digits == 8:
        return date.fromisoformat(written)
    if digits in (12, 14) and written.startswith(("19", "20")):
        return datetime.fromisoformat(f"{written[:8]}T{written[8:]}")
    if digits in (9, 10, 12, 13):
        return datetime.fromtimestamp(number // 1000 if digits > 10 else number, UTC)
    raise ValueError("no date")


def _from_words(written: str, language: str | None) -> dict[str, str | None]:
    written = _DOTTED_CLOCK.sub(lambda clock: ":".join(filter(None, clock.groups())), written)
    clock = _CLOCK.search(written)
    rest = written.replace(clock[0], " ") if clock else written
    if clock and clock["zone"] and _month(clock["zone"]):
        rest += f" {clock['zone']}"
    rest = _LIKE_A_MONTH.sub(" ", rest)
    numbers = re.findall(r"\d+", rest)
    months = [month for word in re.findall(r"[^\W\d]{3,}", rest) if (month := _month(word))]
    if len(months) == 1 and len(numbers) == 2:
        day, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
        parts = {"": (year, str(months[0]), day)}
    elif months or len(numbers) != 3:
        return {}
    elif len(numbers[0]) == 4:
        parts = {"": (numbers[0], numbers[1], numbers[2])}
    else:
        first, second, third = numbers
        parts = {"dmy": (third, second, first), "mdy": (third, first, second)}
        if re.search(r"\d\.\d+\.\d", rest):
            # No country writes the month first with dots.
            parts = {"": parts["dmy"]}
        elif len(third) <= 2 and language and get_language(language).writes_year_first:
            parts["ymd"] = (first, second, third)
    found: dict[str, str | None] = {}
    for order, (year, month_number, day) in parts.items():
        with suppress(ValueError):
            century = 0 if len(year) != 2 else 2000 if int(year) < 50 else 1900
            moment = date(int(year) + century, int(month_number), int(day))
            found[order] = _iso(datetime.combine(moment, _time(clock)) if clock else moment)
    return found


@lru_cache(maxsize=1024)
def _month(word: str) -> int | None:
    """The word may be a name cut short, or a name with an ending."""
    word = fold(word)
    for number, names in enumerate(_MONTHS, 1):
        if len(word) > 2 and any(n.startswith(word) or word.startswith(n) for n in names):
            return number
    return None


def _time(clock: re.Match[str]) -> time:
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + 12 * (fold(clock["half"]) in ("pm", "os"))
    zone = None
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        zone = timezone(-offset if clock["sign"] == "-" else offset)
    elif (name := fold(clock["zone"] or "")) in _ZONES:
        zone = timezone(timedelta(hours=_ZONES[name]))
    return time(hour, int(clock["minute"]), int(clock["second"] or 0), tzinfo=zone)
