"""JSON Lines, and JSON documents: an array of records, or records one after another."""

import json
import re
from collections.abc import Iterator
from typing import Any

from rootdex.indexer import exact_json
from rootdex.indexer.readers import limits
from rootdex.indexer.readers.columns import USUAL_NAMES, fold
from rootdex.indexer.readers.decoding import Text
from rootdex.indexer.readers.formats.bulk import without_actions
from rootdex.indexer.readers.records import TOO_DEEP, TOO_LARGE, BadFileError, Record
from rootdex.indexer.readers.sources import Source

# Unlike the quick one, it takes NaN and bare tabs, which scripts write, and can stop in mid-text.
_TOLERANT = json.JSONDecoder(parse_float=exact_json.exact_float, strict=False)
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_COMMENT = ("#", "//", "```")
_BETWEEN_RECORDS = re.compile(r"(?:[\s,\[\]]+|(?:#|//)[^\n]*\n|```\w*)*+")
_BETWEEN_WRAPPED = re.compile(r"[\s,]*")
PREAMBLE = r"(?:\s|(?:#|//|```)[^\n]*\n)*+"
_STRING = r'"(?:[^"\\]|\\.)*+"'
_WRAPPER = re.compile(
    rf'{PREAMBLE}\{{(?:{_STRING}|[^\["]|\[[^\[\]]{{0,2000}}+\]){{0,2000}}?"(?:articles|items|data'
    r'|results|records|rows|docs|documents|posts|entries|hits|news|haberler|albisteak)"'
    r"\s*:\s*\[(?=\s*\{)",
    re.IGNORECASE,
)
_KEY = re.compile(r'"([^"]+)"\s*:\s*"')
_BODIES = set(USUAL_NAMES["text"]) - set(USUAL_NAMES["summary"])
_OF_AN_ARTICLE = {*USUAL_NAMES["text"], *USUAL_NAMES["title"], "contenthtml", "contenttext"}
_OPENING = re.compile(r'\{\s*"[^"\n]{0,100}"')
_NO_OBJECT = 'It is not a JSON object. Write it as {"text": "..."}.'
_WINDOW = 1 << 16
_WRAPPER_START = 8000


def is_json_document(text: Text, named_json_lines: bool) -> bool:
    """As opposed to JSON Lines."""
    first = text.head(1)[0].strip()
    if first == "{" or first.startswith("["):
        return True
    if _wrapper(first) and not (first.endswith("}") and text.head(2)[1:]):
        return True
    if first.endswith("}") or named_json_lines:
        return False
    return not text.head(2)[-1].startswith("{") or len(text.head(2)) == 1


def read_json_lines(source: Source) -> Iterator[Record]:
    return without_actions(_each_line(source))


def _each_line(source: Source) -> Iterator[Record]:
    for number, line in enumerate(source.text.lines_for_parser(), 1):
        if line is None:
            yield Record(number, {}, TOO_LARGE)
            continue
        if line.isspace():
            continue
        try:
            value = exact_json.loads(line)
        except ValueError:
            value = None
        if type(value) is dict:
            yield _record(number, value)
        else:
            text = line if isinstance(line, str) else source.text.decoded(line)[0]
            yield from _irregular_line(number, text.strip())


def _irregular_line(number: int, line: str) -> Iterator[Record]:
    """It may still be good: two files that were joined leave two records on one line."""
    if line.startswith(_COMMENT):
        return
    while line := line.lstrip(", \t\0\x1a"):
        try:
            value, end = _decode(line, 0)
        except (ValueError, RecursionError) as error:
            yield Record(number, {}, _explain(error), line)
            return
        if not isinstance(value, dict):
            yield Record(number, {}, _NO_OBJECT, line)
            return
        yield _record(number, value)
        line = line[end:]


def read_json(source: Source) -> Iterator[Record]:
    return without_actions(_each_value(source))


def _each_value(source: Source) -> Iterator[Record]:
    window = _Window(source.text.pieces())
    window.fill(_WINDOW)
    wrapper = _wrapper(window.text)
    window.advance(wrapper.end() if wrapper else 0)
    between = _BETWEEN_WRAPPED if wrapper else _BETWEEN_RECORDS
    unclosed = int(bool(wrapper))
    while True:
        gap = window.skip(between)
        unclosed += gap.count("[") - gap.count("]")
        if window.at == len(window.text):
            break
        if wrapper and window.text[window.at] == "]":
            window.fill(limits.RECORD_SIZE)
            if re.search(r"\[\s*\{", window.text[window.at :]):
                raise BadFileError("It has more than one list of records. Give each its own file.")
            return
        yield _next_record(window)
    if unclosed > 0:
        raise BadFileError("The array is not closed, so the file may be cut short. Check its end.")


class _Window:
    """The part of a long text that is being parsed."""

    def __init__(self, pieces: Iterator[str]) -> None:
        self.text, self.at, self.line = "", 0, 1
        self._pieces = pieces

    def fill(self, size: int) -> bool:
        """Have `size` characters ahead if the text has them. Tells whether any were added."""
        parts, ahead = [], len(self.text) - self.at
        while ahead < size and (piece := next(self._pieces, "")):
            parts.append(piece)
            ahead += len(piece)
        if parts:
            self.text, self.at = "".join([self.text[self.at :], *parts]), 0
        return bool(parts)

    def advance(self, to: int) -> str:
        passed = self.text[self.at : to]
        self.line += passed.count("\n")
        self.at = to
        return passed

    def skip(self, pattern: re.Pattern[str]) -> str:
        passed = ""
        while True:
            match = pattern.match(self.text, self.at)
            passed += self.advance(match.end() if match else self.at).strip()
            if len(self.text) - self.at > _WINDOW // 4 or not self.fill(_WINDOW):
                return passed


def _next_record(window: _Window) -> Record:
    line = window.line
    while True:
        try:
            value, end = _decode(window.text, window.at)
        except (ValueError, RecursionError) as error:
            ahead = len(window.text) - window.at
            is_cut = isinstance(error, json.JSONDecodeError) and (
                error.pos > len(window.text) - 10 or error.msg.startswith("Unterminated")
            )
            if is_cut and ahead > limits.RECORD_SIZE:
                _skip_record(window)
                return Record(line, {}, TOO_LARGE)
            if not (is_cut and window.fill(min(2 * ahead, limits.RECORD_SIZE + 1))):
                return Record(line, {}, _explain(error), _skip_record(window))
        else:
            raw = window.advance(end)
            if len(raw) > limits.RECORD_SIZE:
                return Record(line, {}, TOO_LARGE)
            return (
                _record(line, value) if type(value) is dict else Record(line, {}, _NO_OBJECT, raw)
            )


def _skip_record(window: _Window) -> str:
    """Go on to the next record that opens as this broken one does, and give what was passed."""
    opening = _OPENING.match(window.text, window.at)
    pattern = re.compile(re.escape(opening[0]) if opening else r"\{")
    passed = window.advance(window.at + 1)
    while not (match := pattern.search(window.text, window.at)):
        passed = (passed + window.advance(max(window.at, len(window.text) - 200)))[
            : limits.RECORD_SIZE
        ]
        if not window.fill(limits.MEGABYTE):
            passed += window.advance(len(window.text))
            break
    else:
        passed += window.advance(match.start())
    return passed.rstrip(", \n")


def _wrapper(start: str) -> re.Match[str] | None:
    """The start of `{"status": "ok", "articles": [`, unless that object is an article itself."""
    if not (match := _WRAPPER.match(start, 0, _WRAPPER_START)):
        return None
    own, inner = (
        set(map(fold, _KEY.findall(part))) for part in (match[0], start[match.end() :][:4000])
    )
    # A site describes itself and lists its authors, but so does an article with a list in it.
    is_doubtful = "[" in match[0][:-1] or not own.isdisjoint(USUAL_NAMES["summary"])
    is_article = own & _BODIES or (is_doubtful and inner.isdisjoint(_OF_AN_ARTICLE))
    return None if is_article else match


def _decode(text: str, at: int) -> tuple[Any, int]:
    value, end = _TOLERANT.raw_decode(text, at)
    if _SURROGATE.search(text, at, end):
        # Half of an emoji, left by a cut in the wrong place, cannot be stored.
        halves = json.dumps(value, ensure_ascii=False, default=str).encode(
            "utf-16", "surrogatepass"
        )
        value = json.loads(halves.decode("utf-16", "replace"))
    return value, end


def _explain(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return TOO_DEEP
    detail = error.msg.removesuffix(" at") if isinstance(error, json.JSONDecodeError) else error
    return f"It is not valid JSON ({detail}). Fix it."


def _record(line: int, value: dict[str, Any]) -> Record:
    if type(value.get("_source")) is dict:
        # A hit, as a dump of another index holds it.
        value = {"id": value.get("_id"), **value["_source"]}
    return Record(line, value)
