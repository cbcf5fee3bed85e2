"""Reads articles for a job, and keeps account of the records that went wrong."""

import pickle
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import asdict, replace
from io import BufferedRandom
from pathlib import Path
from typing import Any, TypedDict

from rootdex.analysis.errors import RootdexError
from rootdex.indexer.article import Article, Withdrawal
from rootdex.indexer.progress import Progress
from rootdex.indexer.readers.options import ReadOptions, Rejection
from rootdex.indexer.readers.reading import Reading
from rootdex.indexer.readers.rejects_file import RejectsFile

_REJECTIONS_SHOWN = 10
_ARTICLES_SHOWN = 3
_UNUSED = {
    "date": "holds dates, and is only kept. If articles are of that date, give --date-column.",
    "text": "holds long text, and is kept but not searched. To search it, give --summary-column.",
}


class Preview(TypedDict):
    inputs: list[dict[str, Any]]
    articles: int
    rejected: int
    repeats: int
    withdrawals: int
    unpublished: dict[str, int]
    first_articles: list[dict[str, Any]]
    categories: dict[str, int]
    without_category: int


class TrackedReading(Iterator[Article]):
    """Closing it reports what was passed over. With `save`, bad records go to a rejects file."""

    def __init__(
        self,
        paths: Sequence[str | Path],
        options: ReadOptions,
        progress: Progress,
        save: bool = True,
        rejects: Path | None = None,
    ) -> None:
        self.rejected = 0
        self._paths, self._options, self._note = paths, options, progress.note
        self._saved = RejectsFile(rejects) if save else None
        self._reading = Reading(options, self._report)
        self.summary = self._reading.summary
        self._articles = self._reading.of_files(paths)
        self._refused: dict[str, str] = {}
        self._piped: BufferedRandom | None = None
        # The cluster may refuse an article long after it was read. Files can be read again to
        # find it, but what comes through a pipe has to be kept.
        again = all(str(p) != "-" and (Path(p).is_file() or Path(p).is_dir()) for p in paths)
        if save and not again and not options.keep_repeats:
            self._piped = tempfile.TemporaryFile()  # noqa: SIM115

    def __next__(self) -> Article:
        article = next(self._articles)
        if self._piped:
            pickle.dump((article.id, self._reading.place()), self._piped)
        return article

    def reject(self, article_id: str, reason: str) -> None:
        """For an article that could not be written. It is reported and saved at the end."""
        self._refused[article_id] = reason

    def close(self) -> None:
        places: dict[str, Rejection] = {}
        if self._refused:
            with suppress(RootdexError):
                for article_id, place in self._read_again():
                    if article_id in self._refused:
                        places[article_id] = place  # of its versions, the last is the one refused
        for article_id, reason in self._refused.items():
            place = places.get(article_id) or Rejection(f"article {article_id}", None, "")
            self._report(replace(place, reason=reason))
        if self._piped:
            self._piped.close()
        if self._saved:
            self._saved.close()
        summary = self.summary
        if summary.repeats:
            self._note(f"Repeats, read only once: {summary.repeats:,}.")
        if summary.unpublished:
            self._note(f"Left out as not published articles: {_counted(summary.unpublished)}.")
        if summary.no_category_marks:
            self._note(f"Read as no category: {_counted(summary.no_category_marks)}.")
        for name, holds in list(summary.unused_columns.items())[:_REJECTIONS_SHOWN]:
            self._note(f"The column {name[:60]!r} {_UNUSED[holds]}")
        if summary.skipped:
            self._note(
                f"Skipped as not articles: {summary.skipped:,}, such as {summary.first_skipped}."
            )
        if self.rejected:
            path = self._saved and self._saved.path
            remedy = f" Fix them in {path}, and give that file as the input." if path else ""
            self._note(f"Rejected: {self.rejected:,}.{remedy}")

    def _read_again(self) -> Iterator[tuple[str, Rejection]]:
        if self._piped:
            self._piped.seek(0)
            while self._piped.peek(1):
                yield pickle.load(self._piped)
        elif "-" not in map(str, self._paths):
            reading = Reading(self._options, lambda rejection: None)
            for article in reading.of_files(self._paths):
                yield article.id, reading.place()

    def _report(self, rejection: Rejection) -> None:
        self.rejected += 1
        if self.rejected <= _REJECTIONS_SHOWN:
            self._note(str(rejection))
        elif self.rejected == _REJECTIONS_SHOWN + 1:
            self._note("Further rejections are not shown.")
        if self._saved:
            self._saved.add(rejection)


def _counted(counts: Counter[str]) -> str:
    return ", ".join(f"{name[:40]} ({count:,})" for name, count in counts.most_common(20))


def _as_record(article: Article) -> dict[str, Any]:
    fields = asdict(article)
    fields["category"] = fields.pop("categories")
    del fields["guessed_category"], fields["is_partial"]
    return {**fields.pop("extra"), **{name: value for name, value in fields.items() if value}}


def preview(paths: Sequence[str | Path], options: ReadOptions, progress: Progress) -> Preview:
    """How the input would be read. Nothing is written."""
    first: list[dict[str, Any]] = []
    counts: Counter[str] = Counter()
    unlabelled = 0
    with closing(TrackedReading(paths, options, progress, save=False)) as articles:
        for article in articles:
            if isinstance(article, Withdrawal):
                continue
            counts.update(article.categories)
            unlabelled += not article.categories
            if len(first) < _ARTICLES_SHOWN:
                first.append(_as_record(article))
    return {
        "inputs": [asdict(kind) for kind in articles.summary.kinds.values()],
        "articles": articles.summary.articles,
        "rejected": articles.rejected,
        "repeats": articles.summary.repeats,
        "withdrawals": articles.summary.withdrawals,
        "unpublished": dict(articles.summary.unpublished),
        "first_articles": first,
        "categories": dict(counts.most_common()),
        "without_category": unlabelled,
    }
