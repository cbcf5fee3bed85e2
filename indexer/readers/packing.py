"""gzip and zip, within the limit on unpacked size."""

import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BufferedIOBase, BufferedReader, FileIO, RawIOBase
from pathlib import PurePosixPath
from typing import IO, Any
from zipfile import BadZipFile, ZipFile, ZipInfo

from isal import igzip, isal_zlib

from rootdex.indexer.readers import folders, limits
from rootdex.indexer.readers.records import BadFileError

GZIP = b"\x1f\x8b"
ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_ISAL_ERROR: type[Exception] = isal_zlib.error  # type: ignore[assignment]
FILE_FAULTS = (BadFileError, OSError, EOFError, BadZipFile, zlib.error, _ISAL_ERROR)
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1


def explain(error: Exception) -> str:
    if isinstance(error, BadFileError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"It cannot be read: {error.strerror}. Check the file and its permissions."
    return f"It is damaged or cut short ({error}). Copy or download it again."


class Allowance:
    """How much one file may unpack to, through all its layers."""

    def __init__(self, packed: int = 0) -> None:
        self._left = limits.UNPACKED_ALLOWANCE
        self.earn(packed)

    def earn(self, packed: int) -> None:
        self._left += packed * limits.UNPACKED_RATIO

    def spend(self, unpacked: int) -> None:
        self._left -= unpacked
        if self._left < 0:
            raise BadFileError(
                f"It unpacks to over {limits.UNPACKED_RATIO} times its size, which news does not. "
                "If you trust it, unpack it first."
            )


class _Counted(RawIOBase):
    def __init__(
        self, stream: BufferedIOBase, count: Callable[[int], None], step: int | None = None
    ) -> None:
        self._stream, self._count, self._step = stream, count, step

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._stream.readinto1(memoryview(buffer)[: self._step])
        self._count(size)
        return size


@contextmanager
def gunzipped(
    stream: BufferedIOBase, allowance: Allowance, outermost: bool
) -> Iterator[BufferedReader]:
    # In small steps, so that bytes which are only read ahead earn little.
    packed = _Counted(stream, allowance.earn, step=1 << 14) if outermost else stream
    with igzip.IGzipFile(fileobj=packed, mode="rb") as file:  # type: ignore[no-untyped-call]
        yield BufferedReader(_Counted(file, allowance.spend))


@contextmanager
def seekable(stream: BufferedReader) -> Iterator[Any]:
    """The stream if it is a real file, or else a copy on disk."""
    if isinstance(getattr(stream, "raw", None), FileIO) and stream.seekable():
        yield stream
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        yield copy


def open_zip(file: IO[bytes]) -> ZipFile:
    try:
        return ZipFile(file)
    except (NotImplementedError, ValueError) as error:
        raise BadZipFile(error) from error


def is_document(archive: ZipFile) -> bool:
    """Office files are zip files too."""
    return not {"[Content_Types].xml", "META-INF/manifest.xml"}.isdisjoint(archive.namelist())


def members(archive: ZipFile) -> Iterator[tuple[str, PurePosixPath, ZipInfo]]:
    """Each file's name and its path, less the one folder that holds them all."""
    named = [(_name(member), member) for member in archive.infolist()]
    unwanted = tuple(f"{name}/" for name in folders.page_parts([name for name, _ in named]))
    files = [
        (name, member)
        for name, member in sorted(named, key=lambda pair: folders.natural_order(pair[0]))
        if not name.endswith("/")
        and not name.startswith(unwanted)
        and not any(map(folders.is_hidden, PurePosixPath(name).parts))
    ]
    wrapped = len({name.partition("/")[0] for name, _ in files}) == 1
    for name, member in files:
        yield name, PurePosixPath(name.split("/", 1)[-1] if wrapped else name), member


def open_member(archive: ZipFile, member: ZipInfo) -> BufferedReader:
    if member.flag_bits & _ENCRYPTED:
        raise BadFileError("It has a password. Unpack it first.")
    try:
        return BufferedReader(archive.open(member))  # type: ignore[arg-type]
    except NotImplementedError as error:
        raise BadFileError("Its way of packing is not supported. Unpack it first.") from error


def _name(member: ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        raw = name.encode("cp437", "replace")
        try:
            name = raw.decode()
        except UnicodeDecodeError:
            # What Turkish Windows writes. Western Windows has ñ and ü in the same places.
            name = raw.decode("cp857", "replace")
    return name.replace("\\", "/")
