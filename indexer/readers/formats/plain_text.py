"""Text files: one article a file, one a line, or fastText's labelled lines."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from rootdex.indexer.readers import limits
from rootdex.indexer.readers.folders import folder_category
from rootdex.indexer.readers.records import TOO_LARGE, Record
from rootdex.indexer.readers.sources import Source

# A short first line that ends no sentence, above one that does not carry it on.
_HEADLINE = re.compile(r"([^\n]{0,149}[^\s.,;:-])[ \t]*\n\s*(\S)")
_LABEL = re.compile(r"__label__(\S*?)(?:[,;:]{0,3}(?:\s+,(?=\s))?(?:\s+|$)|[,;]?(?=__label__))")


def read_text(source: Source) -> Iterator[Record]:
    text = source.text.whole(limits.ARTICLE_CHARACTERS).strip()
    if not text:
        return
    headline = _HEADLINE.match(text)
    fields = {
        "title": headline[1] if headline and not headline[2].islower() else "",
        "text": text,
        "category": folder_category(source.path),
        "file": "/".join(source.path.parts),
    }
    yield Record(None, fields)


def read_lines(source: Source) -> Iterator[Record]:
    category = folder_category(source.path)
    # Answers stay in step with the lines only if a blank line gets one too.
    return _each_line(
        source,
        lambda line: {"text": line.strip(), "category": category},
        keep_blank=source.options.keep_repeats,
    )


def read_fasttext(source: Source) -> Iterator[Record]:
    def fields(line: str) -> dict[str, Any]:
        parts = _LABEL.split(line)
        return {"text": "".join(parts[::2]).strip(), "category": parts[1::2]}

    return _each_line(source, fields)


def _each_line(
    source: Source, fields: Callable[[str], dict[str, Any]], keep_blank: bool = False
) -> Iterator[Record]:
    for number, line in enumerate(source.text.lines(), 1):
        if line is None:
            yield Record(number, {}, TOO_LARGE)
        elif keep_blank or not line.isspace():
            yield Record(number, fields(line))
