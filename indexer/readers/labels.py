"""What a file's category cells mean: several labels in one, or a mark for none."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from typing import Any

from rootdex.indexer.readers import limits
from rootdex.indexer.readers.columns import fold, listed_words
from rootdex.indexer.readers.values import as_categories, as_label

_NO_CATEGORY = listed_words("no_category")
_JOINER = re.compile(r"[#|;]|(?<!\d),(?=\S)")
_UNLABELLED = "-1"
_REMEMBERED = 4096


class Labels:
    """`cells` gives the file's next category cells. It is asked only where one leaves doubt."""

    def __init__(self, cells: Callable[[], Iterable[Any]], marks: Counter[str]) -> None:
        self._cells, self._marks = cells, marks
        self._met: set[str] = set()
        self._of_short = lru_cache(maxsize=_REMEMBERED, typed=True)(self._read)

    def of(self, cell: Any) -> tuple[str, ...]:
        """Each mark for no label is counted in `marks`."""
        labels, marks = (self._of_short if _is_short(cell) else self._read)(cell)
        if marks:
            self._marks.update(marks)
        return labels

    def _read(self, cell: Any) -> tuple[tuple[str, ...], list[str]]:
        if isinstance(cell, str | int | float) and len(self._met) < _REMEMBERED:
            self._met |= {as_label(cell, "category")[: limits.CATEGORY_CHARACTERS]} - {""}
        labels = as_categories(self._split(cell) if type(cell) is str else cell)
        marks = [label for label in labels if self._is_mark(label)]
        return tuple(label for label in labels if label not in marks), marks

    def _split(self, cell: str) -> Any:
        """A list is never split, so that is how to write a name with such a sign in it."""
        if cell.lstrip().startswith("["):
            return cell
        parts = _parts(cell)
        pieces = [piece.strip() for piece in parts[0].split(",")] if len(parts) == 1 else []
        if len(pieces) > 1 and all(len(self._cells_with[fold(piece)]) > 1 for piece in pieces):
            return pieces
        return parts

    def _is_mark(self, label: str) -> bool:
        if label == _UNLABELLED:  # but beside 1 alone it is the other class
            return self._seen - {_UNLABELLED} != {"1"}
        return label == "NA" or fold(label) in _NO_CATEGORY

    @cached_property
    def _seen(self) -> set[str]:
        cells = (cell for cell in self._cells() if isinstance(cell, str | int | float))
        return self._met | {as_label(cell, "category") for cell in cells} - {""}

    @cached_property
    def _cells_with(self) -> defaultdict[str, set[str]]:
        """`spor, dünya` is two labels only if each is also met in another cell."""
        found = defaultdict(set)
        for cell in self._seen:
            for piece in re.split("[#|;,]", cell):
                found[fold(piece)].add(fold(cell))
        return found


def _is_short(cell: Any) -> bool:
    return type(cell) is int or (type(cell) is str and len(cell) <= limits.CATEGORY_CHARACTERS)


def _parts(cell: str) -> list[str]:
    cell = html.unescape(cell) if ";" in cell else cell
    parts = [part for part in _JOINER.split(cell) if part.strip()]
    return parts if len(parts) > 1 else [cell]
