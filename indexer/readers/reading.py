"""Files to articles, with every record accounted for."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.article import Article
from rootdex.indexer.readers import packing
from rootdex.indexer.readers.conversion import Conversion, own_columns
from rootdex.indexer.readers.dates import ORDERS
from rootdex.indexer.readers.decoding import check_encoding, code_page
from rootdex.indexer.readers.folders import spelled
from rootdex.indexer.readers.formats.registry import FORMATS, detect_format, format_named
from rootdex.indexer.readers.options import ReadOptions, Rejection
from rootdex.indexer.readers.records import BadFileError, BadRecordError, Record
from rootdex.indexer.readers.repeats import SeenKeys
from rootdex.indexer.readers.sources import (
    STANDARD_INPUT,
    Source,
    Unread,
    check_paths,
    open_sources,
)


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
    """Articles that came again unchanged, and were given once."""
    skipped: int = 0
    """Files and sheets that are plainly not articles."""
    first_skipped: str = ""

    def skip(self, name: str) -> None:
        self.skipped += 1
        self.first_skipped = self.first_skipped or name


def read_articles(
    paths: Sequence[str | Path],
    options: ReadOptions = ReadOptions(),  # noqa: B008
    reject: Callable[[Rejection], None] | None = None,
) -> Iterator[Article]:
    """The articles of files, folders and `-`, in order, as they are read.

    A bad record goes to `reject`, or raises RootdexError if there is none. So does a bad file,
    unless it is the only input and gave nothing. Input with no article at all raises.
    """
    return iter(Reading(paths, options, reject))


class Reading:
    """One pass over the input, which also tells what it found and where it is."""

    def __init__(
        self,
        paths: Sequence[str | Path],
        options: ReadOptions,
        reject: Callable[[Rejection], None] | None = None,
    ) -> None:
        _check_options(options)
        check_paths(paths)
        self.summary = Summary()
        self.file = ""
        self.record = Record(None, {})
        """With `file`, where the latest article came from."""
        self._paths, self._options, self._on_reject = paths, options, reject
        self._names = [STANDARD_INPUT if str(p) == "-" else spelled(str(Path(p))) for p in paths]
        self._seen = SeenKeys()

    def __iter__(self) -> Iterator[Article]:
        for source in open_sources(self._paths, self._options):
            self.file = source.name
            if not isinstance(source, Unread):
                yield from self._read(source)
            elif source.fault:
                self._reject_file(source.fault)
            else:
                self.summary.skip(source.name)
        if not self.summary.articles:
            where = self._names[0] if len(self._names) == 1 else "the input"
            if self.summary.rejected:
                raise RootdexError(
                    f"No article in {where} could be read. Fix what is reported above."
                )
            raise NoArticles(f"There are no articles in {where}. Check that it is the right one.")

    def rejection(self, reason: str) -> Rejection:
        """For the latest record."""
        record = self.record
        file = f"{self.file}, sheet {record.sheet}" if record.sheet else self.file
        return Rejection(file, record.line, reason, record.fields or record.raw)

    def _read(self, source: Source) -> Iterator[Article]:
        summary, options = self.summary, self._options
        before = summary.articles, summary.rejected, summary.repeats
        faults: list[str] = []
        try:
            name = format_named(options.format) if options.format else detect_format(source)
            form = FORMATS[name]
            records = _until_fault(form.reader()(source), faults)
            conversion = Conversion(records, options if form.has_columns else own_columns(options))
            for self.record in conversion.records():
                try:
                    article = conversion.article(self.record)
                    if not options.keep_repeats and self._is_repeat(article, conversion.has_id):
                        summary.repeats += 1
                        continue
                except BadRecordError as error:
                    self._reject(self.rejection(str(error)))
                    continue
                summary.articles += 1
                yield article
        except BadFileError as error:
            faults.append(str(error))
        else:
            self._describe(source, name, conversion, summary.articles - before[0])
        for skipped in source.skipped_parts:
            summary.skip(skipped)
        if before == (summary.articles, summary.rejected, summary.repeats):
            if faults:
                self._reject_file(faults[0])
            elif self._names != [self.file]:
                self._reject_file("It has no articles. Check that it is the right one.")
        elif faults:
            self._reject_file(f"{faults[0]} The last record read is on line {self.record.line}.")

    def _is_repeat(self, article: Article, has_id: bool) -> bool:
        # Without ids, copies of a story may differ in such columns as a row number.
        extra = (
            frozenset(zip(article.extra, map(str, article.extra.values()), strict=True))
            if has_id and article.extra
            else None
        )
        content = article.title, article.text, article.categories, article.date, article.url, extra
        if self._seen.add(f"{article.id}\0{hash(content)}"):
            return True
        # Another file or date makes it another version, and `index` chooses between those.
        version = (
            f"{article.id}\0{self.file}\0{article.date}" if has_id or article.url else article.id
        )
        if self._seen.add(version):
            if has_id:
                clash = f"A different article has the id {article.id!r}"
            elif article.url:
                clash = "A different article has this URL"
            else:
                clash = "An article with another category or date has this text"
            raise BadRecordError(f"{clash}, and came first. Give this one an id of its own.")
        return False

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
        rejection = Rejection(self.file, None, reason)
        if self._names == [self.file] and not self.summary.articles:
            raise RootdexError(str(rejection))
        self._reject(rejection)

    def _reject(self, rejection: Rejection) -> None:
        if self._on_reject is None:
            raise RootdexError(str(rejection))
        self.summary.rejected += 1
        self._on_reject(rejection)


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
