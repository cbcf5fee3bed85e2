"""One file's records to articles."""

from collections import Counter, deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from rootdex.indexer.article import Article, Withdrawal, article_id
from rootdex.indexer.readers import columns, limits, unused
from rootdex.indexer.readers.date_order import FileDates
from rootdex.indexer.readers.garbled import repaired
from rootdex.indexer.readers.labels import Labels
from rootdex.indexer.readers.leads import with_lead
from rootdex.indexer.readers.options import ReadOptions
from rootdex.indexer.readers.own_export import exported, is_export
from rootdex.indexer.readers.publication import unpublished_status
from rootdex.indexer.readers.records import (
    TOO_WIDE,
    UNCHECKED,
    BadFileError,
    BadRecordError,
    Layout,
    Record,
)
from rootdex.indexer.readers.shapes import reshaped
from rootdex.indexer.readers.values import as_label, as_tags, as_text, at_path, json_value
from rootdex.indexer.schema.tags import TAGS

_RECORDS_FOR_COLUMNS = 100
# A file in date order may go twelve days without showing which number is the day.
_RECORDS_AHEAD = 50_000
_CHARACTERS_AHEAD = 32 * limits.MEGABYTE
_STATUS_NAMES = columns.listed_words("status")
_KEPT_TOO = ("summary", "tags")
_NEVER_TEXT = {"author", "authors", "yazar", "egilea", "source", "kaynak", "iturria", "tags"}


class Conversion:
    """Gives records back in order, and looks ahead where one alone leaves doubt."""

    def __init__(
        self, records: Iterator[Record], options: ReadOptions, marks: Counter[str]
    ) -> None:
        """Labels that mean none are counted in `marks`."""
        self.columns: dict[str, str] = {}
        """The role of each column met so far. Empty for one that is only kept."""
        self.has_id = False
        """Whether the last article brought its own id."""
        self.unused: dict[str, str] = {}
        """Columns with no role that hold `date` or `text`."""
        self._options = options
        named = columns.named_columns(options).values()
        self._named = [name for name in named if name != columns.NO_COLUMN]
        self._records = map(self._prepared, records)
        self._labels = Labels(self._category_cells, marks)
        self._dates = FileDates(options, lambda: self._upcoming(_RECORDS_AHEAD))
        self._unexamined = _RECORDS_FOR_COLUMNS
        self._likely_date: str | None = None
        self._ahead: deque[Record] = deque()
        self._layouts: dict[tuple[str, ...], Layout] = {}

    def records(self) -> Iterator[Record]:
        self._check_columns()
        while True:
            while self._ahead:
                yield self._ahead.popleft()
            if (record := next(self._records, None)) is None:
                return
            yield record

    def unpublished(self, record: Record) -> str:
        """Why the record is to be left out, if it is."""
        if self._options.unpublished or self._options.keep_repeats or record.withdrawal:
            return ""
        if record.unpublished or record.fault:
            return record.unpublished
        layout = record.layout = self._layout(record.fields)
        for name in () if layout.is_export else layout.statuses:
            if status := unpublished_status(record.fields[name]):
                return status
        return ""

    def article(self, record: Record) -> Article:
        if record.fault:
            raise BadRecordError(record.fault)
        fields, lenient = record.fields, self._options.keep_repeats
        layout = record.layout or self._layout(fields)
        if layout.is_export and (
            article := exported(fields, layout.others, self._options.id_prefix)
        ):
            self.has_id = True
            return article
        values = {role: fields[name] for role, name in layout.roles.items()}
        body, title = as_text(values.get("text", ""), "text"), values.get("title", "")
        text = with_lead(values["summary"], body) if "summary" in values else body
        title = as_text(title, "title").strip()
        if len(text) + len(title) > limits.ARTICLE_CHARACTERS:
            raise BadRecordError(
                f"The article is over {limits.ARTICLE_CHARACTERS:,} characters. Split it."
            )
        if not (title or lenient or record.withdrawal or text.strip()):
            raise BadRecordError("It has no text and no title. Add one, or remove the record.")
        given = as_label(values["id"], "id") if "id" in values else ""
        given = given and (self._options.id_prefix or "") + given
        url = as_label(values["url"], "url") if "url" in values else ""
        if len(given.encode()) > limits.ID_BYTES and not lenient:
            raise BadRecordError(f"The id is over {limits.ID_BYTES} bytes. Shorten it.")
        if len(url) > limits.URL_CHARACTERS:
            raise BadRecordError(
                f"The URL is over {limits.URL_CHARACTERS:,} characters. Shorten it."
            )
        self.has_id = bool(given)
        if record.withdrawal:
            article = _withdrawal(given, is_final=record.withdrawal == "final")
        else:
            article = Article(
                article_id(given, url, title, body or text), text, title, url=url or None
            )
            article.categories = self._labels.of(values.get("category", ""))
            article.guessed_category = record.guessed_category and not self._options.category_column
            article.is_partial = record.is_partial
        for name in layout.others:
            if (value := json_value(fields[name])) is not None and value != "":
                article.extra[name] = value
        for role in layout.dates:
            self._set_date(article, role, layout.roles[role], values[role])
        if "tags" in values:
            self._set_tags(article, values["tags"], has_own=TAGS in fields)
        if self._unexamined:
            self._unexamined -= 1
            self._examine({name: fields[name] for name in layout.others}, layout, text)
        if self._likely_date in fields and not article.date:
            try:
                article.date = self._dates.read(fields[self._likely_date], self._likely_date)
            except BadRecordError:  # a guess is no ground to reject the record
                self.unused[self._likely_date] = "date"
        return article

    def _prepared(self, record: Record) -> Record:
        if not is_export(record.fields):
            record.fields = repaired(record.fields, self._options.language)
        record = reshaped(record)
        for name in self._named:
            if name not in record.fields and (value := _named_value(record, name)) is not None:
                record.fields[name] = value
        return record

    def _examine(self, others: dict[str, Any], layout: Layout, text: str) -> None:
        others.pop(layout.roles.get("summary", ""), None)
        self.unused |= dict.fromkeys(unused.text_columns(others, text), "text")
        if not (self._likely_date or "date" in self.columns.values() or self._options.date_column):
            candidates = unused.date_columns(others, self._options.language)
            self.unused |= dict.fromkeys(candidates, "date")
            if found := unused.publication_date(candidates):
                self._likely_date = found
                self.columns[found] = "date"
                self.unused = {name: kind for name, kind in self.unused.items() if kind != "date"}

    def _category_cells(self) -> Iterator[Any]:
        """Of the next records. `classify` has no use for them."""
        for fields in () if self._options.keep_repeats else self._upcoming(_RECORDS_AHEAD):
            with suppress(BadRecordError):
                yield fields.get(self._layout(fields).roles.get("category", ""))

    def _layout(self, fields: dict[str, Any]) -> Layout:
        names = tuple(fields)
        if layout := self._layouts.get(names):
            return layout
        if len(names) > limits.COLUMNS:
            raise BadRecordError(TOO_WIDE)
        if UNCHECKED in fields:
            raise BadRecordError(
                f"Check that each value is in its column, then remove {UNCHECKED}."
            )
        columns.check_one_text(names, self._options)
        roles = columns.find_columns(names, self._options)
        # A column that was plain data beside a better one stays so where that one is missing.
        roles = {r: name for r, name in roles.items() if r == "text" or self.columns.get(name, r)}
        spent = {name for role, name in roles.items() if role not in _KEPT_TOO}
        spent.update(columns.dropped_columns(names))
        dated = [role for role in ("date", "corrected_at") if role in roles]
        layout = Layout(
            roles,
            [name for name in names if name not in spent],
            dated,
            [name for name in names if columns.fold(name) in _STATUS_NAMES],
            is_export(fields) and not columns.named_columns(self._options),
        )
        # Records that each have keys of their own must not fill the memory.
        if len(self._layouts) < 256:
            self._layouts[names] = layout
            self.columns = dict.fromkeys(layout.others, "") | self.columns
            self.columns |= {name: role for role, name in roles.items()}
        return layout

    def _upcoming(self, count: int) -> Iterator[dict[str, Any]]:
        """The fields of the next good records, which stay in their turn."""
        yield from [record.fields for record in self._ahead if _is_usable(record)]
        size = 0
        while len(self._ahead) < count and size < _CHARACTERS_AHEAD:
            if (record := next(self._records, None)) is None:
                return
            self._ahead.append(record)
            size += len(record.raw or str(record.fields))
            if _is_usable(record):
                yield record.fields

    def _check_columns(self) -> None:
        """Refuse the file as a whole if its first records lack a column that is needed."""
        named = columns.named_columns(self._options)
        missing = {"text"} | set(named)
        missing -= {role for role, name in named.items() if name == columns.NO_COLUMN}
        seen: dict[str, None] = {}
        has_title = has_prose = False
        unclear = None
        for fields in self._upcoming(_RECORDS_FOR_COLUMNS):
            seen |= dict.fromkeys(fields)
            try:
                layout = self._layout(fields)
            except BadRecordError as error:
                if UNCHECKED in fields:
                    return
                unclear = error
                continue
            if not (missing := missing - set(layout.roles)):
                return
            has_title |= "title" in layout.roles
            has_prose |= any(_is_prose(name, fields[name]) for name in layout.others)
        if unclear:
            raise BadFileError(str(unclear))
        if not seen:
            return
        for role in sorted(missing & set(named)):
            raise BadFileError(
                f"There is no column {named[role]!r}. {columns.listed(seen)} "
                f"Name one of them with --{role}-column."
            )
        if has_prose or not has_title:
            raise BadFileError(
                f"It is unclear which column holds the text. {columns.listed(seen)} "
                "Name it with --text-column."
            )

    def _set_tags(self, article: Article, value: Any, has_own: bool) -> None:
        """The column is kept under its own name too. One named `tags` stays as it is given."""
        if self._options.tags_column:
            article.extra[TAGS] = as_tags(value)
        elif not has_own:
            with suppress(BadRecordError):  # a guess is no ground to reject the record
                article.extra |= {TAGS: tags} if (tags := as_tags(value)) else {}

    def _set_date(self, article: Article, role: str, column: str, value: Any) -> None:
        try:
            setattr(article, role, self._dates.read(value, column))
        except BadRecordError:
            # `data` is Basque for date, but in an English file it may hold anything.
            is_guess = columns.fold(column) == "data" and not self._options.date_column
            if not (self._options.keep_repeats or (is_guess and not self._dates.readings(value))):
                raise
            article.extra[column] = json_value(value)


def _is_usable(record: Record) -> bool:
    return not (record.fault or record.withdrawal)


def _withdrawal(identifier: str, is_final: bool) -> Article:
    if not identifier:
        raise BadRecordError(
            "It withdraws a story, but has no id. Add it, or use `rootdex delete`."
        )
    return Withdrawal(identifier, "", is_final=is_final)


def _named_value(record: Record, name: str) -> Any:
    """A column that an option names may lie inside another, or have gone into a format's own."""
    found = at_path(record.fields, name)
    if found is None and record.spent:
        wanted = columns.fold(name)
        alike = (value for key, value in record.spent.items() if columns.fold(key) == wanted)
        return next(alike, at_path(record.spent, name))
    return found


def own_columns(options: ReadOptions) -> ReadOptions:
    """The options for a format whose reader names the columns itself."""
    named = columns.named_columns(options).items()
    unset: dict[str, Any] = {f"{role}_column": None for role, n in named if n != columns.NO_COLUMN}
    return replace(options, **unset) if unset else options


def _is_prose(name: str, value: Any) -> bool:
    return columns.fold(name) not in _NEVER_TEXT and str(value).strip().count(" ") > 1
