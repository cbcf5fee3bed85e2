"""An article's text for reading. All that leaves here is plain text or escaped HTML."""

import html
import re
from collections.abc import Mapping, Sequence
from urllib.parse import urlsplit

from markupsafe import Markup, escape

from rootdex.analysis import JOINING_PATTERN, Language, strip_markup, word_spans

# Tags that only format the text go. Any other stays in view, so that nothing is hidden.
_INLINE_TAG = re.compile(JOINING_PATTERN, re.ASCII)
_BLOCK_TAG = re.compile(
    r"</?(?:p|br|div|h[1-6]|hr|[ou]l|li|blockquote|table|tbody|t[dhr])(?:\s[^<>]*+|/)?>", re.I
)
_ENTITY = re.compile(r"&(?:amp;)?#?\w{1,8};")
_UNPRINTABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
# Windows text that was once read as Latin-1 has control codes for its punctuation.
_MEANT = {chr(code): bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)}
_LOOSE_START = re.compile(r"^[\s.,;:!?)”…]+")
_OPEN, _CLOSE = "\ue000", "\ue001"
_MARKED = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}|[{_OPEN}{_CLOSE}]")


def readable(text: str) -> str:
    text = _BLOCK_TAG.sub("\n", _INLINE_TAG.sub("", text))
    text = _ENTITY.sub(lambda entity: strip_markup(entity[0]), text)
    return _UNPRINTABLE.sub(lambda code: _MEANT.get(code[0], " "), text).strip()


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
    return Markup(shown)


def highlighted(fragment: str) -> Markup:
    """One of a hit's `highlights`, made readable."""
    plain = html.unescape(fragment.replace("<mark>", _OPEN).replace("</mark>", _CLOSE))
    safe = html.escape(readable(plain))
    return Markup(_MARKED.sub(lambda found: f"<mark>{found[1]}</mark>" if found[1] else "", safe))


class MarkedText:
    """A readable text in which words can be found and marked."""

    def __init__(self, language: Language, text: str) -> None:
        self._text = readable(text)
        self._spans = word_spans(language, self._text)

    def spellings(self) -> dict[str, str]:
        """How each normalised word is first written."""
        return {word: self._text[start:end] for start, end, word in reversed(self._spans)}

    def paragraphs(self, styles: Mapping[str, str]) -> list[Markup]:
        """`styles` has the CSS classes of the words to mark."""
        parts, done = [], 0
        for start, end, word in self._spans:
            if word in styles and start >= done:
                mark = Markup('<mark class="{}">{}</mark>')
                parts.append(escape(self._text[done:start]))
                parts.append(mark.format(styles[word], self._text[start:end]))
                done = end
        whole = "".join([*parts, escape(self._text[done:])])
        return [Markup(line) for line in re.split(r"[\r\n]", whole) if line.strip()]


def web_address(url: str | None) -> str | None:
    """The URL, if it is one to link to. A `javascript:` link would run in the page."""
    if not (url and re.match(r"https?://", url, re.IGNORECASE | re.ASCII)):
        return None
    try:
        return url if urlsplit(url).hostname else None
    except ValueError:
        return None
