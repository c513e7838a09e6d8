"""Files that a command reads as text without loading them: scripts, stop lists, vectors.

The readers are imported on use, because most commands are given no file.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from workbench_data.errors import WorkbenchError


def read_text(path: Path) -> str:
    """All the text of a file, which may be compressed; `-` is standard input."""
    from workbench_storage.formats.decoding import Text
    from workbench_storage.formats.files import find_files

    with ExitStack() as stack:
        files = find_files(path, stack).files
        return "\n".join("".join(Text(file, None).chunks()) for file in files)


def typed_or_read(text: str, file: Path | None) -> str:
    if file and text:
        raise WorkbenchError("There is both a text and a --file.", "Give only one of them.")
    return read_text(file) if file else text


@contextmanager
def lines_of(path: Path) -> Iterator[Iterator[str]]:
    """The lines of a UTF-8 file, which may be compressed."""
    from workbench_storage.formats.decoding import Text
    from workbench_storage.formats.files import find_files

    with ExitStack() as stack:
        files = find_files(path, stack).files
        if len(files) != 1 or path.is_dir():
            raise WorkbenchError(f"{path} is not a single file.", "Name one file, unpacked.")
        try:
            yield Text(files[0], "utf-8").lines()
        except WorkbenchError as fault:
            if not isinstance(fault.__cause__, UnicodeError):
                raise
            raise WorkbenchError(fault.message, "Save it as text, in UTF-8.") from None
