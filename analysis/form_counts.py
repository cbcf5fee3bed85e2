"""How often each written form occurs, and how often its capital says that it is a name."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import count, islice

import numpy as np
from numpy.typing import NDArray

from rootdex.analysis.text.alphabet import APOSTROPHES, MAX_WORD_LENGTH
from rootdex.analysis.text.forms import FORM
from rootdex.analysis.text.markup import strip_markup
from rootdex.analysis.text.word_table import Ids, WordTable

Counts = list[int]
"""All occurrences; those with a capital in mid-sentence; those that are a name by themselves."""

_CAPITAL, _ACRONYM, _RUNS_ON, _ENDS_SENTENCE, _HAS_ENDING = (1 << bit for bit in range(5))
_ENDING_MARKS = frozenset(f"'{APOSTROPHES}\x92") - frozenset('"”»')
_OTHER_SPACES = [
    space for space in map(chr, range(0x3001)) if space.isspace() and space not in " \n"
]


class FormCounter:
    """Counts chunks between spaces, since most repeat, and cuts each into forms only once."""

    def __init__(self) -> None:
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._traits = np.zeros(0, np.uint8)
        self._counts = np.zeros((3, 0), np.int64)
        # For each form of each chunk: the chunk's number, and the form's.
        self._chunks, self._forms = array("q"), array("q")

    def __len__(self) -> int:
        """The distinct chunks, which its memory grows with."""
        return len(self._traits)

    def add(self, texts: Sequence[str], titles: Sequence[str] = ()) -> None:
        """Titles are counted too, but their capitals are often only style, and so say nothing."""
        in_texts, in_titles = self._numbered(_joined(texts)), self._numbered(_joined(titles))
        self._count(self._table.words(len(self) + 1), in_texts, in_titles)

    def forms(self, start: int = 0) -> list[str]:
        """In the order that they were met."""
        return list(islice(self._numbers, start, None))

    def take(self) -> NDArray[np.int64]:
        """The `Counts` of each of the `forms` since the last time."""
        chunks, forms = np.array(self._chunks, np.intp), np.array(self._forms, np.intp)
        counts = self._counts[:, chunks]
        counts[1:] *= np.diff(chunks, prepend=-1) > 0  # they are of the chunk's start
        self._counts[:] = 0
        sums = [np.bincount(forms, each, len(self._numbers)) for each in counts]
        return np.stack(sums, axis=1).astype(np.int64)

    @cached_property
    def _table(self) -> WordTable:
        return WordTable([""])

    def _numbered(self, text: str) -> Ids:
        for space in _OTHER_SPACES:
            text = text.replace(space, " ")
        ids = self._table.add_spaced(text)
        return ids[ids > 0] - 1  # the table's first is what lies between two spaces

    def _count(self, new: Sequence[str], in_texts: Ids, in_titles: Ids) -> None:
        for number, chunk in enumerate(new, len(self)):
            word = chunk.rstrip(",.")
            is_word = word.isalpha() and len(word) <= MAX_WORD_LENGTH
            for form in (word,) if is_word else FORM.findall(chunk):
                self._chunks.append(number)
                self._forms.append(self._numbers[form])
        self._traits = np.concatenate([self._traits, np.fromiter(map(_traits, new), np.uint8)])
        is_mid, is_alone = _name_signs(self._traits[in_texts])
        inner = in_texts[1:-1]
        counted = np.concatenate([in_texts, in_titles]), inner[is_mid], inner[is_alone]
        self._counts = np.pad(self._counts, ((0, 0), (0, len(new))))
        self._counts += [np.bincount(each, minlength=len(self)) for each in counted]


def count_forms(texts: Sequence[str]) -> dict[str, Counts]:
    """For a search, whose few texts would not repay loading the word table's kernel."""
    counter, numbers = FormCounter(), defaultdict[str, int](count().__next__)
    ids = np.fromiter(map(numbers.__getitem__, _joined(texts).split()), np.int32)
    counter._count(list(numbers), ids, ids[:0])
    return dict(zip(counter.forms(), counter.take().tolist(), strict=True))


def _joined(texts: Sequence[str]) -> str:
    """A full stop stands for the start or end of a line."""
    return "\n".join(["", *map(strip_markup, texts), ""]).replace("\n", " . ")


def _name_signs(traits: NDArray[np.uint8]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """For each chunk but the outer two: a capital in mid-sentence; a name by itself."""
    before, own, after = traits[:-2], traits[1:-1], traits[2:]

    def has(neighbour: NDArray[np.uint8], bits: int) -> NDArray[np.bool_]:
        return np.asarray(neighbour & bits == bits)

    is_mid = has(own, _CAPITAL) & ~has(before, _ENDS_SENTENCE)
    starts_name = ~has(before, _CAPITAL | _RUNS_ON)
    goes_on = has(own, _RUNS_ON) & has(after, _CAPITAL)
    return is_mid, np.where(
        has(own, _ACRONYM),
        ~has(before | after, _ACRONYM),  # or it may be a line in capitals
        starts_name & (has(own, _CAPITAL | _HAS_ENDING) | (is_mid & ~goes_on)),
    )


def _traits(chunk: str) -> int:
    """A quotation starts a sentence, so a capital after its opening mark does not count."""
    word, last = chunk.lstrip("("), chunk[-1]
    traits = _RUNS_ON if last.isalnum() else 0 if last in ",;)" else _ENDS_SENTENCE
    if not word[:1].isupper():
        return traits
    if not _ENDING_MARKS.isdisjoint(word[1:-1]):
        traits = traits & ~_RUNS_ON | _HAS_ENDING
    return traits | _CAPITAL | (_ACRONYM if word[1:3].lstrip(".")[:1].isupper() else 0)
