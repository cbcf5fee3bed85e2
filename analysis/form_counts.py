"""How often each written form occurs, and how often its capital says that it is a name."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from rootdex.analysis.text.alphabet import APOSTROPHES, MAX_WORD_LENGTH
from rootdex.analysis.text.forms import FORM
from rootdex.analysis.text.markup import strip_markup

Counts = list[int]
"""All occurrences; those with a capital in mid-sentence; those that are a name by themselves."""

_CAPITAL, _ACRONYM, _RUNS_ON, _ENDS_SENTENCE, _HAS_ENDING = (1 << bit for bit in range(5))
_ENDING_MARKS = frozenset(f"'{APOSTROPHES}\x92") - frozenset('"”»')


def count_forms(texts: Sequence[str], titles: Sequence[str] = ()) -> dict[str, Counts]:
    """Titles are counted too, but their capitals are often only style, and so say nothing."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)

    def numbered(zone: Sequence[str]) -> NDArray[np.int32]:
        # Between spaces, since most such chunks repeat, and each is then cut into forms only once.
        lines = (f". {strip_markup(text)} .".replace("\n", " . ").split() for text in zone)
        return np.fromiter(map(numbers.__getitem__, chain.from_iterable(lines)), np.int32)

    in_texts, in_titles = numbered(texts), numbered(titles)
    traits = np.fromiter(map(_traits, numbers), np.uint8, len(numbers))[in_texts]
    before, own, after = traits[:-2], traits[1:-1], traits[2:]

    def has(neighbour: NDArray[np.uint8], bits: int) -> NDArray[np.bool_]:
        return np.asarray(neighbour & bits == bits)

    is_mid = has(own, _CAPITAL) & ~has(before, _ENDS_SENTENCE)
    starts_name = ~has(before, _CAPITAL | _RUNS_ON)
    goes_on = has(own, _RUNS_ON) & has(after, _CAPITAL)
    is_alone = np.where(
        has(own, _ACRONYM),
        ~has(before | after, _ACRONYM),  # or it may be a line in capitals
        starts_name & (has(own, _CAPITAL | _HAS_ENDING) | (is_mid & ~goes_on)),
    )
    counted = (
        np.concatenate([in_texts, in_titles]),
        in_texts[1:-1][is_mid],
        in_texts[1:-1][is_alone],
    )
    columns = (np.bincount(each, minlength=len(numbers)).tolist() for each in counted)
    found: dict[str, Counts] = {}
    for chunk, total, mid, alone in zip(numbers, *columns, strict=True):
        for form in (
            (chunk,) if chunk.isalpha() and len(chunk) <= MAX_WORD_LENGTH else FORM.findall(chunk)
        ):
            earlier = found.get(form)
            found[form] = (
                [earlier[0] + total, earlier[1] + mid, earlier[2] + alone]
                if earlier
                else [total, mid, alone]
            )
            mid = alone = 0  # they were of the chunk's start
    return found


def _traits(chunk: str) -> int:
    """A quotation starts a sentence, so a capital after its opening mark does not count."""
    word, last = chunk.lstrip("("), chunk[-1]
    traits = _RUNS_ON if last.isalnum() else 0 if last in ",;)" else _ENDS_SENTENCE
    if not word[:1].isupper():
        return traits
    if not _ENDING_MARKS.isdisjoint(word[1:-1]):
        traits = traits & ~_RUNS_ON | _HAS_ENDING
    return traits | _CAPITAL | (_ACRONYM if word[1:3].lstrip(".")[:1].isupper() else 0)
