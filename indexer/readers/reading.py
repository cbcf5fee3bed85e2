"""Files to articles, with every record accounted for."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.article import Article, Withdrawal
from rootdex.indexer.readers import packing
from rootdex.indexer.readers.columns import NO_COLUMN, named_columns
from rootdex.indexer.readers.conversion import Conversion, own_columns
from rootdex.indexer.readers.copies import Copies, Found
from rootdex.indexer.readers.dates import ORDERS
from rootdex.indexer.readers.decoding import check_encoding, code_page
from rootdex.indexer.readers.folders import spelled
from rootdex.indexer.readers.formats.registry import FORMATS, detect_format, format_named
from rootdex.indexer.readers.options import ReadOptions, Rejection
from rootdex.indexer.readers.records import BadFileError, BadRecordError, Record
from rootdex.indexer.readers.sources import (
    STANDARD_INPUT,
    Source,
    Unread,
    check_paths,
    open_sources,
)

_IN_MEMORY = "the records"
_LACKS = {"has_columns": "has no columns", "is_text": "is no text file"}


class NoArticles(RootdexError):  # noqa: N818
    """The input is empty, which for an archive's inbox is no fault."""


@dataclass
class FileKind:
    """Files that were read in the same way."""

    first_file: str
    format: str
    encoding: str | None
    columns: dict[str, str]
    """The column for each role."""
    other_columns: list[str]
    files: int = 0
    articles: int = 0


@dataclass
class Summary:
    kinds: dict[str, FileKind] = field(default_factory=dict)
    articles: int = 0
    rejected: int = 0
    repeats: int = 0
    """Articles that came again, unchanged or under another label, and were given once."""
    skipped: int = 0
    """Files and sheets that are plainly not articles."""
    first_skipped: str = ""
    withdrawals: int = 0
    unpublished: Counter[str] = field(default_factory=Counter)
    """Records that were left out, by the reason."""
    no_category_marks: Counter[str] = field(default_factory=Counter)
    unused_columns: dict[str, str] = field(default_factory=dict)
    """Those with no role that hold `date` or `text`."""

    @property
    def records(self) -> int:
        left_out = self.rejected + self.repeats + self.unpublished.total()
        return self.articles + self.withdrawals + left_out

    def skip(self, name: str) -> None:
        self.skipped += 1
        self.first_skipped = self.first_skipped or name


def read_articles(
    paths: Sequence[str | Path],
    options: ReadOptions = ReadOptions(),  # noqa: B008
    reject: Callable[[Rejection], None] | None = None,
) -> Iterator[Article]:
    """The articles of files, folders and `-`, in order, with any `Withdrawal` among them.

    A bad record goes to `reject`, or raises RootdexError if there is none. So does a bad file,
    unless it is the only input and gave nothing. Input with no article at all raises.
    """
    return Reading(options, reject).of_files(paths)


class Reading:
    """One pass over the input, which also tells what it found and where it is."""

    def __init__(
        self, options: ReadOptions, reject: Callable[[Rejection], None] | None = None
    ) -> None:
        _check_options(options)
        self.summary = Summary()
        self._options, self._on_reject = options, reject
        self._names: list[str] = []
        self._file = ""
        self._line: int | None = None
        self._latest: Found | None = None
        self._copies = Copies()
        self._unapplied = _format_bound_options(options)

    def of_files(self, paths: Sequence[str | Path]) -> Iterator[Article]:
        check_paths(paths)
        self._names = [STANDARD_INPUT if str(p) == "-" else spelled(str(Path(p))) for p in paths]
        return self._given(self._in_files(paths))

    def of_records(self, records: Iterator[Record]) -> Iterator[Article]:
        self._file, self._names = _IN_MEMORY, [_IN_MEMORY]
        self._unapplied = {}
        return self._given(self._in_memory(records))

    def place(self) -> Rejection:
        """Of the latest article, with no reason."""
        assert self._latest
        return _rejection(self._latest.file, self._latest.record, "")

    def _given(self, found: Iterator[Found]) -> Iterator[Article]:
        for each in chain(found, self._copies.ready(at_end=True)):
            self._latest = each
            yield each.article
        summary = self.summary
        if summary.articles and self._unapplied:
            raise RootdexError(self._inapplicable())
        if summary.articles or summary.withdrawals:
            return
        where = self._names[0] if len(self._names) == 1 else "the input"
        if summary.rejected:
            raise RootdexError(f"No article in {where} could be read. Fix what is reported above.")
        if summary.unpublished:
            raise NoArticles(f"Nothing in {where} was published. To read it, give --unpublished.")
        raise NoArticles(f"There are no articles in {where}. Check that it is the right one.")

    def _in_files(self, paths: Sequence[str | Path]) -> Iterator[Found]:
        for source in open_sources(paths, self._options):
            self._file = source.name
            if not isinstance(source, Unread):
                yield from self._read(source)
            elif source.fault:
                self._reject_file(source.fault)
            else:
                self.summary.skip(source.name)

    def _in_memory(self, records: Iterator[Record]) -> Iterator[Found]:
        try:
            yield from self._converted(
                Conversion(records, self._options, self.summary.no_category_marks)
            )
        except BadFileError as error:
            raise RootdexError(
                f"{error} In Python, rename it or give read_records a ReadOptions."
            ) from error

    def _read(self, source: Source) -> Iterator[Found]:
        summary, options = self.summary, self._options
        articles, records = summary.articles, summary.records
        faults: list[str] = []
        try:
            name = format_named(options.format) if options.format else detect_format(source)
            form = FORMATS[name]
            self._unapplied = {
                o: has for o, has in self._unapplied.items() if not getattr(form, has)
            }
            if self._unapplied and self._names == [self._file]:
                raise BadFileError(self._inapplicable())
            conversion = Conversion(
                _until_fault(form.reader()(source), faults),
                options if form.has_columns else own_columns(options),
                summary.no_category_marks,
            )
            yield from self._converted(conversion)
        except BadFileError as error:
            faults.append(str(error))
        else:
            self._describe(source, name, conversion, summary.articles - articles)
        for skipped in source.skipped_parts:
            summary.skip(skipped)
        if records == summary.records:
            if faults:
                self._reject_file(faults[0])
            elif self._names != [self._file]:
                self._reject_file("It has no articles. Check that it is the right one.")
        elif faults:
            self._reject_file(f"{faults[0]} The last record read is on line {self._line}.")

    def _converted(self, conversion: Conversion) -> Iterator[Found]:
        summary, answers_each = self.summary, self._options.keep_repeats
        for record in conversion.records():
            self._line = record.line
            try:
                if reason := conversion.unpublished(record):
                    summary.unpublished[reason] += 1
                    if record.fault or not (record.may_be_taken_down and self._options.take_downs):
                        continue
                    record.withdrawal = "for now"
                found = Found(conversion.article(record), self._file, record)
                if not (answers_each or self._copies.add(found, conversion.has_id)):
                    summary.repeats += 1
                    continue
            except BadRecordError as error:
                self._reject(_rejection(self._file, record, str(error)))
                continue
            if isinstance(found.article, Withdrawal):
                summary.withdrawals += 1
            else:
                summary.articles += 1
                if answers_each:
                    yield found
            yield from self._copies.ready()
        summary.unused_columns |= conversion.unused

    def _inapplicable(self) -> str:
        option, trait = next(iter(self._unapplied.items()))
        return (
            f"{option} does not apply: the input {_LACKS[trait]}. Leave it out, or give --format."
        )

    def _describe(self, source: Source, name: str, conversion: Conversion, articles: int) -> None:
        is_text = FORMATS[name].is_text
        encoding = " and ".join(sorted(source.text.encodings)) or "utf-8" if is_text else None
        roles = {role: column for column, role in conversion.columns.items() if role}
        others = [column for column, role in conversion.columns.items() if not role]
        key = f"{name} {encoding} {sorted(roles.items()) if FORMATS[name].has_columns else ''}"
        kind = self.summary.kinds.setdefault(key, FileKind(source.name, name, encoding, {}, []))
        kind.columns |= roles
        kind.other_columns = list(dict.fromkeys([*kind.other_columns, *others]))[:1000]
        kind.files += 1
        kind.articles += articles

    def _reject_file(self, reason: str) -> None:
        rejection = Rejection(self._file, None, reason)
        if self._names == [self._file] and not self.summary.articles:
            raise RootdexError(str(rejection))
        self._reject(rejection)

    def _reject(self, rejection: Rejection) -> None:
        if self._on_reject is None:
            raise RootdexError(str(rejection))
        self.summary.rejected += 1
        self._on_reject(rejection)


def _rejection(file: str, record: Record, reason: str) -> Rejection:
    place = f"{file}, sheet {record.sheet}" if record.sheet else file
    return Rejection(place, record.line, reason, record.fields or record.raw)


def _format_bound_options(options: ReadOptions) -> dict[str, str]:
    """Those that were given, each with the trait of `Format` that it needs."""
    named = (role for role, name in named_columns(options).items() if name != NO_COLUMN)
    bound = {f"--{role}-column": "has_columns" for role in named}
    return bound | ({"--encoding": "is_text"} if options.encoding else {})


def _until_fault(records: Iterator[Record], faults: list[str]) -> Iterator[Record]:
    """Ends quietly, so that records which were read ahead of the fault still get their turn."""
    try:
        yield from records
    except packing.FILE_FAULTS as error:
        faults.append(packing.explain(error))


def _check_options(options: ReadOptions) -> None:
    code_page(options.language)
    if options.encoding is not None:
        check_encoding(options.encoding)
    if options.format is not None:
        format_named(options.format)
    if options.date_order not in (None, *ORDERS):
        raise RootdexError(
            f"Unknown date order {options.date_order!r}. Use one of: {', '.join(ORDERS)}."
        )
