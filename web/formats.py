"""Dates, numbers and the names of languages, as a page's language writes them."""

import calendar
from datetime import date

from babel.dates import format_date
from babel.numbers import format_decimal, format_percent

from rootdex.web.translation import N_, Translator

# Translators: a date pattern of Unicode's CLDR.
_DAY = N_("d MMM y")
# Translators: a date pattern of Unicode's CLDR.
_MONTH = N_("MMM y")


class Formats:
    def __init__(self, translator: Translator) -> None:
        self._locale, self._translated = translator.locale, translator.messages.gettext

    def day(self, written: str) -> str:
        """As written where it is not ISO 8601, which an adopted index allows."""
        day = _parsed(written)
        return self._date(day, _DAY) if day else written

    def period(self, first_day: str, last_day: str) -> str:
        """Whole years and months go by their names."""
        first, last = _parsed(first_day), _parsed(last_day)
        if not (first and last):
            ends = [self.day(first_day), self.day(last_day)]
        elif first.day > 1 or last.day < calendar.monthrange(last.year, last.month)[1]:
            ends = [self._date(each, _DAY) for each in (first, last)]
        elif (first.month, last.month) == (1, 12):
            ends = [str(first.year), str(last.year)]
        else:
            ends = [self._date(each, _MONTH) for each in (first, last)]
        return " – ".join(dict.fromkeys(ends))

    def percent(self, share: float | None, digits: int = 0) -> str:
        """A share that is not quite none or all is never rounded to that."""
        if share is None:
            return "–"
        step = 10 ** -(2 + digits)
        sign = "<" if 0 < share <= step / 2 else ">" if 1 - step / 2 <= share < 1 else ""
        shown = min(max(share, step), 1 - step) if sign else share
        pattern = self._locale.percent_formats[None].pattern
        precise = pattern.replace("0", f"0.{'0' * digits}") if digits else pattern
        return sign + format_percent(shown, precise, self._locale)

    def signed(self, weight: float) -> str:
        return format_decimal(weight, "+0.0;−0.0", self._locale)

    def language_name(self, code: object) -> str:
        return str(self._locale.languages.get(str(code), code))

    def _date(self, day: date, pattern: str) -> str:
        return format_date(day, self._translated(pattern), self._locale)


def _parsed(written: str) -> date | None:
    try:
        return date.fromisoformat(written[:10] if written[4:5] == "-" else "")
    except ValueError:
        return None
