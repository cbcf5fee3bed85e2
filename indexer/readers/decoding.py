"""Bytes to lines of text, as they come."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from io import BufferedIOBase, BytesIO
from itertools import chain
from typing import Any

from rootdex.analysis.errors import RootdexError
from rootdex.analysis.language import get_language
from rootdex.indexer.readers import limits
from rootdex.indexer.readers.records import BadFileError

_BLOCK_SIZE = 1 << 17
_LINE_FEED = ("\n", ord("\n"))
# Letters and signs as UTF-8 writes them. Validity alone would not tell, since İ’ in Windows-1254
# is valid UTF-8 too.
_UTF8_SIGN = re.compile(
    rb"[\xc2-\xc5][\x80-\xbf]|\xe2[\x80\x82]|\xef\xbf|\xf0\x9f|(?:[\xc6-\xef][\x80-\xbf]{1,2}){2}"
)
_DAMAGE = re.compile("[\udc80-\udcff]+")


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
        self._pieces = chain.from_iterable(map(self._decode, _whole_lines(self._blocks(stream))))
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

    def whole(self, limit: int) -> str:
        parts, size = [], 0
        for piece in self.pieces():
            parts.append(piece)
            if (size := size + len(piece)) > limit:
                raise BadFileError(
                    f"It is over {limit:,} characters, too long for one article. "
                    "Split it, or name its real format, such as --format lines."
                )
        return "".join(parts)

    def _blocks(self, stream: BufferedIOBase) -> Iterator[bytes]:
        """Blocks in which a line break is one byte."""
        first = stream.read1(_BLOCK_SIZE)
        blocks = chain([first], iter(partial(stream.read1, _BLOCK_SIZE), b""))
        encoding = self._encoding or _wide_encoding(first[:4096])
        if not encoding:
            yield from blocks
            return
        self.encodings = {encoding}
        self._encoding = encoding
        try:
            for text in codecs.iterdecode(blocks, encoding, "replace"):
                yield text.encode(errors="replace")
        except UnicodeError as error:
            raise BadFileError(f"It is not {encoding}: {error}. Check --encoding.") from error

    def _decode(self, block: bytes) -> list[Any]:
        if b"\r" in block:
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        lines = BytesIO(block).readlines()
        if b"\xef" in block:
            # Files that were joined end to end have a byte order mark at each seam.
            lines = [rest for line in lines if (rest := line.removeprefix(codecs.BOM_UTF8))]
        if self._keeps_bytes and self.encodings == {"utf-8"} and len(block) < limits.RECORD_SIZE:
            return lines
        try:
            decoded = [line.decode() for line in lines]
        except UnicodeDecodeError:
            return list(map(self.decode_line, lines))
        if not self._encoding and not block.isascii():
            self.encodings.add("utf-8")
        return decoded

    def decode_line(self, line: bytes) -> str:
        """Line by line, so that neither damage nor an appended file spoils the rest."""
        encoding = "utf-8" if _is_mostly_utf8(line) else self._code_page
        if not line.isascii():
            self.encodings.add(encoding)
        return line.decode(encoding, "replace")


def _is_mostly_utf8(line: bytes) -> bool:
    if line.decode(errors="ignore").isascii():
        return False
    signs = len(_UTF8_SIGN.findall(line))
    return bool(signs) and 4 * signs >= len(_DAMAGE.findall(line.decode(errors="surrogateescape")))


def _wide_encoding(sample: bytes) -> str | None:
    if sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if sample.count(0) * 3 <= len(sample):
        return None
    from charset_normalizer import from_bytes

    match = from_bytes(sample, cp_isolation=["utf_16_le", "utf_16_be"], threshold=1).best()
    return match.encoding.replace("_", "-") if match else None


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
