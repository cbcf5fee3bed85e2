"""Deals the articles of a mixed input out to an archive for each language."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from typing import Any

from rootdex.analysis.detection import likeliest_languages
from rootdex.analysis.errors import RootdexError
from rootdex.analysis.language import get_language
from rootdex.indexer.article import Article, Withdrawal
from rootdex.indexer.counting import batches
from rootdex.indexer.jobs.spool import Spool
from rootdex.indexer.readers.columns import fold, listed_words

_COLUMNS = listed_words("language")


@contextmanager
def split_by_language(
    articles: Iterable[Article], languages: Sequence[str], column: str | None = None
) -> Iterator[dict[str, Iterable[Article]]]:
    """Each language's articles, by what their column says, or else by their text.

    None is lost: one with no sign of any goes to the first language. A withdrawal goes to all.
    """
    if len(set(languages)) < len(languages):
        raise RootdexError("Two of those archives have one language. Fill them one at a time.")
    codes = {
        name: code
        for code in languages
        for name in (code, get_language(code).name, *get_language(code).other_names)
    }
    has_column = False
    with ExitStack() as stack:
        parts = {code: stack.enter_context(closing(Spool[Article]())) for code in languages}
        for batch in batches(articles):
            stated = [_stated(each, column) for each in batch]
            has_column |= any(stated)
            given = list(map(codes.get, stated))
            unsaid = [
                f"{a.title}\n{a.text}" for a, code in zip(batch, given, strict=True) if not code
            ]
            detected = iter(likeliest_languages(unsaid, languages))
            chosen = [code or next(detected) or languages[0] for code in given]
            for code, part in parts.items():
                pairs = zip(batch, chosen, strict=True)
                part.add([a for a, its in pairs if its == code or isinstance(a, Withdrawal)])
        if column and not has_column:
            raise RootdexError(
                f"There is no column {column!r}. Name another with --language-column, or leave "
                "that out to tell the languages from the text."
            )
        yield dict(parts)


def _stated(article: Article, column: str | None) -> str:
    """Less any country, as in `es-ES`."""
    wanted = {fold(column)} if column else _COLUMNS
    value: Any = next((v for name, v in article.extra.items() if fold(name) in wanted), "")
    return fold(str(value).replace("_", "-").partition("-")[0])
