"""The files behind a path: in folders, in archives, compressed or piped in."""

import io
import os
import posixpath
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import IO, cast

from workbench_data.errors import WorkbenchError
from workbench_data.paths import expanded_path
from workbench_data.progress import Progress, silent
from workbench_storage.formats import limits
from workbench_storage.formats.archives import Entry, Opener, tar_entries, zip_entries
from workbench_storage.formats.charsets import Batch
from workbench_storage.formats.file_names import composed, legible, stem_and_suffix
from workbench_storage.formats.streams import (
    CHUNK,
    UNREADABLE,
    Decompressor,
    Expansion,
    Prefix,
    buffered,
    decompressor_for,
    explaining_failures,
    spooled,
)

STDIN = "-"

_SIGNATURE_SIZE = 263
_HEAD = 1 << 16
_READ_BYTES = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_FILES_IN_A_BATCH = 256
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
    batch: Batch | None = field(default=None, repr=False, compare=False)
    """The files that were kept with it."""

    def __post_init__(self) -> None:
        self.folder, _, name = self.path.rpartition("/")
        self.name = "stdin" if self.path == STDIN else composed(name)
        self.stem, self.suffix = stem_and_suffix(self.name)
        if self.suffix in COMPRESSED:
            self.stem, self.suffix = stem_and_suffix(self.stem)
        self.relative = "/".join((*self.folders, self.name))

    @property
    def folder_name(self) -> str:
        return composed(self.folder.rpartition("/")[2])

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
    path: str | Path,
    stack: ExitStack,
    *,
    pipe: IO[bytes] | None = None,
    room: int = 0,
    progress: Progress = silent,
) -> Listing:
    """Every file behind `path`, in order of name. They can be read until `stack` closes.

    `pipe` is what to read in its place, if the caller has begun to read it. The small files of
    folders and archives are kept in memory until they fill `room` bytes.
    """
    listing, keeper = Listing(), _Keeper(room, progress)
    outer = [_piped(pipe, stack)] if pipe else _outer_files(str(path), stack, keeper)
    for file in _unpacked(outer, stack, keeper, depth=0):
        if file.in_collection and _is_paperwork(file):
            listing.passed_over.append(file.relative)
        else:
            listing.files.append(file)
    return listing


class _Keeper:
    """Opening a small file costs more than reading it, so each is read once, as it is found."""

    def __init__(self, room: int, progress: Progress) -> None:
        self._room, self._progress = room, progress
        self._found = 0
        self.batch = Batch()

    def content(self, read: Callable[[], bytes | None]) -> bytes | None:
        """None if it is large, compressed or unreadable. Whoever opens it then will say why."""
        self._found += 1
        if self._found % _FILES_IN_A_BATCH == 0:
            self._progress("Finding files", self._found, None)
            self.batch = Batch()
        try:
            content = read() if self._room > 0 else None
        except UNREADABLE:
            return None
        if content is None or decompressor_for(content):
            return None
        self._room -= len(content)
        self.batch.contents.append(content)
        return content


def _outer_files(given: str, stack: ExitStack, keeper: _Keeper) -> list[File]:
    path = expanded_path(given)
    with explaining_failures(given):
        if given == STDIN:
            return [_piped(sys.stdin.buffer, stack)]
        if path.is_dir():
            return _as_siblings(list(_in_folder(path.resolve(), (), frozenset(), keeper)))
        if path.is_file():
            return [on_disk(path.parent.resolve() / path.name)]
        if path.exists():
            with path.open("rb") as pipe:
                return [_piped(pipe, stack)]
    raise WorkbenchError(f"There is no file or folder {given}.", "Check the path.")


def _piped(stream: IO[bytes], stack: ExitStack) -> File:
    copy = stack.enter_context(spooled(stream))
    size = copy.seek(0, io.SEEK_END)
    return File(STDIN, size, lambda: nullcontext(copy), limits.expansion_allowance(size))


def _in_folder(
    folder: Path, folders: tuple[str, ...], above: frozenset[Path], keeper: _Keeper
) -> Iterator[File]:
    real = folder.resolve()
    if real in above:  # a link back to a folder that holds it
        return
    with os.scandir(folder) as found:
        entries = sorted(found, key=attrgetter("name"))
    for entry in entries:
        if _is_hidden(entry.name) and not _is_mail_folder(folder, entry.name):
            continue
        if entry.is_file():
            path = entry.path.replace(os.sep, "/")
            if (content := keeper.content(partial(_small_file, path))) is None:
                yield replace(on_disk(Path(path)), folders=folders, in_collection=True)
                continue
            size, opener = len(content), cast(Opener, partial(open, path, "rb"))
            file = File(
                legible(path), size, opener, limits.expansion_allowance(size), folders, True
            )
            file.content, file.batch = content, keeper.batch
            yield file
        elif entry.is_dir():
            name = composed(legible(entry.name)).lstrip(".")
            yield from _in_folder(folder / entry.name, (*folders, name), above | {real}, keeper)


def _small_file(path: str) -> bytes | None:
    """A file object, or asking for the size, would take as long again."""
    descriptor = os.open(path, _READ_BYTES)
    try:
        content = os.read(descriptor, _HEAD)
        return None if os.read(descriptor, 1) else content
    finally:
        os.close(descriptor)


def _small_member(size: int, opener: Opener) -> bytes | None:
    if size > _HEAD:
        return None
    with opener() as stream:
        content = stream.read(size)
    return content if len(content) == size else None


def _is_mail_folder(parent: Path, name: str) -> bool:
    """A Maildir's own folders have names like .Sent."""
    return (parent / "cur").is_dir() and (parent / name / "cur").is_dir()


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name == "__MACOSX"


def _is_paperwork(file: File) -> bool:
    return file.name.lower() in _PAPERWORK or (
        file.stem.lower() in _PAPERWORK and file.suffix in {".txt", ".md", ".rst"}
    )


def _unpacked(files: list[File], stack: ExitStack, keeper: _Keeper, depth: int) -> Iterator[File]:
    """The files, with those in an archive in its place."""
    for file in files:
        head = file.head(_SIGNATURE_SIZE)
        is_zip = head.startswith(b"PK\x03\x04") and file.suffix not in _OFFICE
        if is_zip or head[257:263] in (b"ustar\x00", b"ustar "):
            yield from _in_archive(file, stack, keeper, depth, is_zip=is_zip)
        else:
            yield file


def _in_archive(
    file: File, stack: ExitStack, keeper: _Keeper, depth: int, *, is_zip: bool
) -> Iterator[File]:
    if depth == limits.ARCHIVE_DEPTH:
        raise WorkbenchError(
            f"{file.path} lies inside {limits.ARCHIVE_DEPTH} archives, which is the limit.",
            "Unpack the outer ones first.",
        )
    stream = stack.enter_context(file.open_seekable())
    with explaining_failures(file.relative):
        entries = zip_entries(stream, file.relative) if is_zip else tar_entries(stream)
        members = _members(file, entries)
    if is_zip and any(m.path.removeprefix(f"{file.path}/") in _PARTS_OF_DOCUMENTS for m in members):
        yield file
        return
    for member in members:
        member.content = keeper.content(partial(_small_member, member.size, member.open_stored))
        member.batch = None if member.content is None else keeper.batch
    yield from _unpacked(members, stack, keeper, depth + 1)


def _members(archive: File, entries: Iterator[Entry]) -> list[File]:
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
