"""How often each written form occurs, and how often its capital says that it is a name."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count, islice

import numpy as np
from numpy.typing import NDArray

from rootdex.analysis.text.alphabet import APOSTROPHES, MAX_WORD_LENGTH
from rootdex.analysis.text.forms import FORM
from rootdex.analysis.text.markup import strip_markup

Counts = list[int]
"""All occurrences; those with a capital in mid-sentence; those that are a name by themselves."""

_CAPITAL, _ACRONYM, _RUNS_ON, _ENDS_SENTENCE, _HAS_ENDING = (1 << bit for bit in range(5))
_ENDING_MARKS = frozenset(f"'{APOSTROPHES}\x92") - frozenset('"”»')


class FormCounter:
    """Counts chunks between spaces, since most repeat, and cuts each into forms only once."""

    def __init__(self) -> None:
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._traits = np.zeros(0, np.uint8)
        self._counts = np.zeros((3, 0), np.int64)

    def __len__(self) -> int:
        """The distinct chunks, which its memory grows with."""
        return len(self._numbers)

    def add(self, texts: Sequence[str], titles: Sequence[str] = ()) -> None:
        """Titles are counted too, but their capitals are often only style, and so say nothing."""
        in_texts, in_titles = self._numbered(texts), self._numbered(titles)
        added = len(self) - len(self._traits)
        new = np.fromiter(map(_traits, islice(reversed(self._numbers), added)), np.uint8, added)
        self._traits = np.concatenate([self._traits, new[::-1]])
        is_mid, is_alone = _name_signs(self._traits[in_texts])
        inner = in_texts[1:-1]
        counted = np.concatenate([in_texts, in_titles]), inner[is_mid], inner[is_alone]
        self._counts = np.pad(self._counts, ((0, 0), (0, added)))
        self._counts += [np.bincount(each, minlength=len(self)) for each in counted]

    def counts(self) -> dict[str, Counts]:
        found: dict[str, Counts] = {}
        for chunk, total, mid, alone in zip(self._numbers, *self._counts.tolist(), strict=True):
            is_word = chunk.isalpha() and len(chunk) <= MAX_WORD_LENGTH
            for form in (chunk,) if is_word else FORM.findall(chunk):
                earlier = found.get(form)
                found[form] = (
                    [earlier[0] + total, earlier[1] + mid, earlier[2] + alone]
                    if earlier
                    else [total, mid, alone]
                )
                mid = alone = 0  # they were of the chunk's start
        return found

    def _numbered(self, zone: Sequence[str]) -> NDArray[np.int32]:
        lines = (f". {strip_markup(text)} .".replace("\n", " . ").split() for text in zone)
        return np.fromiter(map(self._numbers.__getitem__, chain.from_iterable(lines)), np.int32)


def count_forms(texts: Sequence[str]) -> dict[str, Counts]:
    counter = FormCounter()
    counter.add(texts)
    return counter.counts()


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
