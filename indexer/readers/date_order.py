"""One file's dates, whose order of day and month may show only in other records."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from rootdex.indexer.readers import dates
from rootdex.indexer.readers.columns import NO_COLUMN
from rootdex.indexer.readers.options import ReadOptions
from rootdex.indexer.readers.records import BadRecordError
from rootdex.indexer.readers.values import as_label


class FileDates:
    """`upcoming` gives the fields of the next records. It is asked once at most."""

    def __init__(
        self, options: ReadOptions, upcoming: Callable[[], Iterable[dict[str, Any]]]
    ) -> None:
        self._options, self._upcoming = options, upcoming
        self._orders = {options.date_order} if options.date_order else set(dates.ORDERS)
        self._scanned = bool(options.date_order)

    def readings(self, value: Any) -> dict[str, str | None]:
        with suppress(BadRecordError):
            written = as_label(value, "date")
            return dates.readings(written, self._options.language) if written else {"": None}
        return {}

    def read(self, value: Any, column: str) -> str | None:
        readings = self.readings(value)
        if "" in readings:
            return readings[""]
        shown = repr(str(value)[:60])
        if self._options.date_order:
            readings = {order: day for order, day in readings.items() if order in self._orders}
        if not readings:
            raise BadRecordError(
                f"The date {shown} cannot be read. Write it as 2025-07-23, check any --date-order, "
                f"or give --date-column {NO_COLUMN}."
            )
        if not self._options.date_order:
            self._orders &= set(readings)
        if len(set(readings.values())) > 1 and not self._scanned:
            self._scanned = True
            for fields in self._upcoming():
                if (later := self.readings(fields.get(column))) and "" not in later:
                    self._orders &= set(later)
        meanings = {readings[order] for order in self._orders or readings}
        if len(meanings) > 1:
            raise BadRecordError(
                f"The date {shown} could be {' or '.join(sorted(map(str, meanings)))}. "
                f"Give --date-order {' or '.join(readings)}."
            )
        return meanings.pop()
