"""Stray HTML in an article: tags go, and entities become their characters."""

import re
from html.entities import html5, name2codepoint

# Only known names count as tags, since news text also quotes <<like this>>.
_INLINE = "a|abbr|b|big|cite|code|em|font|i|mark|s|small|span|strike|strong|sub|sup|u|wbr"
_BLOCK = (
    "article|aside|audio|blockquote|body|br|button|caption|center|dd|div|dl|dt|embed|figcaption|"
    "figure|footer|form|h[1-6]|head|header|hr|html|iframe|img|input|label|li|link|main|meta|nav|"
    "noscript|object|ol|p|param|picture|pre|script|section|source|style|svg|table|tbody|td|tfoot|"
    "th|thead|time|title|tr|ul|video|[a-z0-9]{1,20}:[a-z]{1,20}"
)
_ATTRIBUTES = r"(?:\s[^<>]*+|/)?>"

# Python and Java read these alike. No scan passes the next `<`, so time stays linear.
JOINING_PATTERN = rf"<(?i:/?(?:{_INLINE}){_ATTRIBUTES})"
"""Replaced by nothing, so that `<b>Ankara</b>'da` stays one word."""
SEPARATING_PATTERN = (
    rf"<(?i:(?:script|style)[^<>]*+>[^<]*+|/?(?:{_BLOCK}){_ATTRIBUTES}"
    r"|[a-z][a-z0-9-]*+\s++[a-z-]++=[^<>]*+>|!\[cdata\[|[!?][^<>]*+>)?"
)
"""Replaced by a space. It takes every `<`, which leaves only entities to `html_strip`."""

_COMMON = ("amp", "apos", "hellip", "ldquo", "lsquo", "mdash", "nbsp", "ndash", "quot", "rdquo")
LEFTOVER_ENTITIES = (
    {f"&{name}": text for name, text in html5.items() if name[-1] == ";" and "À" <= text < "ƀ"}
    | {f"&{name};": html5[f"{name};"] for name in (*_COMMON, "rsquo")}
    | dict.fromkeys(("&#39;", "&#039;", "&#8217;"), "'")
)
"""Decoded after `html_strip`, which knows no `&scedil;` and leaves half of `&amp;uuml;`."""

_HTML4 = name2codepoint | {"apos": ord("'")}
_HTML4 |= {name.upper(): _HTML4[name] for name in ("amp", "copy", "gt", "lt", "quot", "reg")}
_JOINING = re.compile(JOINING_PATTERN, re.ASCII)
_SEPARATING = re.compile(SEPARATING_PATTERN, re.ASCII)
_ENTITY = re.compile(r"&(?:#([0-9]{1,7})|#[xX]([0-9a-fA-F]{1,6})|([a-zA-Z0-9]{2,8}))(?:;|\Z)")
_LEFTOVER = re.compile(r"&[#a-zA-Z0-9]{2,8};")


def strip_markup(text: str) -> str:
    if "<" in text:
        text = _SEPARATING.sub(" ", _JOINING.sub("", text))
    if "&" in text:
        text = _ENTITY.sub(_decode, text)
        text = _LEFTOVER.sub(lambda entity: LEFTOVER_ENTITIES.get(entity[0], entity[0]), text)
    return text


def _decode(entity: re.Match[str]) -> str:
    decimal, hexadecimal, name = entity.groups()
    code = _HTML4.get(name) if name else int(decimal) if decimal else int(hexadecimal, 16)
    return entity[0] if code is None or code > 0x10FFFF else chr(code)


_BLOCK_TAG = re.compile(
    r"</?(?:p|br|div|h[1-6]|hr|[ou]l|li|blockquote|table|tbody|t[dhr])(?:\s[^<>]*+|/)?>", re.I
)
_ANY_ENTITY = re.compile(r"&(?:amp;)?#?\w{1,8};")
_UNPRINTABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
# Windows text that was once read as Latin-1 has control codes for its punctuation.
_MEANT = {chr(code): bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)}


def readable(text: str) -> str:
    """For people. Tags that only format the text go, and any other stays, so nothing is hidden."""
    text = _BLOCK_TAG.sub("\n", _JOINING.sub("", text))
    text = _ANY_ENTITY.sub(lambda entity: strip_markup(entity[0]), text)
    return _UNPRINTABLE.sub(lambda code: _MEANT.get(code[0], " "), text).strip()
