"""An article's text for reading. All that leaves here is plain text or escaped HTML."""

import html
import re
from collections.abc import Mapping, Sequence
from urllib.parse import urlsplit

from markupsafe import Markup, escape

from rootdex.analysis import Language, readable, word_spans

_LOOSE_START = re.compile(r"^[\s.,;:!?)”…]+")
_OPEN, _CLOSE = "\ue000", "\ue001"
_MARKED = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}|[{_OPEN}{_CLOSE}]")


def opening(text: str, length: int) -> str:
    """The first words of a text, on one line."""
    shown = " ".join(readable(text[: 8 * length]).split())
    return shown if len(shown) <= length else shown[:length].rsplit(" ", 1)[0] + "…"


def excerpt(fragments: Sequence[str], text: str) -> Markup:
    """A text's highlights as one passage, with an ellipsis where something is left out."""
    shown, earlier = "", ""
    for fragment in fragments:
        stored = html.unescape(re.sub("</?mark>", "", fragment))
        passage = str(highlighted(fragment))
        if earlier and text.partition(earlier)[2].lstrip().startswith(stored.lstrip()):
            shown += passage if _LOOSE_START.match(passage) else f" {passage}"
        else:
            # The engine may start a fragment at any punctuation.
            shown = (shown and f"{shown.rstrip('.…, ')} … ") + _LOOSE_START.sub("", passage)
        earlier = stored
    if earlier.rstrip()[-1:].isalnum() and not readable(text).rstrip().endswith(earlier.rstrip()):
        shown += " …"
    return Markup(shown)


def highlighted(fragment: str) -> Markup:
    """One of a hit's `highlights`, made readable."""
    plain = html.unescape(fragment.replace("<mark>", _OPEN).replace("</mark>", _CLOSE))
    safe = html.escape(readable(plain))
    return Markup(_MARKED.sub(lambda found: f"<mark>{found[1]}</mark>" if found[1] else "", safe))


class MarkedText:
    """A readable text in which words can be found and marked."""

    def __init__(self, language: Language, text: str) -> None:
        self.text = readable(text)
        self._spans = word_spans(language, self.text)

    def spellings(self) -> dict[str, str]:
        """How each normalised word is first written."""
        return {word: self.text[start:end] for start, end, word in reversed(self._spans)}

    def paragraphs(
        self, styles: Mapping[str, str], matches: Sequence[tuple[int, int]] = ()
    ) -> list[Markup]:
        """`styles` has the CSS classes of the words to mark, and `matches` a query's places."""
        parts, done = [], 0
        matched = {at for start, end in matches for at in range(start, end)}
        for start, end, word in self._spans:
            style = f"{styles.get(word, '')} {'match' if start in matched else ''}".strip()
            if style and start >= done:
                mark = Markup('<mark class="{}">{}</mark>')
                parts.append(escape(self.text[done:start]))
                parts.append(mark.format(style, self.text[start:end]))
                done = end
        whole = "".join([*parts, escape(self.text[done:])])
        return [Markup(line) for line in re.split(r"[\r\n]", whole) if line.strip()]


def web_address(url: str | None) -> str | None:
    """The URL, if it is one to link to. A `javascript:` link would run in the page."""
    if not (url and re.match(r"https?://", url, re.IGNORECASE | re.ASCII)):
        return None
    try:
        return url if urlsplit(url).hostname else None
    except ValueError:
        return None
