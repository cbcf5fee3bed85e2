"""Tells exact repeats, copies of a story under other labels, and articles that clash."""

from collections import OrderedDict
from collections.abc import Iterator
from typing import NamedTuple

from rootdex.indexer.article import Article
from rootdex.indexer.readers import limits
from rootdex.indexer.readers.records import BadRecordError, Record
from rootdex.indexer.readers.repeats import SeenKeys

_OVERHEAD = 500
"""What holding an article costs beside its text, as so many characters."""


class Found(NamedTuple):
    article: Article
    file: str
    record: Record


class Copies:
    """Holds labelled articles back for a while, since a copy may yet bring another label."""

    def __init__(self) -> None:
        self._seen = SeenKeys()
        self._held: OrderedDict[str | int, Found] = OrderedDict()
        self._size = self._count = 0

    def add(self, found: Found, has_id: bool) -> bool:
        """Whether it is new. If not, the earlier copy has its labels now."""
        article, record = found.article, found.record
        # Without ids, copies of a story may differ in such columns as a row number.
        extra = (
            frozenset(zip(article.extra, map(str, article.extra.values()), strict=True))
            if has_id and article.extra
            else None
        )
        content = article.title, article.text, article.categories, article.date, article.url, extra
        # A revision may well undo the one before, so its place counts.
        is_revision = record.is_revision or record.withdrawal
        if not is_revision and self._seen.add(f"{article.id}\0{hash(content)}"):
            return False
        # Another file or date makes it another version, and `index` chooses between those.
        key = f"{article.id}\0{found.file}\0{article.date}" if has_id or article.url else article.id
        if not is_revision and self._seen.add(key):
            self._merge(self._held.get(key), article, has_id)
            return False
        self._count += 1
        self._held[self._count if is_revision else key] = found
        self._size += len(article.text) + _OVERHEAD
        return True

    def ready(self, at_end: bool = False) -> Iterator[Found]:
        """Those that need wait no longer, in their order."""
        while self._held:
            found = next(iter(self._held.values()))
            if found.article.categories and not at_end and self._size <= limits.COPIES_APART:
                return
            self._held.popitem(last=False)
            self._size -= len(found.article.text) + _OVERHEAD
            yield found

    def _merge(self, earlier: Found | None, copy: Article, has_id: bool) -> None:
        first = earlier.article if earlier else None
        if first and (first.title, first.text, first.date) == (copy.title, copy.text, copy.date):
            merged = tuple(dict.fromkeys(first.categories + copy.categories))
            if first.categories != copy.categories and len(merged) <= limits.CATEGORIES:
                first.categories = merged
                return
        if has_id:
            clash = f"A different article has the id {copy.id!r}"
        elif copy.url:
            clash = "A different article has this URL"
        else:
            clash = "An article with another category or date has this text"
        raise BadRecordError(f"{clash}, and came first. Give this one an id of its own.")
