"""Bytes to lines of text, as they come."""

import codecs
from collections.abc import Iterator
from functools import partial
from io import BufferedIOBase, BytesIO
from itertools import chain
from typing import Any

from rootdex.analysis.errors import RootdexError
from rootdex.analysis.language import get_language
from rootdex.indexer.readers import limits
from rootdex.indexer.readers.garbled import may_be_garbled, restored
from rootdex.indexer.readers.records import BadFileError

_BLOCK_SIZE = 1 << 17
_ONE_ARTICLE = "Split it into articles, or name its real format, such as --format lines."
_LINE_FEED = ("\n", ord("\n"))
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_WIDE = ["utf_16", "utf_16_le", "utf_16_be"]


def code_page(language: str | None) -> str:
    # Windows-1254 has every letter of Basque too, in the same places as Windows-1252.
    return get_language(language).code_page if language else "cp1254"


def check_encoding(encoding: str) -> None:
    try:
        b"test".decode(encoding, "replace")
    except (LookupError, UnicodeError):
        raise RootdexError(
            f"Unknown encoding {encoding!r}. Use a name such as utf-8, utf-16 or cp1254."
        ) from None


class Text:
    """The lines of a stream, each ending in a line feed unless it is the last.

    A line longer than a record may be comes in several pieces, so that memory stays bounded.
    """

    def __init__(self, stream: BufferedIOBase, encoding: str | None, language: str | None) -> None:
        self.encodings = {encoding} if encoding else set()
        self._encoding = encoding
        self._code_page = code_page(language)
        self._pieces = chain.from_iterable(map(self._lines, _whole_lines(self._blocks(stream))))
        self._ahead: list[str] = []
        self._keeps_bytes = False

    def head(self, count: int) -> list[str]:
        """The first lines that are not blank, which are still given afterwards."""
        found = [line for line in self._ahead if line.strip()]
        size = sum(map(len, self._ahead))
        while len(found) < count and size < limits.MEGABYTE and (line := next(self._pieces, "")):
            self._ahead.append(line)
            size += len(line)
            if line.strip():
                found.append(line)
        return found[:count]

    def pieces(self) -> Iterator[str]:
        return chain(self._ahead, self._pieces)

    def lines(self) -> Iterator[str | None]:
        """None stands for a line that is too long."""
        pieces = self.pieces()
        for piece in pieces:
            is_cut = piece[-1] not in _LINE_FEED and _skip_line(pieces)
            yield None if is_cut or len(piece) > limits.RECORD_SIZE else piece

    def lines_for_parser(self) -> Iterator[str | bytes | None]:
        """For a parser that checks UTF-8 itself: the later lines of such a file stay bytes."""
        self._keeps_bytes = True
        return self.lines()

    def whole(self, limit: int, remedy: str = _ONE_ARTICLE) -> str:
        parts, size = [], 0
        for piece in self.pieces():
            parts.append(piece)
            if (size := size + len(piece)) > limit:
                raise BadFileError(f"It is over {limit:,} characters. {remedy}")
        return "".join(parts)

    def _blocks(self, stream: BufferedIOBase) -> Iterator[bytes]:
        """Blocks in which a line break is one byte."""
        first = stream.read1(_BLOCK_SIZE)
        blocks = chain([first], iter(partial(stream.read1, _BLOCK_SIZE), b""))
        start = first[: min(len(first), 4096) // 2 * 2]
        if not self._encoding and (
            start.count(0) * 3 > len(start) or start.startswith(_WIDE_MARKS)
        ):
            self._encoding = _wide_encoding(start)
        if not self._encoding:
            yield from blocks
            return
        self.encodings = {self._encoding}
        try:
            for text in codecs.iterdecode(blocks, self._encoding, "replace"):
                yield text.encode(errors="replace")
        except UnicodeError as error:
            raise BadFileError(f"It is not {self._encoding}: {error}. Check --encoding.") from error

    def _lines(self, block: bytes) -> list[Any]:
        if b"\r" in block:
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if b"\xef" in block:
            # Files that were joined end to end have a byte order mark at each seam.
            block = block.replace(codecs.BOM_UTF8, b"")
        if self._keeps_bytes and self.encodings == {"utf-8"} and len(block) < limits.RECORD_SIZE:
            return BytesIO(block).readlines()
        return self.decoded(block)

    def decoded(self, block: bytes) -> list[str]:
        """Its lines. Each block is judged by itself, since files that were joined may differ."""
        try:
            text, is_utf8 = block.decode(), True
        except UnicodeDecodeError:
            text, is_utf8 = _sloppily(block, self._code_page), False
        if not (self._encoding or block.isascii()):
            self.encodings.add("utf-8" if is_utf8 else self._code_page)
        *lines, last = text.split("\n")
        lines = [f"{line}\n" for line in lines] + [last] * bool(last)
        return lines if is_utf8 or not may_be_garbled(text) else list(map(restored, lines))


def _wide_encoding(start: bytes) -> str | None:
    from charset_normalizer import from_bytes

    found = from_bytes(start, 1, 512, threshold=1, cp_isolation=_WIDE, preemptive_behaviour=False)
    return best.encoding.replace("_", "-") if (best := found.best()) else None


def _sloppily(block: bytes, code_page: str) -> str:
    """Every byte becomes a character, so that ftfy can restore whatever part was UTF-8."""
    import ftfy.bad_codecs  # noqa: F401

    return block.decode(f"sloppy-{code_page}")


def _whole_lines(blocks: Iterator[bytes]) -> Iterator[bytes]:
    held = bytearray()
    for block in blocks:
        # A carriage return at the very end may be half of a Windows line end.
        end = (block.rfind(b"\n") + 1) or (block.rfind(b"\r", 0, -1) + 1)
        if not end and len(held) > limits.RECORD_SIZE:
            # Cut before a character's first byte.
            end = next((at for at in range(1, min(5, len(block))) if block[at] & 0xC0 != 0x80), 0)
        if end:
            yield b"".join((held, block[:end]))
            held.clear()
        held += block[end:]
        if len(held) > 2 * limits.RECORD_SIZE:
            raise BadFileError("It is not text. Save it as UTF-8, or give --encoding.")
    yield bytes(held)


def _skip_line(pieces: Iterator[str]) -> bool:
    """Pass over the rest of a line, and tell whether it had any."""
    skipped = False
    for piece in pieces:
        skipped = True
        if piece[-1] in _LINE_FEED:
            break
    return skipped
