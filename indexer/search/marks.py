"""Where a text matches a query, by the same forms that decided the hits."""

import html
import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import compress, count
from unicodedata import is_normalized

from rootdex.analysis.text.alphabet import INVISIBLE
from rootdex.analysis.text.forms import FORM, as_typed
from rootdex.analysis.text.markup import readable
from rootdex.indexer.search.meaning import Meaning, Places
from rootdex.indexer.search.readings import Reading
from rootdex.indexer.search.syntax import leaves

Span = tuple[int, int]

FRAGMENT_LENGTH, FRAGMENTS = 180, 2
_LEAD = 60
_START = re.compile(r"^[^\W_]{1,3}")
_SENTENCE_START = re.compile(r".*(?:[.!?…][\"”’]?\s+|\n\s*)", re.DOTALL)


class Marker:
    def __init__(self, meaning: Meaning) -> None:
        self._wanted = [
            (leaf.in_title, way)
            for leaf, wanted in leaves(meaning.tree)
            if wanted
            for way in meaning.ways(leaf)
        ]
        readings = {reading for _, way in self._wanted for reading in way.readings}
        self._forms = set[str]().union(*(reading.visible_forms for reading in readings))
        self._patterns = [re.compile(reading.pattern) for reading in readings if reading.pattern]
        self._starts = None
        if not self._patterns and all(len(way.readings) == 1 for _, way in self._wanted):
            self._starts = {start for form in self._forms for start in _START.findall(form)}

    def spans(self, text: str, is_title: bool = False) -> list[Span]:
        """In a text that has been made `readable`."""
        return sorted(self._marked(text, is_title))

    def title(self, stored: str) -> list[str]:
        text = readable(stored)
        spans = self.spans(text, is_title=True)
        return [_html(text, (0, len(text)), spans)] if spans else []

    def fragments(self, stored: str) -> list[str]:
        """The passages that show most of the query's different words, in their order."""
        text = readable(stored)
        marked = self._marked(text, False)
        spans, passages, shown = sorted(marked), list[Span](), set[int]()
        left = spans
        while left and len(passages) < FRAGMENTS:
            passage = _passage(text, _richest(left, marked, shown), passages)
            passages.append(passage)
            shown |= {marked[span] for span in left if passage[0] <= span[0] < passage[1]}
            left = [span for span in left if not passage[0] <= span[0] < passage[1]]
        return [_html(text, passage, spans) for passage in sorted(passages)]

    def _marked(self, text: str, is_title: bool) -> dict[Span, int]:
        """Each match, with the number of the word or phrase that it is of."""
        found = self._candidates(text)
        forms = [form if (form := each[0]).isalnum() else as_typed(form) for each in found]
        present = self._forms.intersection(forms)
        for pattern in self._patterns:
            present.update(filter(pattern.fullmatch, forms))
        places: dict[str, list[int]] = {form: [] for form in present}
        for place in compress(count(), map(present.__contains__, forms)):
            places[forms[place]].append(place)
        return {
            found[place].span(): number
            for number, (in_title, way) in enumerate(self._wanted)
            if is_title or not in_title
            for place in _matches(way, places)
        }

    def _candidates(self, text: str) -> list[re.Match[str]]:
        """Every form, or only those that start as a wanted one does, where places do not matter."""
        if self._starts is None or not _is_plain(text):
            return list(FORM.finditer(text))
        pieces = {}
        for start in self._starts:
            end = 0
            while (at := text.find(start, end)) >= 0:
                end = text.find(" ", at) % (len(text) + 1)  # no form has a space
                pieces[text.rfind(" ", 0, at) + 1] = end
        return [form for piece in sorted(pieces.items()) for form in FORM.finditer(text, *piece)]


def _is_plain(text: str) -> bool:
    """Whether its letters are just as they are typed."""
    return is_normalized("NFC", text) and not any(map(text.__contains__, INVISIBLE))


def _matches(way: Places, places: dict[str, list[int]]) -> Iterator[int]:
    each = [_places_of(reading, places) for reading in way.readings]
    for first in each[0]:
        # The engine's rule: shifted back by their place in the phrase, the words lie this close.
        for low in range(first - way.distance, first + 1) if len(each) > 1 else (first,):
            chosen = [first]
            for offset, own in enumerate(each[1:], 1):
                at = bisect_left(own, low + offset)
                near = own[at : at + 2]
                chosen += [p for p in near if p <= low + offset + way.distance and p not in chosen][
                    :1
                ]
            if len(chosen) == len(each):
                yield from chosen


def _places_of(reading: Reading, places: dict[str, list[int]]) -> list[int]:
    forms = set(reading.visible_forms.intersection(places))
    if reading.pattern:
        forms.update(filter(re.compile(reading.pattern).fullmatch, places))
    return sorted(place for form in forms for place in places[form])


def _richest(spans: list[Span], marked: dict[Span, int], shown: set[int]) -> Span:
    """The match from which a passage would show most words that are not shown yet."""

    def gain(at: int) -> int:
        end = bisect_left(spans, (spans[at][0] + FRAGMENT_LENGTH - _LEAD, 0))
        return len({marked[span] for span in spans[at:end]} - shown)

    return spans[max(range(len(spans)), key=gain)]


def _passage(text: str, match: Span, taken: list[Span]) -> Span:
    """From the start of the match's sentence, if that is near, to the end of a word."""
    earliest = max((end for _, end in taken if end <= match[0]), default=0)
    latest = min((start for start, _ in taken if start >= match[1]), default=len(text))
    start = max(match[0] - _LEAD, earliest)
    if sentence := _SENTENCE_START.match(text, start, match[0]):
        start = sentence.end()
    elif start > earliest:
        start = text.find(" ", start, match[0]) + 1 or match[0]
    end = min(max(start + FRAGMENT_LENGTH, match[1]), latest)
    if end < latest:
        end = max(text.rfind(" ", match[1], end + 1), match[1])
    return start, end


def _html(text: str, passage: Span, spans: list[Span]) -> str:
    parts, (done, end) = [], passage
    for first, last in spans[bisect_left(spans, (done, 0)) : bisect_left(spans, (end, 0))]:
        parts += [html.escape(text[done:first]), f"<mark>{html.escape(text[first:last])}</mark>"]
        done = last
    return "".join([*parts, html.escape(text[done:end])]).strip()
