"""Byte streams that are bounded, decompressed and able to say how far they have been read."""

import bz2
import gzip
import io
import lzma
import shutil
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import IO, Any, cast

from workbench_data.errors import WorkbenchError
from workbench_storage.formats import limits

CHUNK = 1 << 20

Decompressor = Callable[[IO[bytes]], Any]

_LONGEST_WINDOW = 31
"""In bits. Reddit's dumps use it all, and memory is taken only as it fills."""


@contextmanager
def _open_zstd(stream: IO[bytes]) -> Iterator[Any]:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    options: dict[int, int] = {zstd.DecompressionParameter.window_log_max: _LONGEST_WINDOW}
    try:
        with zstd.open(stream, options=options) as unpacked:
            yield unpacked
    except zstd.ZstdError as error:
        raise OSError(str(error)) from error


_DECOMPRESSORS: dict[tuple[bytes, ...], Decompressor] = {
    (b"\x1f\x8b",): gzip.open,
    tuple(b"BZh%d1AY&SY" % level for level in range(1, 10)): bz2.open,
    (b"\xfd7zXZ\x00",): lzma.open,
    # pzstd begins with a frame that is to be skipped.
    (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"): _open_zstd,
}
_COMPRESSED_OPENINGS = tuple(chain(*_DECOMPRESSORS))
UNREADABLE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)


def decompressor_for(head: bytes) -> Decompressor | None:
    if not head.startswith(_COMPRESSED_OPENINGS):
        return None
    return next(opener for magic, opener in _DECOMPRESSORS.items() if head.startswith(magic))


@contextmanager
def explaining_failures(name: str) -> Iterator[None]:
    """Turn a failure to read `name` into an error for the user."""
    try:
        yield
    except UNREADABLE as error:
        if isinstance(error, OSError) and error.strerror:
            hint = "Check its permissions, and that the disk has room for temporary files."
            raise WorkbenchError(f"Cannot read {name}: {error.strerror}.", hint) from error
        raise WorkbenchError(
            f"{name} is damaged or cut short: {error}.", "Download or copy it again."
        ) from error


class _Readable(io.RawIOBase):
    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


class Prefix(_Readable):
    """The first `size` bytes of a stream, so that a file that grows meanwhile reads the same."""

    def __init__(self, stream: IO[bytes], size: int, on_read: Callable[[int], None]) -> None:
        self._stream, self._size, self._on_read = stream, size, on_read
        self._place = stream.tell()

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        start = {io.SEEK_SET: 0, io.SEEK_CUR: self._place, io.SEEK_END: self._size}[whence]
        self._place = self._stream.seek(start + offset)
        return self._place

    def read(self, size: int = -1) -> bytes:
        if self._stream.tell() != self._place:  # All who read a pipe's copy share one stream.
            self._stream.seek(self._place)
        left = max(self._size - self._place, 0)
        data = self._stream.read(left if size < 0 else min(size, left))
        self._place += len(data)
        self._on_read(self._place)
        return data


class Expansion(_Readable):
    """A decompressing stream that refuses to give more bytes than `allowance` says so far."""

    def __init__(self, stream: IO[bytes], allowance: Callable[[], int], name: str) -> None:
        self._stream, self._allowance, self._name = stream, allowance, name
        self._given = 0

    def read(self, size: int = -1) -> bytes:
        if size < 0:
            return b"".join(iter(lambda: self.read(CHUNK), b""))
        data = self._stream.read(size)
        self._given += len(data)
        if self._given > self._allowance():
            raise limits.expands_too_far(self._name)
        return data


def buffered(stream: IO[bytes]) -> io.BufferedReader:
    """A stream that can be read by the line."""
    return io.BufferedReader(cast(io.RawIOBase, stream))


@contextmanager
def spooled(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """A seekable copy in a nameless temporary file, of which a killed process leaves no trace."""
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy, CHUNK)
        copy.seek(0)
        yield copy
