"""The members of zip and tar files."""

import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from functools import partial
from typing import IO, cast

from workbench_data.errors import WorkbenchError
from workbench_storage.formats.file_names import legible

Opener = Callable[[], AbstractContextManager[IO[bytes]]]
Entry = tuple[str, int, Opener]
"""A member's name, its size, and the way to open it."""

_UTF8_FLAG = 1 << 11


def zip_entries(stream: IO[bytes], name: str) -> Iterator[Entry]:
    archive = zipfile.ZipFile(stream)
    methods = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
    for entry in archive.infolist():
        if entry.flag_bits & 1 or entry.compress_type not in methods:
            raise WorkbenchError(
                f"{name} is encrypted, or packed by an unusual method.",
                "Unpack it with unzip and add the folder.",
            )
        if not entry.is_dir():
            yield _zipped_name(entry), entry.file_size, partial(archive.open, entry)


def _zipped_name(entry: zipfile.ZipInfo) -> str:
    """macOS and Linux write UTF-8 without the flag that says so, and zipfile takes it for DOS."""
    if not entry.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename


def tar_entries(stream: IO[bytes]) -> Iterator[Entry]:
    archive = tarfile.TarFile(fileobj=stream)
    for entry in archive:
        if entry.isfile():
            yield (
                legible(entry.name),
                entry.size,
                cast(Opener, partial(archive.extractfile, entry)),
            )
