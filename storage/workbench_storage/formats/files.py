"""The files behind a path: in folders, in archives, compressed or piped in."""

import io
import os
import posixpath
import sys
import tarfile
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import IO, cast

from workbench_data.errors import WorkbenchError
from workbench_data.paths import expanded_path
from workbench_storage.formats import limits
from workbench_storage.formats.file_names import composed, legible, stem_and_suffix
from workbench_storage.formats.streams import (
    CHUNK,
    Decompressor,
    Expansion,
    Prefix,
    buffered,
    decompressor_for,
    explaining_failures,
    spooled,
)

STDIN = "-"
Opener = Callable[[], AbstractContextManager[IO[bytes]]]

_SIGNATURE_SIZE = 263
_HEAD = 1 << 16
_UTF8_FLAG = 1 << 11
COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".zstd")
_OFFICE = {".xlsx", ".xlsm", ".xlsb", ".ods", ".docx", ".pptx", ".odt", ".epub"}
_PARTS_OF_DOCUMENTS = {
    "[Content_Types].xml", "xl/workbook.xml", "mimetype", "META-INF/container.xml",
    "Index/Document.iwa",
}  # fmt: skip
"""A zip with one of these at its top is a document or a workbook, whatever its name."""
_PAPERWORK = {"readme", "license", "licence", "copying", "contents", "thumbs.db", "desktop.ini"}


@dataclass
class File:
    """One file to read, wherever it lies."""

    path: str
    """Absolute, and running on through archives; "-" for a pipe. Its slashes are always forward."""
    size: int
    """Its stored bytes when it was found. Nothing past them is read."""
    open_stored: Opener
    allowance: int
    """How many bytes it may decompress to."""
    folders: tuple[str, ...] = ()
    """The folders between the path that the user gave and this file."""
    in_collection: bool = False
    in_archive: bool = False
    siblings: dict[str, "File"] | None = field(default=None, repr=False, compare=False)
    """Its neighbours by path, if they were listed with it."""
    sibling_suffixes: frozenset[str] | None = field(default=None, repr=False, compare=False)
    """Theirs, which spare the search for a kind of file that is not among them."""
    done: int = 0
    """Stored bytes read so far."""

    content: bytes | None = field(default=None, repr=False, compare=False)
    """All of its bytes, if it is small and uncompressed and they were kept when it was found."""

    def __post_init__(self) -> None:
        self.folder, _, name = self.path.rpartition("/")
        self.name = "stdin" if self.path == STDIN else composed(name)
        self.stem, self.suffix = stem_and_suffix(self.name)
        if self.suffix in COMPRESSED:
            self.stem, self.suffix = stem_and_suffix(self.stem)

    @property
    def folder_name(self) -> str:
        return composed(self.folder.rpartition("/")[2])

    @property
    def relative(self) -> str:
        return "/".join((*self.folders, self.name))

    @cached_property
    def _signature(self) -> bytes:
        """Enough of its stored bytes to tell compression, an archive or a workbook."""
        with self.stored() as stream:
            return stream.read(_SIGNATURE_SIZE)

    @property
    def decompressor(self) -> Decompressor | None:
        return decompressor_for(self._signature) if self.content is None else None

    @contextmanager
    def stored(self) -> Iterator[IO[bytes]]:
        """Its bytes as they are stored."""
        opener = self.open_stored if self.content is None else partial(io.BytesIO, self.content)
        with explaining_failures(self.relative), opener() as stream:
            stream.seek(0)
            yield cast(IO[bytes], Prefix(stream, self.size, partial(setattr, self, "done")))

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Its bytes, decompressed."""
        decompressor = self.decompressor

        def allowance() -> int:
            return min(self.allowance, limits.expansion_allowance(self.done))

        with self.stored() as stream:
            if decompressor is None:
                yield stream
                return
            with decompressor(stream) as unpacked:
                yield cast(IO[bytes], Expansion(unpacked, allowance, self.relative))

    @contextmanager
    def open_seekable(self) -> Iterator[IO[bytes]]:
        """Its bytes, decompressed, in a real file."""
        if self.decompressor is None and not self.in_archive:
            with explaining_failures(self.relative), self.open_stored() as stream:
                stream.seek(0)
                yield stream
        else:
            with self.open() as stream, spooled(stream) as copy:
                yield copy

    def head(self, size: int = _HEAD) -> bytes:
        if self.content is not None:
            return self.content[: size if size < self.size else self.size]
        if size <= _SIGNATURE_SIZE and self.decompressor is None:
            return self._signature[:size]
        with self.open() as stream:
            return stream.read(size)

    def pieces(self, start: int = 0) -> Iterator[bytes]:
        """Its bytes, decompressed, a megabyte at a time."""
        if self.content is not None:
            self.done = self.size
            if piece := self.content[start : self.size]:
                yield piece
            return
        with self.open() as stream:
            if start:
                stream.seek(start)
            yield from iter(partial(stream.read, CHUNK), b"")

    def sibling(self, name: str) -> "File | None":
        """The file of that name in the same folder, or with "../" in the one above."""
        path = f"{self.folder}/{name}"
        if name.startswith("../"):
            path = posixpath.normpath(path)
        if self.siblings is not None:
            return self.siblings.get(composed(path))
        if self.path == STDIN:
            return None
        spellings = (path, f"{self.folder}/{unicodedata.normalize('NFD', name)}")
        return next((on_disk(Path(each)) for each in spellings if Path(each).is_file()), None)

    def may_be_beside(self, suffixes: Iterable[str]) -> bool:
        return self.sibling_suffixes is None or not self.sibling_suffixes.isdisjoint(suffixes)

    def stop_before_line(self, line: int) -> None:
        with self.stored() as stream:
            self.size = sum(map(len, islice(buffered(stream), line - 1)))

    def stop_at_last_line_end(self) -> None:
        """Leave out a last line that is still being written."""
        with self.stored() as stream:
            end = self.size
            while end > 0:
                start = stream.seek(max(end - CHUNK, 0))
                if (found := stream.read(end - start).rfind(b"\n")) >= 0:
                    end = start + found + 1
                    break
                end = start
        self.size = end


@dataclass
class Listing:
    files: list[File] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    """READMEs and licences, which describe a collection and are no part of it."""


def on_disk(path: Path) -> File:
    with explaining_failures(str(path)):
        size = path.stat().st_size
    opener = cast(Opener, partial(path.open, "rb"))
    return File(legible(path.as_posix()), size, opener, limits.expansion_allowance(size))


def find_files(
    path: str | Path, stack: ExitStack, *, pipe: IO[bytes] | None = None, room: int = 0
) -> Listing:
    """Every file behind `path`, in order of name. They can be read until `stack` closes.

    `pipe` is what to read in its place, if the caller has begun to read it. A folder's small files
    are kept in memory until they fill `room` bytes.
    """
    listing = Listing()
    for outer in [_piped(pipe, stack)] if pipe else _outer_files(str(path), stack, room):
        for file in _unpacked(outer, stack, depth=0):
            if file.in_collection and _is_paperwork(file):
                listing.passed_over.append(file.relative)
            else:
                listing.files.append(file)
    return listing


def _outer_files(given: str, stack: ExitStack, room: int) -> Iterator[File]:
    path = expanded_path(given)
    with explaining_failures(given):
        if given == STDIN:
            yield _piped(sys.stdin.buffer, stack)
        elif path.is_dir():
            yield from _as_siblings(list(_FolderWalk(room).files(path.resolve(), (), frozenset())))
        elif path.is_file():
            yield on_disk(path.parent.resolve() / path.name)
        elif path.exists():
            with path.open("rb") as pipe:
                yield _piped(pipe, stack)
        else:
            raise WorkbenchError(f"There is no file or folder {given}.", "Check the path.")


def _piped(stream: IO[bytes], stack: ExitStack) -> File:
    copy = stack.enter_context(spooled(stream))
    size = copy.seek(0, io.SEEK_END)
    return File(STDIN, size, lambda: nullcontext(copy), limits.expansion_allowance(size))


class _FolderWalk:
    """Opening a small file costs more than reading it, so each is read once, as it is found."""

    def __init__(self, room: int) -> None:
        self._room = room

    def files(
        self, folder: Path, folders: tuple[str, ...], above: frozenset[Path]
    ) -> Iterator[File]:
        real = folder.resolve()
        if real in above:  # a link back to a folder that holds it
            return
        with os.scandir(folder) as found:
            shown = (e for e in found if not _is_hidden(e.name) or _is_mail_folder(folder, e.name))
            entries = sorted(shown, key=lambda e: e.name)
        place = folder.as_posix().rstrip("/")
        for entry in entries:
            if entry.is_dir():
                name = composed(legible(entry.name)).lstrip(".")
                yield from self.files(folder / entry.name, (*folders, name), above | {real})
            elif entry.is_file():
                yield self._file(f"{place}/{entry.name}", folders)

    def _file(self, path: str, folders: tuple[str, ...]) -> File:
        content = _small_content(path) if self._room > 0 else None
        if content is None:
            return replace(on_disk(Path(path)), folders=folders, in_collection=True)
        self._room -= (size := len(content))
        opener, allowance = (
            cast(Opener, partial(open, path, "rb")),
            limits.expansion_allowance(size),
        )
        return File(legible(path), size, opener, allowance, folders, True, content=content)


def _small_content(path: str) -> bytes | None:
    """None if it is large, compressed or unreadable. Whoever opens it then will say why."""
    try:
        with io.FileIO(path) as stream:
            size = os.fstat(stream.fileno()).st_size
            content = stream.read(size) if size <= _HEAD else b""
    except OSError:
        return None
    return content if len(content) == size and not decompressor_for(content) else None


def _is_mail_folder(parent: Path, name: str) -> bool:
    """A Maildir's own folders have names like .Sent."""
    return (parent / "cur").is_dir() and (parent / name / "cur").is_dir()


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name == "__MACOSX"


def _is_paperwork(file: File) -> bool:
    return file.name.lower() in _PAPERWORK or (
        file.stem.lower() in _PAPERWORK and file.suffix in {".txt", ".md", ".rst"}
    )


def _unpacked(file: File, stack: ExitStack, depth: int) -> Iterator[File]:
    """The file itself or, if it is an archive, the files in it."""
    head = file.head(_SIGNATURE_SIZE)
    is_zip = head.startswith(b"PK\x03\x04") and file.suffix not in _OFFICE
    if not is_zip and head[257:263] not in (b"ustar\x00", b"ustar "):
        yield file
        return
    if depth == limits.ARCHIVE_DEPTH:
        raise WorkbenchError(
            f"{file.path} lies inside {limits.ARCHIVE_DEPTH} archives, which is the limit.",
            "Unpack the outer ones first.",
        )
    stream = stack.enter_context(file.open_seekable())
    with explaining_failures(file.relative):
        entries = _zip_entries(stream, file) if is_zip else _tar_entries(stream)
        members = _members(file, entries)
    if is_zip and any(m.path.removeprefix(f"{file.path}/") in _PARTS_OF_DOCUMENTS for m in members):
        yield file
        return
    for member in members:
        yield from _unpacked(member, stack, depth + 1)


_Entry = tuple[str, int, Opener]


def _zip_entries(stream: IO[bytes], file: File) -> Iterator[_Entry]:
    archive = zipfile.ZipFile(stream)
    methods = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
    for entry in archive.infolist():
        if entry.flag_bits & 1 or entry.compress_type not in methods:
            raise WorkbenchError(
                f"{file.relative} is encrypted, or packed by an unusual method.",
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


def _tar_entries(stream: IO[bytes]) -> Iterator[_Entry]:
    archive = tarfile.TarFile(fileobj=stream)
    for entry in archive:
        if entry.isfile():
            yield (
                legible(entry.name),
                entry.size,
                cast(Opener, partial(archive.extractfile, entry)),
            )


def _members(archive: File, entries: Iterator[_Entry]) -> list[File]:
    found: list[tuple[tuple[str, ...], int, Opener]] = []
    total = 0
    for count, (name, size, opener) in enumerate(entries):
        total += size
        if total > archive.allowance:
            raise limits.expands_too_far(archive.relative)
        if count == limits.ARCHIVE_FILES:
            raise WorkbenchError(
                f"{archive.relative} holds more than {count:,} files, which is the limit.",
                "Unpack it and add the folder.",
            )
        parts = tuple(p for p in name.replace("\\", "/").split("/") if p not in ("", ".", ".."))
        if parts and not any(map(_is_hidden, parts)):
            found.append((parts, size, opener))
    # A folder that wraps everything names the collection, not a class.
    wrapper = int(len({parts[0] for parts, _, _ in found}) == 1)
    members = [
        File(
            path="/".join((archive.path, *parts)),
            size=size,
            open_stored=opener,
            # Members share their archive's allowance, so nesting cannot multiply it.
            allowance=archive.allowance * size // max(total, 1),
            folders=(*archive.folders, *map(composed, parts[wrapper:-1])),
            in_collection=archive.in_collection or len(found) > 1,
            in_archive=True,
        )
        for parts, size, opener in sorted(found, key=lambda entry: entry[0])
    ]
    return _as_siblings(members)


def _as_siblings(files: list[File]) -> list[File]:
    by_path = {composed(file.path): file for file in files}
    suffixes = frozenset(file.suffix for file in files)
    for file in files:
        file.siblings, file.sibling_suffixes = by_path, suffixes
    return files
