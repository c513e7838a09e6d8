"""Documents that are zip files inside: Word, OpenDocument, EPUB and their kin."""

import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from xml.etree.ElementTree import Element

from workbench_data.errors import WorkbenchError
from workbench_storage.formats import limits
from workbench_storage.formats.decoding import NotTextError, Text
from workbench_storage.formats.files import File
from workbench_storage.formats.readers.documents.xml_trees import XmlFile
from workbench_storage.formats.streams import explaining_failures

_KINDS_BY_FOLDER = {"word/": "docx", "ppt/": "pptx", "xl/": "xlsx", "Index/": "iwork"}
_KINDS_BY_TYPE = {
    b"opendocument.text": "odt",
    b"sun.xml.writer": "odt",
    b"opendocument.presentation": "odp",
    b"opendocument.graphics": "odp",
    b"epub": "epub",
}


def package_kind(file: File) -> str | None:
    """What a zip file holds, whatever it is named."""
    if not file.head(4).startswith(b"PK\x03\x04"):
        return None
    try:
        with _archive(file, "") as archive:
            names = archive.namelist()
            if "mimetype" not in names:
                return _kind_by_names(names)
            with archive.open("mimetype") as member:
                declared = member.read(100)
    except NotTextError:
        return file.suffix[1:]  # Its reader will say that it is damaged.
    return next((kind for part, kind in _KINDS_BY_TYPE.items() if part in declared), None)


def _kind_by_names(names: Collection[str]) -> str | None:
    if "META-INF/container.xml" in names:
        return "epub"
    folders = {name[: name.find("/") + 1] for name in names}
    return next((kind for folder, kind in _KINDS_BY_FOLDER.items() if folder in folders), None)


class Package:
    def __init__(self, file: File, archive: zipfile.ZipFile, what: str) -> None:
        self._file, self._archive, self._what = file, archive, what
        self._entries = {entry.filename.lower(): entry for entry in archive.infolist()}
        self._allowance = file.allowance
        self.notices: list[str] = []

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._entries

    def text(self, name: str, encoding: str | None = None) -> Text:
        """Each reading counts against the file's allowance. Pictures are never unpacked."""
        entry = self._entries.get(name.lower())
        if entry is None:
            raise damaged(self._file, self._what)
        if entry.flag_bits & 1:
            raise locked(self._file, self._what)
        self._allowance -= entry.file_size
        if self._allowance < 0:
            raise limits.expands_too_far(self._file.relative, "save it as plain text")
        path, opener = f"{self._file.path}/{name}", partial(self._archive.open, entry)
        # A part is never compressed a second time, so it is allowed no expansion of its own.
        part = File(path, entry.file_size, opener, 0, (self._file.relative,), in_archive=True)
        return Text(part, encoding)

    def tree(self, name: str) -> Element:
        return XmlFile(self.text(name), self.notices).tree()

    def optional_tree(self, name: str) -> Element:
        return self.tree(name) if name in self else Element("")


@contextmanager
def open_package(file: File, what: str) -> Iterator[Package]:
    """`what` names it in a message, as does "a Word document"."""
    with _archive(file, what) as archive:
        yield Package(file, archive, what)


@contextmanager
def _archive(file: File, what: str) -> Iterator[zipfile.ZipFile]:
    try:
        with file.open_seekable() as stream, explaining_failures(file.relative):
            yield zipfile.ZipFile(stream)
    except (RuntimeError, UnicodeError) as error:  # zipfile's, for flags and names that are garbled
        raise damaged(file, what) from error
    except WorkbenchError as error:
        if error.__cause__ is None or isinstance(error.__cause__, PermissionError):
            raise  # It is not the parsing that failed.
        raise damaged(file, what) from error


def damaged(file: File, what: str) -> NotTextError:
    return NotTextError(
        file.relative,
        f"damaged, cut short or not {what}",
        "Download or copy it again, or open it and save it afresh.",
    )


def locked(file: File, what: str) -> NotTextError:
    return NotTextError(
        file.relative, f"{what} with a password", "Open it, and save a copy without one."
    )
